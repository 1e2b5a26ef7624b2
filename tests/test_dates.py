"""Dates and durations, as people give them."""

import pytest

from untold import ClashError, InputError
from untold.engine.world.time.dates import FIRST_DAY, after_waiting, looks_like_a_date, span_of

MONDAY = span_of("2025-10-06 10:00", FIRST_DAY).start


@pytest.mark.parametrize(
    ("said", "date"),
    [
        ("2025-10-07", "2025-10-07"),
        ("2025-10-07T21:30", "2025-10-07 21:30"),
        ("Monday the 6th of October, 2025", "2025-10-06"),
        ("October 9, 2025 at 9 pm", "2025-10-09 21:00"),
        ("25/12/2025", "2025-12-25"),
        ("3 May", "2025-05-03"),
        ("2 January", "2026-01-02"),
        ("August 2001", "2001-08"),
        ("1066", "1066"),
        ("14 October 1066", "1066-10-14"),
        ("0878-05-06", "0878-05-06"),
        ("Wednesday", "2025-10-08"),
        ("last Monday", "2025-09-29"),
        ("Friday night", "2025-10-10 22:00"),
        ("The next morning", "2025-10-07 09:00"),
        ("that evening", "2025-10-06 19:00"),
        ("tonight", "2025-10-06 22:00"),
        ("Three days later", "2025-10-09"),
        ("two nights later", "2025-10-08"),
        ("a fortnight later", "2025-10-20"),
        ("2 hours later", "2025-10-06 12:00"),
        ("twenty-four years earlier", "2001-10-06"),
        ("5 months later", "2026-03-06"),
        ("next week", "2025-10-13"),
    ],
)
def test_a_date_in_the_real_calendar(said, date):
    assert span_of(said, MONDAY).date == date


@pytest.mark.parametrize(
    ("said", "date"),
    [
        ("Day 12", "Day 12"),
        ("day 3, evening", "Day 3 19:00"),
        ("next morning", "Day 2 09:00"),
        ("a year ago", "Day -364"),
    ],
)
def test_an_undated_world_stands_on_day_one(said, date):
    assert span_of(said, FIRST_DAY).date == date


@pytest.mark.parametrize(
    ("said", "now", "cause"),
    [
        ("30 February 2025", MONDAY, "out of range"),
        ("2025-13", MONDAY, "month"),
        ("03/04/2025", MONDAY, "either way round"),
        ("Day 4", MONDAY, "real calendar"),
        ("Friday", FIRST_DAY, "no real date yet"),
        ("3 May", FIRST_DAY, "no year"),
        ("25:00", MONDAY, "hour"),
        ("99999 years later", MONDAY, "year"),
        ("Day 99999999999", FIRST_DAY, "go up to"),
        ("Michaelmas", MONDAY, "no date"),
    ],
)
def test_a_date_that_cannot_be_names_its_cause(said, now, cause):
    with pytest.raises(InputError, match=cause):
        span_of(said, now)


def test_a_wrong_weekday_is_a_clash_that_the_author_can_overrule():
    with pytest.raises(ClashError, match="is a Tuesday, and not a Monday"):
        span_of("Monday 7 October 2025", MONDAY)
    assert span_of("Monday 7 October 2025", MONDAY, insist=True).date == "2025-10-07"


def test_waiting():
    waits = ("3 days", "1 day and 2 hours", "a week", "until Friday")
    assert [after_waiting(wait, MONDAY).date for wait in waits] == [
        "2025-10-09",
        "2025-10-07 12:00",
        "2025-10-13",
        "2025-10-10",
    ]
    for wait in ("a while", "-3 days", "1.5 days", "until 2020"):
        with pytest.raises(InputError):
            after_waiting(wait, MONDAY)


def test_a_misspelt_label_is_not_taken_for_a_date():
    assert not any(map(looks_like_a_date, ("Sesion 2", "The church", "Chapter 12", "Market 2")))
