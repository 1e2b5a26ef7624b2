"""Commands that make, show, check and revise a plan."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from untold.cli import options as shared
from untold.cli.options import force_option, json_option, label_option, model_options, models_of, world_option
from untold.cli.output import (
    FAILED,
    OK,
    exit_with,
    out,
    out_json,
    report,
)
from untold.cli.session import open_untold, open_world
from untold.cli.stories import finish, options_of, story_options
from untold.schema.names import fold, listed

if TYPE_CHECKING:
    from untold.engine.api import World
    from untold.schema.plots import PlanReport
    from untold.schema.results import Run

_LISTS = ("opens", "discloses", "learns", "relies", "plants", "deadlines", "pays_off", "foreshadows", "builds_suspense")
story_argument = click.argument("story", required=False)


def _faults(plan_report: "PlanReport") -> Iterator[str]:
    yield from (f"{fault.beat}: {fault.message}" for fault in plan_report.faults)
    if not plan_report.faults:
        yield "The plan is sound: nobody acts on what they can't know, and all that is opened or planted comes back."


def _outline(plan_report: "PlanReport") -> Iterator[str]:
    if plan_report.plan.treatment:
        yield f"{plan_report.plan.treatment}\n"
    yield from (f"Chapter {number}: {line}" for number, line in enumerate(plan_report.plan.outline, 1))
    if plan_report.plan.theme:
        yield f"Theme: {plan_report.plan.theme}"
    for part in plan_report.plan.characters:
        traits = {"Torn": part.conflict, "Needs": part.need}
        yield " ".join([f"{part.name}.", *(f"{key}: {text.rstrip('.')}." for key, text in traits.items() if text)])
    for number, beat in enumerate(plan_report.plan.beats, plan_report.first):
        state = f"{beat.stage}, written" if number <= plan_report.written else beat.stage
        feeling = f" Feeling: {beat.feels}" if beat.feels else ""
        yield f"\n{number}. [{beat.id}, {state}] {beat.what or 'A quiet scene.'}"
        setting = " ".join(f"{text.rstrip('.')}." for text in (beat.chapter, beat.when, beat.at) if text)
        length = f" About {beat.words:,} words." if beat.words else ""
        yield f"   With {listed(beat.characters)}. {setting}".rstrip() + f"{length}{feeling}"
        if beat.outcome:
            yield f"   Outcome: {beat.outcome}"
        for key in _LISTS:
            if found := getattr(beat, key):
                yield f"   {key.replace('_', ' ').capitalize()}: {'; '.join(found)}"
    yield ""
    yield from _faults(plan_report)


def _outline_and_rounds(plan_report: "PlanReport") -> Iterator[str]:
    yield from _outline(plan_report)
    for number, revision in enumerate(plan_report.rounds, 1):
        yield from revision.lines(number)


def _planned(world: "World | None", run: "Run", as_json: bool) -> None:
    """The plan, or if it wasn't finished, the run."""
    if world and not run.stopped:
        report(world.plan(run.story), as_json, _outline)
    elif as_json:
        out_json(run)
    finish(run, as_json=False)


class Plans(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """`untold plan "A PREMISE"` means `make`. A single word is taken for a command, so a typo costs nothing."""
        return super().parse_args(ctx, ["make", *args] if args and " " in args[0] else args)


@click.group(cls=Plans)
def plan() -> None:
    """Make, show, check and revise a story's plot."""


@plan.command()
@click.argument("premise", required=False)
@story_options
@model_options
@label_option
@world_option
@json_option
def make(world_name: str | None, label: str | None, as_json: bool, **given: Any) -> None:
    """Plan a new story, or with --story, the rest of one that has begun. `untold continue` then writes it."""
    models = models_of(given)
    options, untold = options_of(given, plan=True), open_untold(quiet=True)
    world = untold.world(world_name) if options.story and not options.premise else None
    if world and any(fold(options.story) in (story.id, fold(story.title)) for story in world.stories()):
        run = world.make_plan(options.story, options.scenes, options.plan, models, label)
    else:
        run = untold.plan(options, world_name, models, label)
    _planned(untold.world(run.world) if run.world else None, run, as_json)


@plan.command()
@story_argument
@click.option("--rounds", is_flag=True, help="Show each round's issues and edits too.")
@world_option
@json_option
def show(story: str | None, rounds: bool, world_name: str | None, as_json: bool) -> None:
    """Print a plan."""
    report(open_world(world_name).plan(story), as_json, _outline_and_rounds if rounds else _outline)


@plan.command()
@story_argument
@world_option
@json_option
def check(story: str | None, world_name: str | None, as_json: bool) -> None:
    """Play a plan through the belief rules. The exit status is 1 if it has faults."""
    plan_report = open_world(world_name).plan(story)
    report(plan_report.faults, as_json, lambda _: _faults(plan_report))
    exit_with(FAILED if plan_report.faults else OK)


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
def revise(
    story: str | None, rounds: int, label: str | None, world_name: str | None, as_json: bool, **given: Any
) -> None:
    """Put the unwritten part of a plan before the critics again."""
    world = open_world(world_name)
    _planned(world, world.revise_plan(story, rounds, models_of(given), label), as_json)


@plan.command()
@story_argument
@click.option("-o", "--output", type=shared.PATH, required=True, help="A .yaml to edit, or a .mmd Mermaid diagram.")
@force_option
@world_option
def export(story: str | None, output: Path, force: bool, world_name: str | None) -> None:
    """Write a plan to a file."""
    out(f"Wrote {open_world(world_name).export_plan(output, story, force)}.")


@plan.command("import")
@click.argument("path", type=shared.PATH)
@click.option("--story", help="The story, if not the one that the file names.")
@label_option
@world_option
@json_option
def import_(path: Path, story: str | None, label: str | None, world_name: str | None, as_json: bool) -> None:
    """Replace a plan with an edited one, and check it."""
    report(open_world(world_name).import_plan(path, story, label), as_json, _faults)


COMMANDS = [plan]
