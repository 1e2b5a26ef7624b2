"""Commands that measure Untold, and teach a model a writer's taste."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from untold.cli import options as shared
from untold.cli.advice import explained
from untold.cli.options import force_option, json_option, model_options, models_of, world_option
from untold.cli.output import (
    columns,
    counted,
    exit_after,
    note,
    out,
    report,
    spent,
    warn,
)
from untold.cli.session import open_untold, open_world

if TYPE_CHECKING:
    from untold.schema.evaluations import Estimate, Evaluation, Measures


def _measures_table(rows: "Sequence[Measures]") -> list[str]:
    from untold.schema.evaluations import COLUMNS

    shown = {name: column for name, column in COLUMNS.items() if any(name in row.means for row in rows)}
    table = [["", "Finished", *(heading for heading, _ in shown.values()), "Leaks"]]
    for row in rows:
        means = [form.format(row.means[name].mean) if name in row.means else "-" for name, (_, form) in shown.items()]
        table.append([row.method, f"{row.finished} of {row.stories}", *means, f"{row.leaked} of {row.planted}"])
    return columns(table)


def _win_rate(rate: "Estimate | None") -> str:
    return f"{rate.mean:.0%} ({rate.low:.0%}-{rate.high:.0%})" if rate else "missing"


def _figures(evaluation: "Evaluation") -> Iterator[str]:
    for rows in (evaluation.baselines, evaluation.ablations):
        if rows:
            yield from _measures_table(rows)
            yield ""
    if evaluation.exam:
        yield f"The judge failed its test, so nothing that it says is reported. {evaluation.exam}"
    if comparisons := evaluation.comparisons:
        table = [["Untold's win rate against", *(comparison.against for comparison in comparisons)]]
        for dimension in comparisons[0].missing:
            table.append([dimension, *(_win_rate(comparison.wins.get(dimension)) for comparison in comparisons)])
        yield from columns(table)


@click.command("eval")
@click.argument("premises", type=shared.PATH, required=False)
@click.option("-o", "--output", type=shared.PATH, default="untold-eval", help="The folder for it all (untold-eval).")
@click.option("--limit", type=shared.COUNT, help="Only the first so many premises.")
@click.option("--scenes", type=int, help="In each story (4).")
@click.option("--words", type=int, metavar="TOTAL", help="About how long each story is.")
@click.option("--ablations", type=int, metavar="N", help="Run the ablations and planning on the first N premises (3).")
@click.option(
    "--methods",
    metavar="A,B",
    help="Only these, of: untold, one-prompt, outline, no-perspectives, random-focus, no-gate, binary-edges, planned.",
)
@click.option("--judge", metavar="NAME|local", help="A model to count conflicts and compare pairs.")
@click.option("--seed", type=int, help="For another sample (1).")
@force_option
@model_options
@click.option("--world", hidden=True, expose_value=False)
@json_option
def evaluate(
    premises: Path | None, output: Path, limit: int | None, judge: str | None, force: bool, as_json: bool, **given: Any
) -> None:
    """Compare Untold with other ways of writing, with your own model.

    PREMISES has one on each line, as text or as JSON with a "premise". Without it, Untold has ten of its own. Run it
    again to go on after a stop. Your worlds are never touched.
    """
    from untold.engine.api import checked, read_premises
    from untold.schema.evaluations import EvalOptions

    models = models_of(given)
    given |= {"premises": read_premises(premises, warn)[:limit], "methods": shared.names(given["methods"]) or None}
    options = checked(EvalOptions, given)
    evaluation = open_untold(quiet=True).evaluate(output, options, models, judge, force)
    report(evaluation, as_json, _figures)
    if evaluation.error:
        warn(f"Stopped. {explained(evaluation.error)} Finished stories are kept. Run this again to go on.")
    note(f"The report is {output / 'report.html'}. {spent(evaluation.usage)}")
    exit_after(evaluation)


@click.command()
@click.argument("kind", type=click.Choice(["preferences", "scenes", "plans"]))
@click.option("-o", "--output", type=shared.PATH, required=True, help="The .jsonl file.")
@click.option("--story", help="Only from this story.")
@force_option
@world_option
def dataset(kind: Any, output: Path, story: str | None, force: bool, world_name: str | None) -> None:
    """Write examples for fine-tuning, in the JSONL that TRL reads.

    Preferences pair each scene that you kept with what you rewrote, edited or undid. Scenes pair each brief with its
    scene, and plans each premise with its plan.
    """
    out(f"Wrote {counted(open_world(world_name).dataset(kind, output, story, force), 'example')} to {output}.")


COMMANDS = [evaluate, dataset]
