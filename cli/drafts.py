"""Commands for scenes that are kept outside canon."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from untold.cli import options as shared
from untold.cli.options import json_option, label_option, world_option
from untold.cli.output import columns, report, titled
from untold.cli.session import open_world

if TYPE_CHECKING:
    from untold.schema.results import Accepted, SavedDraft

number_argument = click.argument("number", type=shared.COUNT, required=False)


def _span(draft: "SavedDraft") -> str:
    first, last = draft.scenes[0].heading, draft.scenes[-1].heading
    return first if first == last else f"{first} to {last.removeprefix('Scene ')}"


def _listing(saved: "list[SavedDraft]") -> list[str]:
    if not saved:
        return ["No drafts. `untold continue --draft` writes one."]
    states = {draft.number: "its ground has moved" if draft.moved else "can be accepted" for draft in saved}
    return columns(
        (str(draft.number), draft.story, _span(draft), states[draft.number], draft.scenes[0].summary) for draft in saved
    )


def _whole(draft: "SavedDraft") -> Iterator[str]:
    yield from (f"## {titled(scene)}\n\n{scene.text}\n" for scene in draft.scenes)
    yield from (f"It can't be accepted, after this change: {change}" for change in draft.moved)


@click.command()
@number_argument
@click.option("--discard", is_flag=True, help="Forget that draft, for good.")
@world_option
@json_option
def drafts(number: int | None, discard: bool, world_name: str | None, as_json: bool) -> None:
    """List the drafts that are kept outside canon, or print one."""
    world = open_world(world_name)
    if discard:
        report(world.discard(number), as_json, lambda draft: [f"Discarded draft {draft.number}."])
    elif number:
        report(world.draft(number), as_json, _whole)
    else:
        report(world.drafts(), as_json, _listing)


def _accepted(accepted: "Accepted") -> Iterator[str]:
    yield from (f'{scene.heading} of "{accepted.story}" is canon.' for scene in accepted.scenes)
    yield from map(str, (*accepted.learned, *accepted.breaks))


@click.command()
@number_argument
@label_option
@world_option
@json_option
def accept(number: int | None, label: str | None, world_name: str | None, as_json: bool) -> None:
    """Make a draft canon, if what it rests on hasn't changed."""
    report(open_world(world_name).accept(number, label), as_json, _accepted)


COMMANDS = [drafts, accept]
