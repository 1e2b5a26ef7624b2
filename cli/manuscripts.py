"""Commands that read a writer's own text."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from untold.cli import options as shared
from untold.cli.advice import explained
from untold.cli.asking import asking
from untold.cli.options import (
    force_option,
    json_option,
    label_option,
    model_options,
    models_of,
    yes_option,
)
from untold.cli.output import (
    columns,
    counted,
    exit_after,
    note,
    report,
    spent,
    warn,
)
from untold.cli.session import open_untold

if TYPE_CHECKING:
    from untold.schema.manuscripts import IfChanged, Manuscript, Preview
    from untold.schema.results import Read

file_argument = click.argument("file", type=click.Path(path_type=Path, allow_dash=True), default="-")


def opened(file: Path) -> "Path | Manuscript":
    from untold.engine.api import piped_manuscript

    if str(file) != "-":
        return file
    if sys.stdin.isatty():
        raise click.UsageError("Name a file, or pipe the text in.")
    return piped_manuscript(sys.stdin.buffer)


def _cut(preview: "Preview") -> Iterator[str]:
    yield f'"{preview.title}": {counted(len(preview.scenes), "scene")}, which would take about {preview.calls:,} calls.'
    yield from columns((" > ".join(scene.headings), _start(scene.text)) for scene in preview.scenes)
    if preview.left_out:
        yield "\nLeft out:"
        yield from columns((item.what, f"line {item.line}", _start(item.text)) for item in preview.left_out)


def _start(text: str) -> str:
    return f"{text[:60]}… ({len(text):,} characters)" if len(text) > 60 else text


def _summary(done: "Read") -> Iterator[str]:
    if done.kept:
        yield f"Made {counted(len(done.kept), 'correction')} of yours again."
    if done.skipped == done.parts:
        yield f'"{done.story}" already has all of this text.'
        return
    found = f"{counted(done.characters, 'new character')} and {counted(done.situations, 'new situation')}"
    already = f" ({done.skipped:,} had been read before)" if done.skipped else ""
    yield f"Read {done.read:,} of {counted(done.parts, 'scene')}{already}: {found}."
    if done.judged < done.read:
        yield f"The model was too weak to read {done.read - done.judged:,} of them well, so much is missing."
        yield "To have them read again, run this with a stronger --model."
    if done.story and not done.stopped:
        yield f"To carry it on: untold continue {done.story}"


@click.command()
@file_argument
@click.option("--story", help="The story that it is, or is the next part of. By default, its own title.")
@click.option("--propose", type=shared.PATH, metavar="OUT", help="Change nothing, and write a world file to review.")
@click.option("--dry-run", is_flag=True, help="Show how it is cut and what is left out, with no model and no change.")
@yes_option
@click.option("--add", is_flag=True, help="It is new text, however like an earlier one: add it, and take nothing back.")
@force_option
@model_options
@label_option
@click.option("--world", "world_name", metavar="NAME", help="The world, if not the current one. It is made if need be.")
@json_option
def read(
    file: Path,
    story: str | None,
    propose: Path | None,
    dry_run: bool,
    yes: bool,
    add: bool,
    force: bool,
    label: str | None,
    world_name: str | None,
    as_json: bool,
    **given: Any,
) -> None:
    """Read a manuscript or a game's notes into a world.

    FILE is .md, .txt, .docx, .epub, .fountain, a SillyTavern chat (.jsonl), a folder of chapters, or - for standard
    input. Run it again to go on after a stop, or after an edit.
    """
    if yes and add:
        raise click.UsageError("Give --yes or --add, not both.")
    untold, models, text = open_untold(), models_of(given), opened(file)
    if dry_run:
        report(untold.preview(text), as_json, _cut)
        return
    if propose:
        done = untold.propose(text, propose, world_name, models, force)
        note(f"Wrote {propose}. When it is right: untold import {propose}")
    else:
        declined: IfChanged = "add" if add else "ask"
        done = asking(
            lambda agreed: untold.read(text, world_name, story, models, label, "take_back" if agreed else declined), yes
        )
    report(done, as_json, _summary)
    if done.error:
        warn(f"Stopped. {explained(done.error)} What was read is kept. Run this again to go on.")
    note(spent(done.usage))
    exit_after(done)


COMMANDS = [read]
