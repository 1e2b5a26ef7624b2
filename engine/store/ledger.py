"""A book's sentences and facts in Neo4j for the length of one check, to be found by their words and their topics."""

from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Literal, NamedTuple

from untold.engine.store.connection import Connection
from untold.engine.store.graph import Row
from untold.schema.continuity import Line

BATCH = 500

Subject = Literal["given", "sentence", "fact"]  # A sentence of what is given, one of the text, or a fact.


class Entry(NamedTuple):
    """A sentence, or a fact that was noted from one. Its words and topics hold only letters, digits and "_"."""

    line: Line
    words: Sequence[str]
    subject: Subject = "sentence"
    topics: Sequence[str] = ()
    fact: str = ""
    about: str = ""
    aspect: str = ""
    value: str = ""
    changed: bool = False


class Hit(NamedTuple):
    line: Line
    fact: str
    score: float = 0.0


class Reach(NamedTuple):
    """The units before `start`, and the settled ones from `end` on."""

    start: int
    end: int


class Ledger:
    """`world` is a hidden world with nothing else in it."""

    def __init__(self, connection: Connection, world: str) -> None:
        self._connection = connection
        self._world = world

    def add(self, entries: Iterable[Entry], settled: bool) -> None:
        waiting = iter(entries)
        while batch := list(islice(waiting, BATCH)):
            rows = list(map(_row, batch))
            self._connection.run("ledger/add", world=self._world, rows=rows, settled=settled)

    def search(
        self, entries: Sequence[Entry], reach: Reach, limit: int, among: Subject | None = None
    ) -> list[list[Hit]]:
        """For each entry, the likest ones."""
        scope = f"+world:{self._world}^0 +subject:{among}^0" if among else f"+world:{self._world}^0"
        searches = [
            f"{scope} +({' '.join([*_terms('words', entry.words), *_terms('topics', entry.topics)])})"
            for entry in entries
        ]
        rows = self._connection.run("ledger/search", searches=searches, limit=limit, **reach._asdict())
        return [[_hit(*hit) for hit in row["hits"]] for row in rows]

    def on_topics(self, topics: Iterable[str], reach: Reach) -> list[list[Hit]]:
        """For each topic, where it first came up, and then where it last did."""
        rows = self._connection.run("ledger/topics", world=self._world, topics=sorted(topics), **reach._asdict())
        return [[_hit(*hit) for hit in row["hits"]] for row in rows]

    def facts(self, aspects: Sequence[str] | None = None, units: Sequence[int] | None = None) -> list[Entry]:
        listed = None if units is None else list(units)
        rows = self._connection.run("ledger/facts", world=self._world, aspects=aspects, units=listed)
        return [Entry(Line(row.pop("unit"), row.pop("number")), row.pop("words").split(), **row) for row in rows]


def _row(entry: Entry) -> Row:
    return {**entry._asdict(), **entry.line._asdict(), "line": None, "words": " ".join(entry.words)}


def _terms(field: str, terms: Sequence[str]) -> list[str]:
    """Lucene takes only so many."""
    return [f"{field}:{term}" for term in terms[:200]]


def _hit(unit: int, number: int, fact: str, score: float = 0.0) -> Hit:
    return Hit(Line(unit, number), fact, score)
