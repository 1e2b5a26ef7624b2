"""Commands for a game's table."""

import random
import sys
from collections.abc import Iterator
from typing import Any

import click

from untold.cli import options as shared
from untold.cli import phrasing
from untold.cli.options import json_option, label_option, model_options, models_of, world_option
from untold.cli.output import (
    note,
    report,
)
from untold.cli.session import open_world

_LISTS = ("by", "to", "unseen", "in_on_it", "staged_for")
_PAIRS = ("mistaken", "trusts")


def _questions() -> Iterator[str]:
    while True:
        if sys.stdin.isatty():
            click.echo("> ", nl=False, err=True)
        line = sys.stdin.readline()
        if not line or (sys.stdin.isatty() and not line.strip()):
            return
        if line.strip():
            yield line.strip()


@click.command()
@click.argument("character")
@click.option("--ask", metavar="TEXT", help="One question. Without it, ask line by line; an empty line ends the talk.")
@click.option("--to", metavar="NAME", help="Whom they are talking to, if not a stranger.")
@click.option("--record", is_flag=True, help="Write what they disclose into the world.")
@model_options
@label_option
@world_option
@json_option
def talk(
    character: str,
    ask: str | None,
    to: str | None,
    record: bool,
    label: str | None,
    world_name: str | None,
    as_json: bool,
    **given: Any,
) -> None:
    """Speak with a character, who knows only what they know."""
    conversation = open_world(world_name).talk(character, to, record, models_of(given), label)
    for question in _questions() if ask is None else [ask]:
        answer = conversation.ask(question)
        report(answer, as_json, lambda answer: [f"{answer.character}: {answer.text}"])
        for line in answer.learned:
            note(f"→ {line}", fg="green")


@click.command()
@click.option("--for", "party", required=True, metavar="NAME", help="A character, a group, or several with commas.")
@click.option("--limit", type=shared.COUNT, default=8, help="How many lines in each list (8).")
@world_option
@json_option
def prep(party: str, limit: int, world_name: str | None, as_json: bool) -> None:
    """List what is ripe, and what everyone knows, hides and gets wrong."""
    report(open_world(world_name).prep(shared.names(party), limit), as_json, phrasing.sheet)


def _step_fields(given: dict[str, Any]) -> dict[str, object]:
    """The options of `record` as a world file has them."""
    fields: dict[str, object] = {}
    for key, value in given.items():
        if value in (None, ()):
            continue
        if key in _LISTS:
            fields[key] = shared.names(value)
        elif key in _PAIRS:
            if any("=" not in pair for pair in value):
                raise click.BadParameter("It needs the form NAME=VALUE.", param_hint=f"--{key}")
            fields[key] = dict(pair.rsplit("=", 1) for pair in value)
        else:
            fields[key] = value
    return fields


@click.command()
@click.argument("step")
@click.argument("subject", required=False)
@click.option("--from", metavar="NAME", help="Who speaks.")
@click.option("--to", metavar="A,B", help="Who is told.")
@click.option("--by", metavar="A,B", help="Who witnesses, discovers or forgets.")
@click.option("--unseen", metavar="A,B", help="Who takes it in unnoticed.")
@click.option("--proof", is_flag=True, default=None, help="The speaker proves it.")
@click.option("--untrue", is_flag=True, default=None, help="What is discovered is that it is untrue.")
@click.option("--mistaken", multiple=True, metavar="NAME=SITUATION", help="Who takes it for something else.")
@click.option("--in-on-it", metavar="A,B", help="Who knows that the talk is staged.")
@click.option("--staged-for", metavar="A,B", help="Who is meant to overhear.")
@click.option("--at", metavar="PLACE", help="With set: where they are.")
@click.option("--status", metavar="alive|dead", help="With set.")
@click.option("--mood", help="With set.")
@click.option("--goal", help="With set.")
@click.option("--trusts", multiple=True, metavar="NAME=0.9", help="With set.")
@click.option("--quote", help="The words that were said, for `untold why`.")
@label_option
@world_option
@json_option
def record(
    step: str, subject: str | None, label: str | None, world_name: str | None, as_json: bool, **given: Any
) -> None:
    """Record one step of history.

    STEP is witness, discover, tell, deny or forget, with a situation; set, with a character; or mark, with a label.
    Or it is a whole step as a world file has it.

    \b
    untold record tell will-altered --from Emma --to David
    untold record "{witness: key-in-jar, by: [Agnes]}"
    """
    from untold.engine.api import read_step

    fields = _step_fields(given)
    parsed = read_step({step: subject, **fields} if subject else step)
    recorded = open_world(world_name).record(parsed, label)
    report(recorded, as_json, lambda _: [recorded.summary, *map(str, recorded.learned)])


@click.command()
@click.option("--steps", type=int, default=100, help="How many times someone moves or speaks (100).")
@click.option("--seed", type=int, help="For a run that can be repeated.")
@label_option
@world_option
@json_option
def simulate(steps: int, seed: int | None, label: str | None, world_name: str | None, as_json: bool) -> None:
    """Let the world age: people move, confide, gossip and lie."""
    done = open_world(world_name).simulate(steps, random.randrange(10**6) if seed is None else seed, label)
    report(done, as_json, phrasing.simulated)


COMMANDS = [talk, prep, record, simulate]
