"""Weekdays that can't be, by the calendar or by the day before. It reads English."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date

from untold.engine.continuity.book import Book
from untold.engine.continuity.suspects import Suspect
from untold.engine.world.time.dates import DAY_NAMES, MONTH_NAMES
from untold.schema.continuity import Line

GREGORIAN, FUTURE = 1753, 2200  # Outside these years a book may well keep another calendar.
NEAR_DAYS = 60  # Dates with no year are taken for the same year's only so far apart.

_WEEKDAY = re.compile(rf"\b({'|'.join(DAY_NAMES)})\b")
_MONTH, _DAY = "|".join(MONTH_NAMES), r"(\d{1,2})(?:st|nd|rd|th)?"
_DATE = re.compile(
    rf"{_WEEKDAY.pattern},? (?:the )?(?:{_DAY} (?:of )?({_MONTH})|({_MONTH}) {_DAY})\b(?:,? (\d{{4}})\b)?"
)
_NEXT_DAY = r"\b(?:[Nn]ext|following) (?:morning|day|evening|night)"
_MORROW = re.compile(rf"{_NEXT_DAY},? (?:was |a |which was )*{_WEEKDAY.pattern}")


def wrong_weekdays(book: Book) -> Iterator[Suspect]:
    return (suspect for suspect in _in_any_unit(book) if suspect.line.unit >= book.start)


def _in_any_unit(book: Book) -> Iterator[Suspect]:
    narrated: tuple[Line, int] | None = None  # The last weekday that the narration named.
    dated: tuple[Line, date, int] | None = None
    naming = (index for index, unit in enumerate(book.units) if unit.role != "bible" and _WEEKDAY.search(unit.text))
    for line in book.lines(naming):
        sentence = book.sentence(line)
        if narrated and (morrow := _MORROW.search(sentence.narrated)) and line.unit - narrated[0].unit <= 1:
            last, due = DAY_NAMES[narrated[1]], DAY_NAMES[(narrated[1] + 1) % 7]
            if morrow[1] != due:
                yield Suspect(line, narrated[0], "time", f"The day after {last} is {due}, not {morrow[1]}.")
        if named := _WEEKDAY.findall(sentence.narrated):
            narrated = line, DAY_NAMES.index(named[-1])
        for said, day, weekday, has_year in _dates(sentence.text):
            if has_year and day.weekday() != weekday:
                yield Suspect(
                    line, line, "time", f"{said} is wrong by the calendar: it was a {DAY_NAMES[day.weekday()]}."
                )
            elif not has_year:
                passed = (day - dated[1]).days if dated else -1
                spans_leap_day = dated and dated[1].month <= 2 < day.month
                if dated and 0 <= passed <= NEAR_DAYS and not spans_leap_day and (dated[2] + passed) % 7 != weekday:
                    due = DAY_NAMES[(dated[2] + passed) % 7]
                    yield Suspect(line, dated[0], "time", f"By the earlier date, {said} should be a {due}.")
                dated = line, day, weekday


def _dates(text: str) -> Iterator[tuple[str, date, int, bool]]:
    """Each as it is written, with its weekday and whether it gives its year."""
    for found in _DATE.finditer(text):
        year = int(found[6] or 2000)
        with suppress(ValueError):  # No such day is the model's to find.
            day = date(year, MONTH_NAMES.index(found[3] or found[4]) + 1, int(found[2] or found[5]))
            if GREGORIAN <= year < FUTURE:
                yield found[0], day, DAY_NAMES.index(found[1]), bool(found[6])
