"""Commands that read a writer's own text."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from untold.cli import options as shared
from untold.cli.options import force_option, json_option, label_option, model_options, models_of, world_option
from untold.cli.output import EXIT, counted, note, report, spent

if TYPE_CHECKING:
    from untold.schema.manuscripts import Manuscript
    from untold.schema.results import Finding, Read

file_argument = click.argument("file", type=click.Path(path_type=Path, allow_dash=True), default="-")


def _opened(file: Path) -> "Path | Manuscript":
    from untold.engine.files.documents import MOST_BYTES, as_text
    from untold.engine.manuscript.parting import typed_manuscript

    if str(file) != "-":
        return file
    if sys.stdin.isatty():
        raise click.UsageError("Name a file, or pipe the text in.")
    return typed_manuscript(as_text(sys.stdin.buffer.read(MOST_BYTES), "The text"))


def _summary(done: "Read") -> Iterator[str]:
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
@click.option("--story", default="", help="The story that it is, or is the next part of. By default, its own title.")
@click.option("--propose", type=shared.PATH, metavar="OUT", help="Change nothing, and write a world file to review.")
@force_option
@model_options
@label_option
@click.option("--world", metavar="NAME", help="The world, if not the current one. It is made if need be.")
@json_option
def read(
    file: Path,
    story: str,
    propose: Path | None,
    force: bool,
    label: str,
    world: str | None,
    as_json: bool,
    **given: Any,
) -> None:
    """Read a manuscript or a game's notes into a world.

    FILE is .md, .txt, .docx, .epub or .fountain, or - for standard input. Run it again to go on after a stop, or
    after an edit.
    """
    untold, models = shared.engine(), models_of(given)
    if propose:
        done = untold.propose(_opened(file), propose, world, models, force)
        note(f"Wrote {propose}. When it is right: untold import {propose}")
    else:
        done = untold.read(_opened(file), world, story, models, label)
    report(done, as_json, _summary)
    if done.stopped:
        note(f"Stopped. {done.stopped} What was read is kept. Run this again to go on.", fg="yellow")
    note(spent(done.usage))
    click.get_current_context().exit(EXIT[done.cause])


def _findings(found: "tuple[Finding, ...]") -> Iterator[str]:
    for each in found:
        where = f"{each.chapter}, line {each.line}" if each.chapter else f"Line {each.line}"
        yield f"{where}: {each.message}  [{each.kind} {each.id}]"
        yield f"  | {each.quote}\n  Against it: {each.evidence}\n"


@click.command()
@file_argument
@click.option("--at", metavar="WHEN", help="Start from the world as it was after a tick, a label or STORY:SCENE.")
@click.option("--ignore", multiple=True, metavar="ID", help="Leave this finding out, from now on. Repeat it.")
@click.option("--all", "everything", is_flag=True, help="Show the ignored findings too.")
@model_options
@world_option
@json_option
def check(
    file: Path,
    at: str | None,
    ignore: tuple[str, ...],
    everything: bool,
    world: str | None,
    as_json: bool,
    **given: Any,
) -> None:
    """Find the slips in who knew what. The world isn't changed.

    The exit status is 1 if there are findings, and 2 if there are none but the model couldn't judge it all.
    """
    ids = [id for each in ignore for id in shared.names(each)]
    done = shared.engine().check(_opened(file), world, at, ids, models_of(given))
    found = (*done.findings, *done.ignored) if everything else done.findings
    report(found, as_json, _findings)
    for id in {id.lower() for id in ids} - {each.id for each in done.ignored}:
        note(f'No finding has the id "{id}".', fg="yellow")
    tally = counted(len(done.findings), "finding") + (f", and {len(done.ignored):,} ignored" if done.ignored else "")
    if done.judged < done.parts:
        why = done.stopped or "The model is too weak to judge. Name a stronger one with --model."
        unjudged = f"{done.parts - done.judged:,} of {counted(done.parts, 'scene')} went unjudged"
        note(f"{tally}, but this is no clean bill: {unjudged}. {why}", fg="yellow")
    else:
        note(f"{tally} in {counted(done.parts, 'scene')}.", fg="green")
    note(spent(done.usage))
    click.get_current_context().exit(
        130 if done.cause == "interrupt" else 1 if found else 2 * (done.judged < done.parts)
    )


COMMANDS = [read, check]
