"""Lays some of a book's sentences out for a model, in reading order and under small numbers."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from itertools import groupby

from untold.engine.continuity.book import Book
from untold.schema.continuity import Line
from untold.schema.records import Frozen


class Shown(Frozen):
    number: int
    text: str
    before: str  # What parts it from the last: " ", a new paragraph, a new scene, or a gap.
    gloss: str = ""  # What was noted from it, where the text around it is left out.


class Excerpt(Frozen):
    role: str
    heading: str
    to_check: bool
    lines: tuple[Shown, ...]


@dataclass(frozen=True)
class Layout:
    excerpts: tuple[Excerpt, ...]
    lines: list[Line]

    def line(self, number: int) -> Line | None:
        return self.lines[number - 1] if 1 <= number <= len(self.lines) else None

    def number(self, line: Line) -> int:
        return self.lines.index(line) + 1


def lay_out(book: Book, glosses: Mapping[Line, str], to_check: Collection[int] = ()) -> Layout:
    lines, shown = sorted(glosses), {}
    for number, line in enumerate(lines, 1):
        text, last = book.sentence(line).cued, lines[number - 2] if number > 1 else None
        shown[line] = Shown(number=number, text=text, before=_parting(book, last, line), gloss=glosses[line])

    def under(line: Line) -> tuple[str, str, bool]:
        unit = book.units[line.unit]
        return unit.role, unit.heading, line.unit in to_check

    excerpts = (
        Excerpt(role=role, heading=heading, to_check=marked, lines=tuple(shown[line] for line in group))
        for (role, heading, marked), group in groupby(lines, key=under)
    )
    return Layout(tuple(excerpts), lines)


def _parting(book: Book, last: Line | None, line: Line) -> str:
    unit = book.units[line.unit]
    if not last or unit.role == "bible":
        return "\n"
    if last == (line.unit, line.number - 1):
        return " " if book.sentence(last).paragraph == book.sentence(line).paragraph else "\n"
    if line.number == 1 and last == (line.unit - 1, len(book.units[line.unit - 1].sentences)):
        return "\n" if unit.continues else "\n* * *\n"
    return "\n… "
