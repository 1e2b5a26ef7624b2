"""Commands that bring worlds in, choose among them and take them out."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from untold.cli import options as shared
from untold.cli.options import (
    as_option,
    at_option,
    force_option,
    json_option,
    label_option,
    model_options,
    models_of,
    world_option,
)
from untold.cli.output import EXIT, columns, counted, note, out, report
from untold.engine.world.text.safety import plain

if TYPE_CHECKING:
    from untold.schema.results import Imported


def _imported(found: "list[Imported]") -> Iterator[str]:
    for each in found:
        yield from each.remarks
        steps = f", and {counted(each.steps, 'step')} of history" if each.steps else ""
        if each.created or each.changed or each.steps:
            verb = "Made" if each.created else "Updated"
            yield f'{verb} the world "{each.world}": {counted(each.changed, "record")}{steps}.'
        else:
            yield f'The world "{each.world}" is up to date.'
        if each.drawn:
            yield f"Drew {counted(each.drawn, 'situation')} out of its notes."


@click.command("import")
@click.argument("paths", nargs=-1, required=True, type=shared.PATH)
@click.option("--extract", is_flag=True, help="Have the model draw situations and stances out of the free text.")
@model_options
@label_option
@click.option("--world", metavar="NAME", help="The world to make or update, if not the one that the file names.")
@json_option
def import_(paths: tuple[Path, ...], extract: bool, label: str, world: str | None, as_json: bool, **given: Any) -> None:
    """Make or update a world from files, or restore an archive.

    PATHS are world files (.yaml, .json), SillyTavern World Info and cards (.json, .png), NovelAI lorebooks, folders of
    Markdown notes, tables (.csv, .xlsx) or archives (.zip).
    """
    found = shared.engine().import_files(paths, world, label, models_of(given) if extract else None)
    report(found, as_json, _imported)
    for each in (each for each in found if each.stopped):
        note(f"Stopped drawing on the notes. {each.stopped} Run this again to go on.", fg="yellow")
        click.get_current_context().exit(EXIT[each.cause])


@click.command()
@click.argument("story", default="")
@click.option("-o", "--output", type=shared.PATH, required=True, help="The file. Its extension chooses the format.")
@as_option
@at_option
@force_option
@world_option
def export(story: str, output: Path, seen_by: str | None, at: str | None, force: bool, world: str | None) -> None:
    """Write a story, the world or a handout to a file.

    A story goes to .md, .html, .epub, .docx or .fountain. A world goes to .zip, a lossless archive and the way to
    back it up; to .yaml or .json, its state today for you to edit and import; or to .graphml. With --as, a handout
    goes to .md, .html, .epub, .docx or .graphml, or to .json as a SillyTavern lorebook.
    """
    out(f"Wrote {shared.world_named(world).export(output, story, at, force, seen_by)}.")


@click.command()
@click.option("--world", hidden=True)
@json_option
def worlds(world: str | None, as_json: bool) -> None:
    """List the worlds. A star marks the current one."""
    untold = shared.engine()
    current = untold.world(world).name if world else untold.current
    report(
        untold.worlds(),
        as_json,
        lambda found: (
            columns(
                (
                    "*" if each.name == current else "",
                    each.name,
                    counted(each.characters, "character"),
                    counted(each.situations, "situation"),
                    counted(each.stories, "story", "stories"),
                )
                for each in found
            )
            or ["No worlds yet. Make one with `untold write` or `untold import`."]
        ),
    )


def _named(name: str | None, world: str | None) -> str:
    if not (name or world) or (name and world and name != world):
        raise click.UsageError("Name one world.")
    return name or world or ""


@click.command()
@click.argument("name", required=False)
@click.option("--world", hidden=True)
def use(name: str | None, world: str | None) -> None:
    """Choose the current world."""
    out(f'The current world is "{shared.engine().use(_named(name, world)).name}".')


@click.command()
@click.argument("name", required=False)
@click.option("-y", "--yes", is_flag=True, help="Don't ask first.")
@click.option("--world", hidden=True)
def delete(name: str | None, yes: bool, world: str | None) -> None:
    """Delete a world, with its stories and history."""
    name = _named(name, world)
    untold = shared.engine()
    doomed = untold.world(name)
    if not yes:
        stories = counted(len(doomed.stories()), "story", "stories")
        click.confirm(plain(f'Delete "{doomed.name}" and its {stories}? This can\'t be undone.'), abort=True, err=True)
    untold.delete(doomed.name)
    out(f'Deleted "{doomed.name}".')


COMMANDS = [import_, export, worlds, use, delete]
