"""Commands that check a writer's text, and keep what they find."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from untold.cli import options as shared
from untold.cli.advice import advised, explained
from untold.cli.manuscripts import file_argument, opened
from untold.cli.options import force_option, json_option, model_options, models_of, world_option
from untold.cli.output import FAILED, INTERRUPTED, OK, counted, exit_with, note, out, report, spent, warn
from untold.cli.session import open_untold

if TYPE_CHECKING:
    from untold.schema.continuity import Finding, FindingMark
    from untold.schema.results import Checked

UNJUDGED = 2  # The exit status of a check that found nothing, but couldn't judge it all.

ignore_option = click.option(
    "--ignore", multiple=True, metavar="ID", help="Leave this finding out, from now on. Repeat it."
)
meant_option = click.option("--meant", multiple=True, metavar="ID", help="The same, for what you wrote on purpose.")
all_option = click.option(
    "--all", "everything", is_flag=True, help="Also those that are ignored or meant, and in JSON the loose ends."
)
lines_option = click.option("--lines", is_flag=True, help="A line each, as FILE:LINE: for an editor to jump to.")


def _ids(given: Iterable[str]) -> list[str]:
    return [id.lower() for listed in given for id in shared.names(listed)]


def _in_full(findings: "Iterable[Finding]") -> Iterator[str]:
    for finding in findings:
        against = f"\n  Against it: {finding.evidence}" if finding.evidence else ""
        mend = f"\n  Perhaps: {finding.mend}" if finding.mend else ""
        yield f"{finding.place}: {finding.message}  [{finding.tag}]\n  | {finding.quote}{against}{mend}\n"


def _in_lines(findings: "Iterable[Finding]") -> Iterator[str]:
    for finding in findings:
        against = f" Against it: {finding.evidence}" if finding.evidence else ""
        text = f"{'note' if finding.is_remark else 'warning'}: {finding.message}{against} [{finding.tag}]"
        yield f"{finding.file or '-'}:{finding.line}: {' '.join(text.split())}"


def _show(findings: "list[Finding]", remarks: "Iterable[Finding]", as_json: bool, lines: bool) -> None:
    report(findings, as_json, _in_lines if lines else _in_full)
    if remarks and not as_json:
        out("\n".join(_in_lines(remarks) if lines else ["Loose ends, which may be meant:\n", *_in_full(remarks)]))


@click.command()
@file_argument
@click.option("--at", metavar="WHEN", help="Start from the world as it was after a tick, a label or STORY:SCENE.")
@click.option(
    "--alone", is_flag=True, help="Check it against itself only, even if it shares the current world's people."
)
@click.option(
    "-o", "--output", type=shared.PATH, help="Also write a .docx with a comment on each sentence, or an .html report."
)
@force_option
@lines_option
@ignore_option
@meant_option
@all_option
@click.option("--dry-run", is_flag=True, help="Say what it should cost, and stop.")
@model_options
@world_option
@json_option
def check(
    file: Path,
    at: str | None,
    alone: bool,
    output: Path | None,
    force: bool,
    lines: bool,
    ignore: tuple[str, ...],
    meant: tuple[str, ...],
    everything: bool,
    dry_run: bool,
    world_name: str | None,
    as_json: bool,
    **given: Any,
) -> None:
    """Find a manuscript's slips in continuity.

    With no --world, the current one counts only if the text was read into it or shares its people. The exit status is
    1 if there are findings, and 2 if there are none but the model couldn't judge it all.
    """
    checked = open_untold().check(
        opened(file),
        world_name,
        at,
        _ids(ignore),
        models_of(given),
        meant=_ids(meant),
        alone=alone,
        output=output,
        force=force,
        dry_run=dry_run,
    )
    if dry_run and checked.expected:
        cost = f"{counted(checked.expected.calls, 'call')} and {checked.expected.prompt_tokens:,} prompt tokens"
        report(checked.expected, as_json, lambda _: [f"{counted(checked.parts, 'scene')} would take about {cost}."])
        return
    findings = [*checked.findings, *(checked.ignored if everything else ())]
    _show([*findings, *(checked.remarks if everything and as_json else ())], checked.remarks, as_json, lines)
    for id in set(_ids((*ignore, *meant))) - {finding.id for finding in checked.ignored}:
        warn(f'No finding has the id "{id}".')
    if output:
        note(f"Wrote {output}.")
    _sum_up(checked)
    if checked.cause == "interrupt":
        exit_with(INTERRUPTED)
    if findings:
        exit_with(FAILED)
    exit_with(UNJUDGED if checked.judged < checked.parts else OK)


def _sum_up(checked: "Checked") -> None:
    tally, scenes = counted(len(checked.findings), "finding"), counted(checked.parts, "scene")
    if checked.ignored:
        tally = f"{tally}, and {len(checked.ignored):,} ignored"
    if checked.judged < checked.parts:
        if checked.error:
            why = f"{explained(checked.error)} Run this again to go on."
        elif checked.judged:
            why = "Run this again to try those once more."
        else:
            why = advised("The model is too weak to judge.", "name_model")
        missed = f"{checked.parts - checked.judged:,} of {scenes} went unjudged ({'; '.join(checked.unjudged)})"
        warn(f"{tally}, but this is no clean bill: {missed}. {why}")
    else:
        note(f"{tally} in {scenes}.", fg="green")
        if checked.error:
            warn(f"It stopped while it was looking for loose ends. {explained(checked.error)}")
    note(spent(checked.usage))


@click.command()
@ignore_option
@meant_option
@click.option("--reopen", multiple=True, metavar="ID", help="Show this finding again.")
@all_option
@lines_option
@world_option
@json_option
def findings(
    ignore: tuple[str, ...],
    meant: tuple[str, ...],
    reopen: tuple[str, ...],
    everything: bool,
    lines: bool,
    world_name: str | None,
    as_json: bool,
) -> None:
    """List what `check` last found against a world, or mark findings. It needs no model."""
    untold = open_untold()
    marks: dict[FindingMark, list[str]] = {"ignored": _ids(ignore), "meant": _ids(meant), "open": _ids(reopen)}
    for mark, ids in marks.items():
        if ids:
            untold.mark(ids, mark, world_name)
            note(f"{', '.join(ids)}: {mark}.")
    if not any(marks.values()):
        stored = [finding for finding in untold.findings(world_name) if everything or finding.mark == "open"]
        remarks = [finding for finding in stored if finding.is_remark and not (everything and as_json)]
        _show([finding for finding in stored if finding not in remarks], remarks, as_json, lines)
        note(f"{counted(len(stored) - len(remarks), 'finding')}.")


COMMANDS = [check, findings]
