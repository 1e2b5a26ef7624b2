"""Results go to standard output, and progress to standard error. Text stays text in both."""

import json
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, TypeVar

import click

from untold.engine.world.text.safety import UNSAFE, plain

if TYPE_CHECKING:
    from untold.schema.results import Usage

T = TypeVar("T")

EXIT = {None: 0, "budget": 0, "failure": 1, "interrupt": 130}  # By why a run stopped.


def out(text: str = "") -> None:
    click.echo(plain(text))


def note(text: str, **style: Any) -> None:
    click.echo(click.style(plain(text), **(style or {"dim": True})), err=True)


def out_json(result: object) -> None:
    text = json.dumps(result, indent=2, ensure_ascii=False, default=lambda model: model.model_dump(mode="json"))
    click.echo(UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", text))


def report(result: T, as_json: bool, lines: Callable[[T], Iterable[str]]) -> None:
    if as_json:
        out_json(result)
    else:
        for line in lines(result):
            out(line)


def columns(rows: Iterable[Iterable[object]]) -> list[str]:
    table = [[" ".join(str(cell).split()) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    return [
        "  ".join(cell.ljust(min(width, 60)) for cell, width in zip(row, widths, strict=True)).rstrip() for row in table
    ]


def counted(number: int, thing: str, things: str = "") -> str:
    return f"{number:,} {thing if number == 1 else things or thing + 's'}"


def spent(usage: "Usage") -> str:
    tokens = f"{usage.prompt_tokens:,} prompt tokens and {usage.completion_tokens:,} written"
    return f"{counted(usage.calls, 'call')}, {tokens}."
