"""Results go to standard output, and progress to standard error. Text stays text in both."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, NoReturn, TypeVar

import click

if TYPE_CHECKING:
    from untold.schema.records import Scene
    from untold.schema.results import Stoppable, Usage

T = TypeVar("T")

OK, FAILED, INTERRUPTED = 0, 1, 130
WIDEST_COLUMN = 60


def plain(text: str) -> str:
    from untold.engine.api import terminal_text

    return terminal_text(text)


def out(text: str = "") -> None:
    click.echo(plain(text))


def note(text: str, **style: Any) -> None:
    click.echo(click.style(plain(text), **(style or {"dim": True})), err=True)


def warn(text: str) -> None:
    note(text, fg="yellow")


def out_json(result: object) -> None:
    from untold.engine.api import terminal_json

    click.echo(terminal_json(result))


def report(result: T, as_json: bool, lines: Callable[[T], Iterable[str]]) -> None:
    if as_json:
        out_json(result)
    else:
        for line in lines(result):
            out(line)


def exit_with(status: int) -> NoReturn:
    click.get_current_context().exit(status)


def exit_after(result: "Stoppable") -> NoReturn:
    """To stop at the token limit is what was asked for, so it is no failure."""
    statuses = {None: OK, "budget": OK, "failure": FAILED, "interrupt": INTERRUPTED}
    exit_with(statuses[result.cause])


def columns(rows: Iterable[Iterable[object]]) -> list[str]:
    table = [[" ".join(str(cell).split()) for cell in row] for row in rows]
    widths = [min(max(map(len, column)), WIDEST_COLUMN) for column in zip(*table, strict=True)]
    return ["  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip() for row in table]


def counted(number: int, thing: str, plural: str | None = None) -> str:
    if number == 1:
        return f"1 {thing}"
    return f"{number:,} {plural}" if plural else f"{number:,} {thing}s"


def spent(usage: "Usage") -> str:
    tokens = f"{usage.prompt_tokens:,} prompt tokens and {usage.completion_tokens:,} written"
    return f"{counted(usage.calls, 'call')}, {tokens}."


def titled(scene: "Scene") -> str:
    """Its number, by which commands find it, after its chapter's title if it opens one."""
    opens = scene.title and not scene.source and scene.number == scene.chapter_first and scene.role != "closing"
    return f"{scene.title}: {scene.heading}" if opens else scene.heading
