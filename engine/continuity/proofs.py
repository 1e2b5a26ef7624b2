"""What code can show from a book's facts, however far apart they are. A model still has to confirm each."""

import re
from bisect import bisect
from collections.abc import Iterator, Sequence

from untold.engine.continuity.book import Book
from untold.engine.continuity.suspects import Suspect
from untold.engine.continuity.weekdays import wrong_weekdays
from untold.engine.reading.weak.plain import first_act
from untold.engine.store.ledger import Entry, Ledger
from untold.engine.world.snapshot import Snapshot
from untold.engine.world.text.speakers import Speakers
from untold.engine.world.text.words import alike
from untold.schema.continuity import Line
from untold.schema.names import fold
from untold.schema.records import Entity

HAUNTINGS = 3  # Whoever acts more often than this after their death is a ghost, or in a flashback.


def proofs(book: Book, ledger: Ledger) -> Iterator[Suspect]:
    yield from wrong_weekdays(book)
    found = (*_changed_unseen(ledger), *_wrong_ages(ledger), *_dead_acting(book, ledger))
    yield from (suspect for suspect in found if suspect.line.unit >= book.start)


def _with_the_last(facts: Sequence[Entry]) -> Iterator[tuple[Entry, Entry]]:
    """Each fact that has a value, after the one before it about the same person or thing."""
    latest: dict[str, Entry] = {}
    for fact in (fact for fact in facts if fact.value):
        before = [entry for about, entry in latest.items() if alike(about, fact.about)]
        if before:
            yield max(before), fact
        latest[fact.about] = fact


def _changed_unseen(ledger: Ledger) -> Iterator[Suspect]:
    for was, now in _with_the_last(ledger.facts(["eyes"])):
        if not now.changed and not alike(was.value, now.value):
            yield Suspect(
                now.line, was.line, "detail", f"{now.about}'s eyes are {now.value} here, but were {was.value}."
            )
    for was, now in _with_the_last(ledger.facts(["holder"])):
        if not now.changed and not alike(was.value, now.value):
            why = f"{now.value} has the {now.about.removeprefix('The ')} here, but it was last with {was.value}."
            yield Suspect(now.line, was.line, "object", why)


def _number(value: str) -> int | None:
    return int(found[0]) if (found := re.fullmatch(r"\d{1,4}", value)) else None


def _wrong_ages(ledger: Ledger) -> Iterator[Suspect]:
    """Where the year is known, each age implies a year of birth. Where it isn't, nobody may grow younger."""
    years = [(fact.line, year) for fact in ledger.facts(["date"]) if (year := _number(fact.value))]

    def born(fact: Entry) -> int | None:
        if fact.aspect == "born":
            return int(fact.value)
        known = bisect(years, (Line(fact.line.unit + 1, 0), 0))
        is_near = known and fact.line.unit - years[known - 1][0].unit <= 1
        return years[known - 1][1] - int(fact.value) if is_near else None

    for was, now in _with_the_last([fact for fact in ledger.facts(["age", "born"]) if _number(fact.value)]):
        first, second = born(was), born(now)
        if first and second:
            if abs(first - second) > 1:
                why = f"By this {now.about} was born about {second}, but by the other passage about {first}."
                yield Suspect(now.line, was.line, "detail", why)
        elif was.aspect == now.aspect and int(now.value) < int(was.value):
            yield Suspect(now.line, was.line, "detail", f"{now.about} is {now.value} here, but was {was.value} before.")


def _dead_acting(book: Book, ledger: Ledger) -> Iterator[Suspect]:
    deaths = {fold(fact.about): fact for fact in reversed(ledger.facts(["death"])) if fact.about[:1].isupper()}
    snapshot = Snapshot(Entity(id=id, kind="character", name=fact.about, status="dead") for id, fact in deaths.items())
    counts = dict.fromkeys(deaths, 0)
    for index in book.checked if deaths else ():
        unit = book.units[index]
        speakers = Speakers(unit.text, snapshot, (), unit.form)
        for id in speakers.people:
            death = deaths[id]
            later = [sentence for sentence in speakers.lines if Line(index, sentence.number) > death.line]
            sentence = first_act(speakers, id, later, snapshot)
            if sentence and counts[id] < HAUNTINGS:
                counts[id] += 1
                why = f"{death.about} acts, but is dead by then."
                yield Suspect(Line(index, sentence.number), death.line, "dead", why)
