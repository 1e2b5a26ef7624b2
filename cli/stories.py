"""Commands that write and show stories."""

import shlex
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from untold.cli import options as shared
from untold.cli.advice import explained
from untold.cli.asking import asking
from untold.cli.options import (
    at_option,
    force_option,
    json_option,
    label_option,
    model_options,
    models_of,
    note_option,
    world_option,
    yes_option,
)
from untold.cli.output import (
    columns,
    counted,
    exit_after,
    note,
    out_json,
    report,
    spent,
    titled,
    warn,
)
from untold.cli.session import open_untold, open_world

if TYPE_CHECKING:
    from untold.schema.options import SceneOptions, StoryOptions
    from untold.schema.results import Revision, Run, StoryInfo, StoryText


def finish(run: "Run", as_json: bool) -> None:
    if as_json:
        out_json(run)
    if run.error:
        message = f"\nStopped. {explained(run.error)}"
        if run.world and run.story:
            command = f"untold continue {run.story} --world {shlex.quote(run.world)}"
            message = f"{message} Finished scenes are kept. To go on: {command}"
        warn(message)
    scenes = [scene for scene in run.scenes if scene.role != "closing"]
    note(f"{counted(len(scenes), 'scene')}; {spent(run.usage)}")
    exit_after(run)


_NEW_STORY = (
    click.option("--story", help="Its title."),
    click.option("--scenes", type=shared.COUNT, help="How many scenes (12), or with --until, how many at most (40)."),
    click.option("--words", type=int, metavar="TOTAL", help="About how long the whole story is."),
    click.option("--cast", metavar="A,B", help="Its characters, if not all of the world's."),
    click.option("--pov", metavar="NAME|omniscient", help="One point of view for every scene."),
    click.option("--language", help="The language to write in."),
    click.option("--style", help="The voice to write in."),
    click.option("--examples", type=shared.PATH, multiple=True, help="A text file of your own prose, for its voice."),
    click.option("--opening", type=shared.PATH, help="A text file with your own first scene, to go on from."),
    click.option(
        "--form", type=click.Choice(["prose", "screenplay"]), default="prose", help="A screenplay is in Fountain."
    ),
    click.option("--until", metavar="CONDITION", help="End once this holds."),
    click.option("--leave-open", is_flag=True, help="Leave heavy threads open for a sequel, with no closing."),
    click.option("--invent/--no-invent", default=True, help="Whether Untold may add facts, names and complications."),
    click.option("--choose", is_flag=True, help="With no plan, let the model choose among moves."),
    click.option("--seed", type=int, help="For a run that can be repeated."),
    click.option("--point", "points", multiple=True, metavar="TEXT", help="Plan: a thing that must happen. Repeat it."),
    click.option("--ending", metavar="TEXT", help="Plan: how it must end."),
    click.option("--suspense", is_flag=True, help="Plan: close the protagonist's ways out one by one."),
    click.option("--backstory", is_flag=True, help="Plan: add one chain of backstory to the world."),
    click.option("--rounds", type=int, help="Plan: the most rounds of revision (1)."),
)


def story_options(command: shared.F) -> shared.F:
    for option in reversed(_NEW_STORY):
        command = option(command)
    return command


def options_of(given: dict[str, Any], plan: bool) -> "StoryOptions":
    """Any option that only a plan can honour asks for one."""
    from untold.engine.api import checked, read_text
    from untold.schema.options import StoryOptions

    planning = {key: given.pop(key) for key in ("points", "ending", "suspense", "backstory", "rounds")}
    given |= {
        "cast": shared.names(given["cast"]),
        "examples": [read_text(path, warn) for path in given["examples"]],
        "opening": "\n".join(read_text(given["opening"], warn).strip().splitlines()) if given["opening"] else None,
        "plan": planning if plan or any(planning.values()) or planning["rounds"] == 0 else None,
    }
    return checked(StoryOptions, given)


@click.command()
@click.argument("premise", required=False)
@click.option(
    "--plan/--no-plan", default=None, help="Plan it first. Any model but a small one does, unless told not to."
)
@story_options
@click.option("-o", "--output", type=shared.PATH, help="Also export the story to this file.")
@force_option
@model_options
@label_option
@world_option
@json_option
def write(
    world_name: str | None,
    label: str | None,
    output: Path | None,
    force: bool,
    as_json: bool,
    plan: bool | None,
    **given: Any,
) -> None:
    """Write a story, from a premise or in the current world."""
    models = models_of(given)
    options = options_of(given | {"no_plan": plan is False}, bool(plan))
    untold = open_untold(quiet=as_json)
    if output:
        untold.check_story_path(output, force)
    run = untold.write(options, world_name, models, label)
    if output and run.scenes:
        note(f"Wrote {untold.world(run.world).export(output, run.story, force=force)}.")
    finish(run, as_json)


@click.command("continue")
@click.argument("story", required=False)
@click.option("--scenes", type=shared.COUNT, help="How many more. Without it, the story is taken to its end.")
@click.option("--scene", "what", metavar="TEXT", help="Write one scene, from your own account of what happens.")
@click.option("--cast", metavar="A,B", help="Scene: who is there, if not those whom it names.")
@click.option("--pov", metavar="NAME|omniscient", help="Scene: through whose eyes.")
@click.option("--place", metavar="NAME", help="Scene: where.")
@click.option("--date", help='Scene: when, as in "next morning" or "1901-06-03".')
@click.option("--words", type=int, help="Scene: about how long.")
@click.option("--chapter", metavar="TITLE", help="Scene: begin a chapter with it.")
@note_option
@click.option("--draft", is_flag=True, help="Keep what is written outside canon, until you accept it.")
@click.option("--no-plan", is_flag=True, help="Make no new cards. Any that the story has are still followed.")
@model_options
@label_option
@world_option
@json_option
def resume(
    story: str | None,
    scenes: int | None,
    draft: bool,
    no_plan: bool,
    label: str | None,
    world_name: str | None,
    as_json: bool,
    **given: Any,
) -> None:
    """Carry a story on, or write the next scene as you describe it."""
    steering, models = given.pop("note"), models_of(given)
    scene, world = _scene_of(given), open_world(world_name, as_json)
    run = world.resume(story, scenes, steering, draft, models, label, scene, no_plan)
    if run.saved:
        note(f"That is draft {run.saved}, and the world is as it was. To make it canon: untold accept {run.saved}")
    finish(run, as_json)


def _scene_of(given: dict[str, Any]) -> "SceneOptions | None":
    from untold.engine.api import checked
    from untold.schema.options import SceneOptions

    if given["what"] is not None:
        return checked(SceneOptions, given | {"cast": shared.names(given["cast"])})
    if stray := [name for name, value in given.items() if value is not None]:
        raise click.UsageError(f"--{stray[0]} is for a scene that you describe with --scene.")
    return None


@click.command()
@click.argument("story", required=False)
@click.argument("scene", required=False)
@note_option
@yes_option
@model_options
@label_option
@world_option
@json_option
def rewrite(
    story: str | None,
    scene: str | None,
    yes: bool,
    label: str | None,
    world_name: str | None,
    as_json: bool,
    **given: Any,
) -> None:
    """Write a scene again, by default the last, and see what that breaks."""
    world, steering, models = open_world(world_name, as_json), given.pop("note"), models_of(given)
    finish(asking(lambda agreed: world.rewrite(story, steering, models, label, agreed, scene), yes), as_json)


@click.command()
@click.argument("story")
@click.argument("scene")
@click.option("--off", is_flag=True, help="Unlock it.")
@label_option
@world_option
@json_option
def lock(story: str, scene: str, off: bool, label: str | None, world_name: str | None, as_json: bool) -> None:
    """Protect a scene's text from every change."""
    locked = open_world(world_name).lock(story, scene, not off, label)
    report(locked, as_json, lambda found: [f"{found.heading} is {'locked' if found.locked else 'unlocked'}."])


def _revised(revision: "Revision") -> Iterator[str]:
    yield f"{revision.scene.heading} is {'changed' if revision.changed else 'unchanged'}."
    yield from map(str, revision.learned)
    yield from (f"It breaks {broken.scene}. {broken.reason}" for broken in revision.breaks)


@click.command()
@click.argument("story")
@click.argument("scene")
@click.option("--from", "source", type=shared.PATH, metavar="FILE", help="Take the new text from a file.")
@model_options
@label_option
@world_option
@json_option
def edit(
    story: str, scene: str, source: Path | None, label: str | None, world_name: str | None, as_json: bool, **given: Any
) -> None:
    """Edit a scene, and see which later ones that breaks."""
    from untold.engine.api import read_text

    world = open_world(world_name)
    old = world.scene_text(story, scene)
    text = read_text(source, warn) if source else click.edit(old, extension=".md") or old
    try:
        revision = world.edit(story, scene, text, models_of(given), label)
    except BaseException:
        if not source and text.strip():
            note(f"Your text is kept in {open_untold().files.keep(f'{story}-{scene}', text)}.")
        raise
    report(revision, as_json, _revised)


def _progress(story: "StoryInfo") -> str:
    if story.finished:
        return f"finished, {counted(story.scenes, 'scene')}"
    return f"{story.scenes} of {story.target} scenes"


def _listing(stories: "list[StoryInfo]") -> list[str]:
    if not stories:
        return ["No stories yet. Start one with `untold write`."]
    return columns((story.id, story.title, _progress(story)) for story in stories)


@click.command()
@world_option
@json_option
def stories(world_name: str | None, as_json: bool) -> None:
    """List a world's stories."""
    report(open_world(world_name).stories(), as_json, _listing)


def _whole_story(story: "StoryText") -> Iterator[str]:
    yield f"# {story.title}"
    yield from (f"\n## {titled(scene)}\n\n{scene.text}" for scene in story.text)


@click.command()
@click.argument("story", required=False)
@click.argument("scene", required=False)
@at_option
@world_option
@json_option
def show(story: str | None, scene: str | None, at: str | None, world_name: str | None, as_json: bool) -> None:
    """Print a story, or one of its scenes."""
    world = open_world(world_name)
    if scene:
        report(world.scene_text(story, scene, at), as_json, lambda text: [text])
    else:
        report(world.show(story, at), as_json, _whole_story)


COMMANDS = [write, resume, rewrite, edit, lock, stories, show]
