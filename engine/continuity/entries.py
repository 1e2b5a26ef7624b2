"""What a book's sentences and facts are found by."""

from collections.abc import Iterable, Iterator

from untold.engine.continuity.book import Book
from untold.engine.store.ledger import Entry
from untold.engine.world.names import Names
from untold.engine.world.text.words import content, one_line
from untold.schema.continuity import Jotting, Line
from untold.schema.names import fold


def sentence_entries(book: Book, units: Iterable[int]) -> Iterator[Entry]:
    """One with a single word to go by, such as "He nodded.", would match everywhere."""
    for line in book.lines(units):
        if len(stems := content(book.sentence(line).text)) > 1:
            yield Entry(line, sorted(stems), "given" if line.unit < book.start else "sentence")


def fact_entries(unit: int, jottings: Iterable[Jotting], names: Names) -> Iterator[Entry]:
    """Whatever the world knows goes by its own name, so that "Davy" and "Mr Harrow" are one topic."""

    def known_as(name: str) -> str:
        entity = names.find(name)
        return entity.name if entity else one_line(name, 60)

    for jotting in jottings:
        line, aspect = Line(unit, jotting.sentence), "".join(filter(str.isalpha, fold(jotting.aspect)))[:20]
        about, fact = known_as(jotting.about), one_line(jotting.fact, 200)
        if stems := content(about, fact):
            value = known_as(jotting.value) if aspect == "holder" else one_line(jotting.value, 60)
            topics = topics_of("now" if aspect == "date" else about, aspect)
            yield Entry(line, sorted(stems), "fact", topics, fact or about, about, aspect, value, jotting.changed)


def topics_of(about: str, aspect: str) -> list[str]:
    """One for each word, since one chapter says "Rusk" and another "Captain Rusk"."""
    return [f"{_KIN.get(aspect, aspect)}_{stem}" for stem in sorted(content(about)) or [""]]


# Aspects that can contradict each other share a topic.
_KIN = {"born": "age", "holder": "thing", "death": "body"}
