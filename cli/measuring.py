"""Commands that measure Untold, and teach a model a writer's taste."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from untold.cli import options as shared
from untold.cli.options import force_option, json_option, model_options, models_of, world_option
from untold.cli.output import EXIT, columns, counted, note, out, report, spent

if TYPE_CHECKING:
    from untold.schema.evaluations import Evaluation


def _figures(found: "Evaluation") -> Iterator[str]:
    from untold.schema.evaluations import COLUMNS

    for rows in filter(None, (found.baselines, found.ablations)):
        shown = {name: each for name, each in COLUMNS.items() if any(name in row.means for row in rows)}
        table = [["", "Finished", *(heading for heading, _ in shown.values()), "Leaks"]]
        for row in rows:
            means = [
                form.format(row.means[name].mean) if name in row.means else "-" for name, (_, form) in shown.items()
            ]
            table.append([row.method, f"{row.finished} of {row.stories}", *means, f"{row.leaked} of {row.planted}"])
        yield from (*columns(table), "")
    if found.exam:
        yield f"The judge failed its test, so nothing that it says is reported. {found.exam}"
    if found.comparisons:
        table = [["Untold's win rate against", *(each.against for each in found.comparisons)]]
        for name in found.comparisons[0].missing:
            rates = (each.wins.get(name) for each in found.comparisons)
            table.append([name, *(f"{r.mean:.0%} ({r.low:.0%}-{r.high:.0%})" if r else "missing" for r in rates)])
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
    from untold.engine.api.settings import checked
    from untold.engine.evaluation.premises import read_premises
    from untold.schema.evaluations import EvalOptions

    models = models_of(given)
    given |= {"premises": read_premises(premises)[:limit], "methods": shared.names(given["methods"]) or None}
    options = checked(EvalOptions, given, "An option is wrong")
    found = shared.engine(quiet=True).evaluate(output, options, models, "" if judge == "local" else judge, force)
    report(found, as_json, _figures)
    if found.stopped:
        note(f"Stopped. {found.stopped} Finished stories are kept. Run this again to go on.", fg="yellow")
    note(f"The report is {output / 'report.html'}. {spent(found.usage)}")
    click.get_current_context().exit(EXIT[found.cause])


@click.command()
@click.argument("kind", type=click.Choice(["preferences", "scenes", "plans"]))
@click.option("-o", "--output", type=shared.PATH, required=True, help="The .jsonl file.")
@click.option("--story", default="", help="Only from this story.")
@force_option
@world_option
def dataset(kind: Any, output: Path, story: str, force: bool, world: str | None) -> None:
    """Write examples for fine-tuning, in the JSONL that TRL reads.

    Preferences pair each scene that you kept with what you rewrote, edited or undid. Scenes pair each brief with its
    scene, and plans each premise with its plan.
    """
    out(f"Wrote {counted(shared.world_named(world).dataset(kind, output, story, force), 'example')} to {output}.")


COMMANDS = [evaluate, dataset]
