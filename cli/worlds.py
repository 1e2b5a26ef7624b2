"""Commands that bring worlds in, choose among them and take them out."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from untold.cli import options as shared
from untold.cli.advice import explained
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
from untold.cli.output import (
    columns,
    counted,
    exit_after,
    note,
    out,
    plain,
    report,
    spent,
    warn,
)
from untold.cli.session import open_untold, open_world
from untold.cli.sight import screening_summary

if TYPE_CHECKING:
    from untold.schema.results import Imported, WorldInfo


def _imported(results: "list[Imported]") -> Iterator[str]:
    for imported in results:
        yield from imported.remarks
        steps = f", and {counted(imported.steps, 'step')} of history" if imported.steps else ""
        if imported.created or imported.changed or imported.steps:
            verb = "Made" if imported.created else "Updated"
            yield f'{verb} the world "{imported.world}": {counted(imported.changed, "record")}{steps}.'
        else:
            yield f'The world "{imported.world}" is up to date.'
        if imported.drawn:
            yield f"Drew {counted(imported.drawn, 'situation')} out of its notes."
        if imported.screened:
            yield from screening_summary(imported.screened)


@click.command("import")
@click.argument("paths", nargs=-1, required=True, type=shared.PATH)
@click.option(
    "--extract", is_flag=True, help="Have the model draw situations and stances out of the free text, then screen it."
)
@model_options
@label_option
@click.option(
    "--world", "world_name", metavar="NAME", help="The world to make or update, if not the one that the file names."
)
@json_option
def import_(
    paths: tuple[Path, ...], extract: bool, label: str | None, world_name: str | None, as_json: bool, **given: Any
) -> None:
    """Make or update a world from files, or restore an archive.

    PATHS are world files (.yaml, .json), SillyTavern World Info and cards (.json, .png), NovelAI lorebooks, folders of
    Markdown notes, tables (.csv, .xlsx) or archives (.zip).
    """
    results = open_untold().import_files(paths, world_name, label, models_of(given) if extract else None)
    report(results, as_json, _imported)
    for imported in results:
        if imported.error:
            job = "screening" if imported.screened else "drawing on the notes"
            warn(f"Stopped {job}. {explained(imported.error)} Run this again to go on.")
        elif imported.screened and imported.screened.error:
            warn(f"{explained(imported.screened.error)} Then run `untold screen`.")
        if extract:
            note(spent(imported.usage))
    for imported in results:
        if imported.error:
            exit_after(imported)


@click.command()
@click.argument("story", required=False)
@click.option("-o", "--output", type=shared.PATH, required=True, help="The file. Its extension chooses the format.")
@as_option
@at_option
@force_option
@world_option
def export(
    story: str | None, output: Path, seen_by: str | None, at: str | None, force: bool, world_name: str | None
) -> None:
    """Write a story, the world or a handout to a file.

    A story goes to .md, .html, .epub, .docx or .fountain. A world goes to .zip, a lossless archive and the way to
    back it up; to .yaml or .json, its state today for you to edit and import; or to .graphml. With --as, a handout
    goes to .md, .html, .epub, .docx or .graphml, or to .json as a SillyTavern lorebook.
    """
    out(f"Wrote {open_world(world_name).export(output, story, at, force, seen_by)}.")


@click.command()
@click.option("--world", "world_name", hidden=True)
@json_option
def worlds(world_name: str | None, as_json: bool) -> None:
    """List the worlds. A star marks the current one."""
    untold = open_untold()
    current = untold.world(world_name).name if world_name else untold.current
    report(untold.worlds(), as_json, lambda infos: _listing(infos, current))


def _listing(infos: "list[WorldInfo]", current: str | None) -> list[str]:
    if not infos:
        return ["No worlds yet. Make one with `untold write` or `untold import`."]
    return columns(
        (
            "*" if info.name == current else "",
            info.name,
            counted(info.characters, "character"),
            counted(info.situations, "situation"),
            counted(info.stories, "story", "stories"),
        )
        for info in infos
    )


def _named(argument: str | None, option: str | None) -> str:
    """The world can be named either way."""
    names = {name for name in (argument, option) if name}
    if len(names) != 1:
        raise click.UsageError("Name one world.")
    return names.pop()


@click.command()
@click.argument("name", required=False)
@click.option("--world", "world_name", hidden=True)
def use(name: str | None, world_name: str | None) -> None:
    """Choose the current world."""
    out(f'The current world is "{open_untold().use(_named(name, world_name)).name}".')


@click.command()
@click.argument("name", required=False)
@click.option("-y", "--yes", is_flag=True, help="Don't ask first.")
@click.option("--world", "world_name", hidden=True)
def delete(name: str | None, yes: bool, world_name: str | None) -> None:
    """Delete a world, with its stories and history."""
    name = _named(name, world_name)
    untold = open_untold()
    doomed = untold.world(name)
    if not yes:
        stories = counted(len(doomed.stories()), "story", "stories")
        click.confirm(plain(f'Delete "{doomed.name}" and its {stories}? This can\'t be undone.'), abort=True, err=True)
    untold.delete(doomed.name)
    out(f'Deleted "{doomed.name}".')


COMMANDS = [import_, export, worlds, use, delete]
