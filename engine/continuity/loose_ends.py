"""What a book may have set up and forgotten."""

from collections import defaultdict
from collections.abc import Iterator

from untold.engine.continuity.book import Book
from untold.engine.continuity.suspects import Suspect
from untold.engine.store.ledger import Entry, Ledger
from untold.engine.world.text.words import words
from untold.schema.continuity import Line

PERSONAL = ("eyes", "hair", "looks", "age", "kin", "past", "life", "body", "secret", "death")
LEAST_UNITS = 3  # Someone who is noted in so many parts of a book matters to it.


def loose_ends(book: Book, ledger: Ledger) -> Iterator[Suspect]:
    """Whatever is set up or last seen in a book's last third may be for its sequel, or its unwritten chapters."""
    early = book.checked[: len(book.checked) * 2 // 3]
    for fact in ledger.facts(["promise"], early):
        yield Suspect(fact.line, fact.line, "plant", f"This is set up, and never comes back: {fact.fact}")
    people: dict[str, list[Entry]] = defaultdict(list)
    for fact in ledger.facts(PERSONAL, book.checked):
        people[fact.about].append(fact)
    for name, facts in people.items():
        matters = name[:1].isupper() and len({fact.line.unit for fact in facts}) >= LEAST_UNITS
        if not matters or facts[-1].line.unit not in early or any(fact.aspect == "death" for fact in facts):
            continue
        if (line := _last_named(book, name)) and line.unit in early:
            yield Suspect(line, line, "person", f"{name} is last heard of here.")


def _last_named(book: Book, name: str) -> Line | None:
    """By any part of the name, in a sentence or in the cue that it is spoken under."""
    parts = set(words(name))
    naming = (unit for unit in reversed(book.checked) if not parts.isdisjoint(words(book.units[unit].text)))
    lines = (line for unit in naming for line in reversed(list(book.lines([unit]))))
    return next((line for line in lines if not parts.isdisjoint(words(book.sentence(line).cued))), None)
