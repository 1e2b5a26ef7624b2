"""A text and its reading, as every part of the gate needs them."""

from collections.abc import Sequence
from typing import TypeVar

from untold.engine.world.snapshot import Snapshot
from untold.engine.world.text.sentences import Sentence, sentences
from untold.schema.readings import Passage, Reading
from untold.schema.records import Ids, Situation
from untold.schema.settings import Rules

T = TypeVar("T")


class DroppedError(Exception):
    """A claim that the text or the world doesn't support."""


def slight(situation: Situation, rules: Rules) -> bool:
    """Whether it is a small detail that a model has made up."""
    return situation.invented and situation.importance < rules.worthwhile


def item(items: Sequence[T], number: int) -> T | None:
    """What a model's number points at, if anything."""
    return items[number - 1] if 1 <= number <= len(items) else None


def items(among: Sequence[T | None], numbers: Sequence[int]) -> tuple[T, ...]:
    """Each once, and without those that point at nothing."""
    return tuple(dict.fromkeys(found for number in numbers if (found := item(among, number))))


class Evidence:
    def __init__(self, passage: Passage, reading: Reading, snapshot: Snapshot) -> None:
        self.passage = passage
        self.reading = reading
        self.snapshot = snapshot
        self.lines = sentences(passage.text, passage.form)
        self.named = snapshot.names.people_in(passage.text)

    def line(self, number: int) -> Sentence | None:
        return item(self.lines, number)

    def person(self, number: int) -> str | None:
        return item(self.reading.people, number)

    def people(self, numbers: Sequence[int]) -> Ids:
        return items(self.reading.people, numbers)

    def living(self, number: int) -> str:
        person = self.person(number)
        if not person or not self.snapshot.entities[person].living:
            raise DroppedError("a claim about someone who is unlisted or dead")
        return person

    def situation(self, number: int) -> str | None:
        return item(self.reading.situations, number)

    def situations(self, numbers: Sequence[int]) -> Ids:
        return items(self.reading.situations, numbers)
