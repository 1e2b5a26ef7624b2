"""Commands that make, show, check and revise a plan."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from untold.cli import options as shared
from untold.cli.options import force_option, json_option, label_option, model_options, models_of, world_option
from untold.cli.output import out, report
from untold.cli.stories import finish, options_of, story_options
from untold.schema.names import fold, listed

if TYPE_CHECKING:
    from untold.engine.api import World
    from untold.schema.plots import PlanReport
    from untold.schema.results import Run

story_argument = click.argument("story", default="")


def _faults(found: "PlanReport") -> Iterator[str]:
    yield from (f"{each.beat}: {each.message}" for each in found.faults)
    if not found.faults:
        yield "The plan is sound: nobody acts on what they can't know, and all that is opened comes out."


def _outline(found: "PlanReport") -> Iterator[str]:
    if found.plan.theme:
        yield f"Theme: {found.plan.theme}"
    for part in found.plan.characters:
        traits = {"Torn": part.conflict, "Needs": part.need}
        yield " ".join([f"{part.name}.", *(f"{key}: {text.rstrip('.')}." for key, text in traits.items() if text)])
    for number, beat in enumerate(found.plan.beats, found.first):
        state = f"{beat.stage}, written" if number <= found.written else beat.stage
        yield f"\n{number}. [{beat.id}, {state}] {beat.what or 'A quiet scene.'}"
        yield f"   With {listed(beat.characters)}.{f' Feeling: {beat.feels}' if beat.feels else ''}"
        for key in ("opens", "discloses", "relies", "foreshadows", "builds_suspense"):
            if some := getattr(beat, key):
                yield f"   {key.replace('_', ' ').capitalize()}: {', '.join(some)}"
    yield ""
    yield from _faults(found)


def _planned(world: "World | None", run: "Run", as_json: bool) -> None:
    if world and not run.stopped:
        report(world.plan(run.story), as_json, _outline)
    finish(run, as_json and bool(run.stopped))


class Plans(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """`untold plan "A PREMISE"` means `make`. A single word is taken for a command, so a typo costs nothing."""
        return super().parse_args(ctx, ["make", *args] if args and " " in args[0] else args)


@click.group(cls=Plans)
def plan() -> None:
    """Make, show, check and revise a story's plot."""


@plan.command()
@click.argument("premise", default="")
@story_options
@model_options
@label_option
@world_option
@json_option
def make(world: str | None, label: str, as_json: bool, **given: Any) -> None:
    """Plan a new story, or with --story, the rest of one that has begun. `untold continue` then writes it."""
    models = models_of(given)
    options, untold = options_of(given, plan=True), shared.engine(quiet=True)
    opened = untold.world(world) if options.story and not options.premise else None
    if opened and any(fold(options.story) in (each.id, fold(each.title)) for each in opened.stories()):
        run = opened.make_plan(options.story, options.scenes, options.plan, models, label)
    else:
        run = untold.plan(options, world, models, label)
    _planned(untold.world(run.world) if run.world else None, run, as_json)


@plan.command()
@story_argument
@click.option("--rounds", is_flag=True, help="Show each round's issues and edits too.")
@world_option
@json_option
def show(story: str, rounds: bool, world: str | None, as_json: bool) -> None:
    """Print a plan."""

    def lines(found: "PlanReport") -> Iterator[str]:
        yield from _outline(found)
        yield from (
            line for number, each in enumerate(found.rounds if rounds else (), 1) for line in each.lines(number)
        )

    report(shared.world_named(world).plan(story), as_json, lines)


@plan.command()
@story_argument
@world_option
@json_option
def check(story: str, world: str | None, as_json: bool) -> None:
    """Play a plan through the belief rules. The exit status is 1 if it has faults."""
    found = shared.world_named(world).plan(story)
    report(found.faults, as_json, lambda _: _faults(found))
    click.get_current_context().exit(bool(found.faults))


@plan.command()
@story_argument
@click.option(
    "--rounds",
    type=click.IntRange(0, 10),
    default=1,
    help="How many (1). With 0, faults are mended and no model is asked.",
)
@model_options
@label_option
@world_option
@json_option
def revise(story: str, rounds: int, label: str, world: str | None, as_json: bool, **given: Any) -> None:
    """Put the unwritten part of a plan before the critics again."""
    opened = shared.world_named(world)
    _planned(opened, opened.revise_plan(story, rounds, models_of(given), label), as_json)


@plan.command()
@story_argument
@click.option("-o", "--output", type=shared.PATH, required=True, help="A .yaml to edit, or a .mmd Mermaid diagram.")
@force_option
@world_option
def export(story: str, output: Path, force: bool, world: str | None) -> None:
    """Write a plan to a file."""
    out(f"Wrote {shared.world_named(world).export_plan(output, story, force)}.")


@plan.command("import")
@click.argument("path", type=shared.PATH)
@click.option("--story", default="", help="The story, if not the one that the file names.")
@label_option
@world_option
@json_option
def import_(path: Path, story: str, label: str, world: str | None, as_json: bool) -> None:
    """Replace a plan with an edited one, and check it."""
    report(shared.world_named(world).import_plan(path, story, label), as_json, _faults)


COMMANDS = [plan]
