"""Commands on a world's history."""

import click

from untold.cli import options as shared
from untold.cli.options import at_option, json_option, label_option, world_option
from untold.cli.output import columns, out, report


@click.command()
@click.option("--limit", type=shared.COUNT, help="Only the latest so many.")
@world_option
@json_option
def log(limit: int | None, world: str | None, as_json: bool) -> None:
    """List a world's changes, oldest first."""
    report(
        shared.world_named(world).log()[-(limit or 0) :],
        as_json,
        lambda entries: columns(
            (
                each.tick,
                each.time[:16].replace("T", " "),
                each.summary + (f" [{each.label}]" if each.label else "") + (" (undone)" if each.undone else ""),
            )
            for each in entries
        ),
    )


@click.command()
@click.argument("when", required=False)
@label_option
@world_option
@json_option
def undo(when: str | None, label: str, world: str | None, as_json: bool) -> None:
    """Take back the last change, or the one at WHEN."""
    report({"summary": shared.world_named(world).undo(when, label)}, as_json, dict.values)


@click.command()
@label_option
@world_option
@json_option
def redo(label: str, world: str | None, as_json: bool) -> None:
    """Bring back what was last undone."""
    report({"summary": shared.world_named(world).redo(label)}, as_json, dict.values)


@click.command()
@click.argument("new")
@at_option
@world_option
def fork(new: str, at: str | None, world: str | None) -> None:
    """Copy a world, for a prequel or a what-if."""
    out(f'Made the world "{shared.world_named(world).fork(new, at).name}", which is now the current one.')


COMMANDS = [log, undo, redo, fork]
