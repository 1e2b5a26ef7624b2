"""Commands that write and show stories."""

import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from untold.cli import options as shared
from untold.cli.options import (
    at_option,
    force_option,
    json_option,
    label_option,
    model_options,
    models_of,
    note_option,
    world_option,
)
from untold.cli.output import EXIT, columns, counted, note, out, out_json, report, spent

if TYPE_CHECKING:
    from untold.schema.options import StoryOptions
    from untold.schema.results import Run


def finish(run: "Run", as_json: bool) -> None:
    if as_json:
        out_json(run)
    if run.stopped:
        again = f" Finished scenes are kept. To go on: untold continue {run.story} --world {shlex.quote(run.world)}"
        note(f"\nStopped. {run.stopped}{again if run.story else ''}", fg="yellow")
    note(f"{counted(sum(scene.role != 'closing' for scene in run.scenes), 'scene')}; {spent(run.usage)}")
    click.get_current_context().exit(EXIT[run.cause])


_NEW_STORY = (
    click.option("--story", default="", help="Its title."),
    click.option("--scenes", type=shared.COUNT, help="How many scenes (12), or with --until, how many at most (40)."),
    click.option("--words", type=int, metavar="TOTAL", help="About how long the whole story is."),
    click.option("--cast", metavar="A,B", help="Its characters, if not all of the world's."),
    click.option("--pov", default="", metavar="NAME|omniscient", help="One point of view for every scene."),
    click.option("--language", default="", help="The language to write in."),
    click.option("--style", default="", help="The voice to write in."),
    click.option("--examples", type=shared.PATH, multiple=True, help="A text file of your own prose, for its voice."),
    click.option("--opening", type=shared.PATH, help="A text file with your own first scene, to go on from."),
    click.option(
        "--form", type=click.Choice(["prose", "screenplay"]), default="prose", help="A screenplay is in Fountain."
    ),
    click.option("--until", default="", metavar="CONDITION", help="End once this holds."),
    click.option("--leave-open", is_flag=True, help="Leave heavy threads open for a sequel, with no closing."),
    click.option("--invent/--no-invent", default=True, help="Whether Untold may add facts, names and complications."),
    click.option("--choose", is_flag=True, help="Let the model choose among moves, for one more call a scene."),
    click.option("--seed", type=int, help="For a run that can be repeated."),
    click.option("--point", "points", multiple=True, metavar="TEXT", help="Plan: a thing that must happen. Repeat it."),
    click.option("--ending", metavar="TEXT", help="Plan: how it must end."),
    click.option("--suspense", is_flag=True, help="Plan: close the protagonist's ways out one by one."),
    click.option("--backstory", is_flag=True, help="Plan: add one chain of backstory to the world."),
    click.option("--rounds", type=int, help="Plan: the most rounds of revision (3)."),
)


def story_options(command: shared.F) -> shared.F:
    for option in reversed(_NEW_STORY):
        command = option(command)
    return command


def options_of(given: dict[str, Any], plan: bool) -> "StoryOptions":
    """Any option that only a plan can honour asks for one."""
    from untold.engine.api.settings import checked
    from untold.engine.files.documents import read_text
    from untold.schema.options import StoryOptions

    planning = {key: given.pop(key) for key in ("points", "ending", "suspense", "backstory", "rounds")}
    given |= {
        "cast": shared.names(given["cast"]),
        "examples": [read_text(path) for path in given["examples"]],
        "opening": given["opening"] and "\n".join(read_text(given["opening"]).strip().splitlines()),
        "plan": planning if plan or any(planning.values()) else None,
    }
    return checked(StoryOptions, given, "An option is wrong")


@click.command()
@click.argument("premise", default="")
@click.option("--plan", is_flag=True, help="Plan the plot first.")
@story_options
@click.option("-o", "--output", type=shared.PATH, help="Also export the story to this file.")
@force_option
@model_options
@label_option
@world_option
@json_option
def write(
    world: str | None, label: str, output: Path | None, force: bool, as_json: bool, plan: bool, **given: Any
) -> None:
    """Write a story, from a premise or in the current world."""
    from untold.engine.exporting.formats import check_format

    models = models_of(given)
    options = options_of(given, plan)
    untold = shared.engine(quiet=as_json)
    if output:
        check_format(output.suffix, "story")
        untold.files.check(output, force)
    run = untold.write(options, world, models, label)
    if output and run.scenes:
        note(f"Wrote {untold.world(run.world).export(output, run.story, force=force)}.")
    finish(run, as_json)


@click.command("continue")
@click.argument("story", default="")
@click.option("--scenes", type=shared.COUNT, help="How many more. Without it, the story is taken to its end.")
@note_option
@click.option("--draft", is_flag=True, help="Write without touching canon.")
@model_options
@label_option
@world_option
@json_option
def resume(
    story: str, scenes: int | None, draft: bool, label: str, world: str | None, as_json: bool, **given: Any
) -> None:
    """Carry a story on, after it stopped or ended."""
    run = shared.world_named(world, as_json).resume(story, scenes, given.pop("note"), draft, models_of(given), label)
    if draft:
        note("That was a draft. The world is as it was.")
    finish(run, as_json)


@click.command()
@click.argument("story", default="")
@note_option
@model_options
@label_option
@world_option
@json_option
def rewrite(story: str, label: str, world: str | None, as_json: bool, **given: Any) -> None:
    """Write a story's last scene again."""
    finish(shared.world_named(world, as_json).rewrite(story, given.pop("note"), models_of(given), label), as_json)


@click.command()
@click.argument("story")
@click.argument("scene")
@click.option("--from", "source", type=shared.PATH, metavar="FILE", help="Take the new text from a file.")
@model_options
@label_option
@world_option
@json_option
def edit(
    story: str, scene: str, source: Path | None, label: str, world: str | None, as_json: bool, **given: Any
) -> None:
    """Edit a scene, and see which later ones that breaks."""
    from untold.engine.files.documents import read_text

    opened = shared.world_named(world)
    old = opened.scene_text(story, scene)
    text = read_text(source) if source else click.edit(old, extension=".md") or old
    try:
        revision = opened.edit(story, scene, text, models_of(given), label)
    except BaseException:
        if not source and text.strip():
            note(f"Your text is kept in {shared.engine().files.keep(f'{story}-{scene}', text)}.")
        raise
    if as_json:
        return out_json(revision)
    out(f"{revision.scene.heading} is {'changed' if revision.changed else 'unchanged'}.")
    for line in (*map(str, revision.learned), *(f"It breaks {each.scene}. {each.reason}" for each in revision.breaks)):
        out(line)
    return None


@click.command()
@world_option
@json_option
def stories(world: str | None, as_json: bool) -> None:
    """List a world's stories."""
    report(
        shared.world_named(world).stories(),
        as_json,
        lambda found: (
            columns(
                (
                    each.id,
                    each.title,
                    f"finished, {counted(each.scenes, 'scene')}"
                    if each.finished
                    else f"{each.scenes} of {each.target} scenes",
                )
                for each in found
            )
            or ["No stories yet. Start one with `untold write`."]
        ),
    )


@click.command()
@click.argument("story", default="")
@click.argument("scene", default="")
@at_option
@world_option
@json_option
def show(story: str, scene: str, at: str | None, world: str | None, as_json: bool) -> None:
    """Print a story, or one of its scenes."""
    opened = shared.world_named(world)
    if scene:
        return report(opened.scene_text(story, scene), as_json, lambda text: [text])
    return report(
        opened.show(story, at),
        as_json,
        lambda told: [f"# {told.title}", *(f"\n## {each.heading}\n\n{each.text}" for each in told.text)],
    )


COMMANDS = [write, resume, rewrite, edit, stories, show]
