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


COMMANDS = [talk, prep, simulate]
