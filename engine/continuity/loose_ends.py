"""What a book may have set up and forgotten."""

from collections import defaultdict
from collections.abc import Iterator

from untold.engine.continuity.book import Book
from untold.engine.continuity.suspects import Suspect
from untold.engine.store.ledger import Entry, Ledger
from untold.engine.world.text.words import has_phrase, words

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
        parts = words(name)
        seen = (unit for unit in reversed(book.checked) if not set(parts).isdisjoint(words(book.units[unit].text)))
        if (last := next(seen, -1)) in early:
            lines = book.lines([last])
            line = max(line for line in lines if any(has_phrase(book.sentence(line).text, part) for part in parts))
            yield Suspect(line, line, "person", f"{name} is last heard of here.")
