"""Dates and durations as people give them, in the real calendar or as day numbers, on one scale of minutes."""

import calendar
import re
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from dateutil import parser
from dateutil.relativedelta import relativedelta

from untold.schema.errors import ClashError, InputError
from untold.schema.names import fold

DAY = 24 * 60
FIRST_DAY = 10**7 * DAY  # "Day 1", on which an undated world stands.
CALENDAR = 2 * FIRST_DAY  # The start of the year 1. So a world's first real date comes after all that was undated.
MOST_DAYS = 10**6
DAY_NAMES = tuple(names[-1] for names in parser.parserinfo.WEEKDAYS)
MONTH_NAMES = tuple(names[-1] for names in parser.parserinfo.MONTHS)

_HOURS = {"dawn": 6, "morning": 9, "noon": 12, "afternoon": 15, "evening": 19, "night": 22, "midnight": 24}
_UNITS = {"minute": 1, "hour": 60, "day": DAY, "night": DAY, "week": 7 * DAY, "fortnight": 14 * DAY}
_MONTHS = {"month": 1, "year": 12, "decade": 120}
_SMALL = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_NUMBERS = {word: number for number, word in enumerate(f"{_SMALL} eighteen nineteen".split(), 1)} | {"a": 1, "an": 1}
_NUMBERS |= {word: 10 * number for number, word in enumerate(_TENS.split(), 2)}
_NUMBER = "|".join(_NUMBERS)
_WEEKDAYS = tuple(map(str.lower, DAY_NAMES))
_AMOUNT = re.compile(rf"\b(\d+|(?:{_NUMBER})(?:[- ](?:{_NUMBER}))?) ?({'|'.join((*_UNITS, *_MONTHS))})s?\b")
_PART_OF_DAY = re.compile(rf"\b({'|'.join(_HOURS)})\b")
_CLOCK = re.compile(r"(?:\b|(?<=\dt))(\d{1,2}:\d\d(?::\d\d)? ?(?:[ap]m)?|\d{1,2} ?[ap]m)\b")
_FILLER = re.compile(r"\b(?:the|on|in|at|of|and|that|this|same)\b|,|(?<=\d)t\b")
_NEAR = {"": 0, "day": 0, "today": 0, "later": 0, "later day": 0, "next": 1, "next day": 1, "following": 1}
_NEAR |= {"following day": 1, "tomorrow": 1, "day after": 1, "after": 1}
_NEAR |= dict.fromkeys(("yesterday", "last", "before", "day before", "previous", "previous day"), -1)
_MONTH = "(?:{})".format("|".join(name.lower() for names in parser.parserinfo.MONTHS for name in names))
_DATELIKE = re.compile(
    rf"\b\d{{3,4}}\b|^day -?\d|\d:\d\d|\b(?:ago|earlier|yesterday)\b|\d\w* (?:of )?{_MONTH}\b|\b{_MONTH} \d"
)
_EXAMPLES = 'Try "2025-10-06", "6 October 2025 21:00", "Day 12", "next morning" or "three days later".'


class Span(NamedTuple):
    """From one minute up to another. A date with no time of day is all of that day, and a month all of the month."""

    start: int
    end: int
    date: str


def is_real(minute: int) -> bool:
    return minute >= CALENDAR


def looks_like_a_date(text: str) -> bool:
    """So that a misspelt label is reported as one."""
    return bool(_DATELIKE.search(fold(text)))


def span_of(text: str, now: int, insist: bool = False) -> Span:
    """What a date means, at a moment of the story."""
    said = fold(text).rstrip(".").replace("tonight", "night")
    try:
        said, of_day = _without_time_of_day(said)
        span = _days(" ".join(_FILLER.sub(" ", said).split()), now, insist)
        if of_day is not None:
            minute = _midnight(span.start) + of_day
            span = Span(minute, minute + 1, _worded(minute, timed=True))
    except (ValueError, OverflowError) as error:
        cause = str(error).partition(":")[0].rstrip(".")
        raise InputError(f'"{text}" is no date that can be ({cause}). {_EXAMPLES}') from error
    return span


def after_waiting(duration: str, now: int) -> Span:
    said = fold(duration).removeprefix("for ").rstrip(".")
    said = "until next morning" if said == "overnight" else said
    if said.startswith("until "):
        span = span_of(said.removeprefix("until "), now)
    elif _is_duration(_FILLER.sub(" ", said)):
        span = span_of(f"{said} later", now)
    else:
        raise InputError(f'"{duration}" is no length of time. Try "3 days", "2 hours" or "until next morning".')
    if span.end <= now:
        raise InputError(f"{span.date} has passed already, and time can't be waited backward.")
    return span


def day_number(minute: int) -> int | None:
    return None if is_real(minute) else (minute - FIRST_DAY) // DAY + 1


def _without_time_of_day(said: str) -> tuple[str, int | None]:
    part = None if _AMOUNT.search(said) and "night" in said else _PART_OF_DAY.search(said)
    rest = _PART_OF_DAY.sub(" ", said) if part else said
    if clock := _CLOCK.search(rest):
        time = parser.parse(clock[1])
        return _CLOCK.sub(" ", rest), time.hour * 60 + time.minute
    return rest, min(_HOURS[part[1]] * 60, DAY - 1) if part else None


def _days(said: str, now: int, insist: bool) -> Span:
    if said in _NEAR:
        return _day(now + _NEAR[said] * DAY)
    if found := re.fullmatch(rf"(next|last) ({'|'.join(('week', *_MONTHS))})", said):
        return _shifted(f"1 {found[2]}", now, 1 if found[1] == "next" else -1)
    if (found := re.fullmatch(r"(.+?) ?(later|after|earlier|before|ago)?", said)) and _is_duration(found[1]):
        return _shifted(found[1], now, 1 if found[2] in (None, "later", "after") else -1)
    if found := re.fullmatch(r"day (-?\d+)", said):
        if is_real(now):
            raise ValueError("this world goes by the real calendar")
        return _day(FIRST_DAY + (_within(int(found[1])) - 1) * DAY)
    if (found := re.fullmatch(r"(?:(next|last) )?(\w+)", said)) and found[2] in _WEEKDAYS:
        return _weekday(_WEEKDAYS.index(found[2]), found[1], now)
    return _in_calendar(said, now, insist)


def _is_duration(said: str) -> bool:
    return bool(_AMOUNT.search(said)) and not _AMOUNT.sub("", said).strip()


def _shifted(duration: str, now: int, sign: int) -> Span:
    minutes, months, exact = 0, 0, False
    for amount, unit in _AMOUNT.findall(duration):
        count = int(amount) if amount.isdecimal() else sum(_NUMBERS[word] for word in re.split("[- ]", amount))
        minutes += count * _UNITS.get(unit, 0)
        months += count * _MONTHS.get(unit, 0)
        exact = exact or unit in ("minute", "hour")
    if is_real(now):
        then = _minute(_datetime(now) + relativedelta(months=sign * months, minutes=sign * minutes))
    else:
        then = now + sign * (minutes + (months // 12 * 365 + months % 12 * 30) * DAY)
        _within((then - FIRST_DAY) // DAY)
    return Span(then, then + 1, _worded(then, timed=True)) if exact else _day(then)


def _weekday(weekday: int, which: str | None, now: int) -> Span:
    if not is_real(now):
        raise ValueError("a weekday needs the real calendar, and this world has no real date yet")
    ahead = (weekday - _datetime(now).weekday()) % 7
    days = {"next": ahead or 7, "last": ahead - 7}.get(which or "", ahead)
    return _day(now + days * DAY)


def _in_calendar(said: str, now: int, insist: bool) -> Span:
    """The parser fills what is left out from a default, so two different defaults show what was given."""
    if iso := re.fullmatch(r"(\d{3,4})(?:-(\d\d))?", said):
        return _longer(int(iso[1]), int(iso[2]) if iso[2] else None)
    numeric = re.search(r"(?<![\d-])(\d\d?)[/.-](\d\d?)(?!\d)", said)
    if numeric and numeric[1] != numeric[2] and max(int(numeric[1]), int(numeric[2])) <= 12:
        raise ValueError("the day and the month could be either way round")
    options: dict[str, Any] = {"ignoretz": True}
    one, other = (parser.parse(said, default=datetime(*day), **options) for day in ((2000, 1, 1), (2004, 3, 15)))
    has_year, has_month = one.year == other.year, one.month == other.month
    if not has_year and not is_real(now):
        raise ValueError("it has no year, and this world has no real date yet")
    year = one.year if has_year else _datetime(now).year
    if not has_year and has_month:  # The nearest, so that 2 January follows 25 December.
        year += round((_datetime(now).month - one.month) / 12)
    if one.day != other.day:
        if not has_year and not has_month:
            raise ValueError("it names no day")
        return _longer(year, one.month if has_month else None)
    day = datetime(year, one.month if has_month else _datetime(now).month, one.day)
    named = next((name for name in _WEEKDAYS if name in said), None)
    if named and named != _WEEKDAYS[day.weekday()] and not insist:
        really = DAY_NAMES[day.weekday()]
        raise ClashError(f"{day.date().isoformat()} is a {really}, and not a {named.title()}.", "insist")
    return _day(_minute(day))


def _longer(year: int, month: int | None) -> Span:
    first = datetime(year, month or 1, 1)
    days = calendar.monthrange(year, month)[1] if month else 366 if calendar.isleap(year) else 365
    return Span(_minute(first), _minute(first) + days * DAY, first.isoformat()[: 7 if month else 4])


def _day(minute: int) -> Span:
    return Span(_midnight(minute), _midnight(minute) + DAY, _worded(minute, timed=False))


def _within(days: int) -> int:
    if abs(days) > MOST_DAYS:
        raise ValueError(f"day numbers go up to {MOST_DAYS:,}")
    return days


def _worded(minute: int, timed: bool) -> str:
    day = _datetime(minute).date().isoformat() if is_real(minute) else f"Day {day_number(minute)}"
    return f"{day} {minute % DAY // 60:02}:{minute % 60:02}" if timed else day


def _midnight(minute: int) -> int:
    return minute - minute % DAY


def _datetime(minute: int) -> datetime:
    return datetime.min + timedelta(minutes=minute - CALENDAR)


def _minute(moment: datetime) -> int:
    return CALENDAR + (moment - datetime.min) // timedelta(minutes=1)
