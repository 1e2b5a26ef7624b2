"""Commands on a world's history."""

from typing import TYPE_CHECKING

import click

from untold.cli import options as shared
from untold.cli import phrasing
from untold.cli.options import at_option, json_option, label_option, world_option
from untold.cli.output import (
    columns,
    out,
    report,
)
from untold.cli.session import open_world

if TYPE_CHECKING:
    from untold.schema.results import LogEntry


def _row(entry: "LogEntry") -> tuple[int, str, str]:
    label = f" [{entry.label}]" if entry.label else ""
    undone = " (undone)" if entry.undone else ""
    return entry.tick, entry.time[:16].replace("T", " "), f"{entry.summary}{label}{undone}"


@click.command()
@click.option("--limit", type=shared.COUNT, help="Only the latest so many.")
@world_option
@json_option
def log(limit: int | None, world_name: str | None, as_json: bool) -> None:
    """List a world's changes, oldest first."""
    entries = open_world(world_name).log()
    report(entries[-limit:] if limit else entries, as_json, lambda shown: columns(map(_row, shown)))


@click.command()
@click.option("--story", help="Only this story's.")
@click.option("--about", metavar="NAME", help="Only those about this entity or fact.")
@click.option("--limit", type=shared.COUNT, help="Only the latest so many.")
@at_option
@world_option
@json_option
def timeline(
    story: str | None, about: str | None, limit: int | None, at: str | None, world_name: str | None, as_json: bool
) -> None:
    """List what has happened, in story order, with each step's id."""
    steps = open_world(world_name).timeline(story, about, at)
    report(steps[-limit:] if limit else steps, as_json, phrasing.timeline)


@click.command()
@click.argument("when", required=False)
@label_option
@world_option
@json_option
def undo(when: str | None, label: str | None, world_name: str | None, as_json: bool) -> None:
    """Take back the last change, or the one at WHEN."""
    report(open_world(world_name).undo(when, label), as_json, lambda reversal: [reversal.summary])


@click.command()
@label_option
@world_option
@json_option
def redo(label: str | None, world_name: str | None, as_json: bool) -> None:
    """Bring back what was last undone."""
    report(open_world(world_name).redo(label), as_json, lambda reversal: [reversal.summary])


@click.command()
@click.argument("new")
@at_option
@world_option
def fork(new: str, at: str | None, world_name: str | None) -> None:
    """Copy a world, for a prequel or a what-if."""
    out(f'Made the world "{open_world(world_name).fork(new, at).name}", which is now the current one.')


COMMANDS = [timeline, log, undo, redo, fork]
