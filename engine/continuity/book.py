"""All that one check may cite, as units of numbered sentences: first what is given, and then the text itself."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Literal

from untold.engine.world.text.sentences import Sentence, sentences
from untold.engine.world.text.words import tokens, words
from untold.schema.continuity import Jotting, Line
from untold.schema.records import Form, Ids


def digest(text: str) -> str:
    """The same for the same words, however they are spaced or punctuated."""
    return hashlib.sha256(" ".join(words(text)).encode()).hexdigest()[:16]


@dataclass(frozen=True)
class Unit:
    """An entry of the bible, a scene that the world already has, or a part of the text that is being checked."""

    text: str
    role: Literal["bible", "told", "checked"]
    heading: str = ""
    form: Form = "prose"
    continues: bool = False  # Its scene began in the unit before.
    jottings: tuple[Jotting, ...] = ()  # What the world holds of it as data.
    people: Ids = ()
    facts: Ids = ()

    @cached_property
    def id(self) -> str:
        return digest(self.text)

    @cached_property
    def size(self) -> int:
        return tokens(self.text)

    @property
    def sentences(self) -> list[Sentence]:
        if self.role == "bible":
            return [Sentence(1, 0, 0, self.text, "", self.text)]
        return _sentences(self.text, self.form)


_sentences = lru_cache(maxsize=16)(sentences)


class Book:
    def __init__(self, given: Iterable[Unit], checked: Iterable[Unit]) -> None:
        self.units = list(given)
        self.start = len(self.units)
        self.units += checked

    @property
    def checked(self) -> range:
        return range(self.start, len(self.units))

    def size(self, units: Iterable[int]) -> int:
        return sum(self.units[unit].size for unit in units)

    def sentence(self, line: Line) -> Sentence:
        return self.units[line.unit].sentences[line.number - 1]

    def lines(self, units: Iterable[int]) -> Iterator[Line]:
        for unit in units:
            yield from (Line(unit, sentence.number) for sentence in self.units[unit].sentences)

    def around(self, line: Line, before: int, after: int) -> list[Line]:
        last = min(line.number + after, len(self.units[line.unit].sentences))
        return [Line(line.unit, number) for number in range(max(line.number - before, 1), last + 1)]

    def sections(self, units: Iterable[int], most: int) -> list[Sequence[int]]:
        """Runs of neighbours, each small enough to be asked about at once."""
        sections: list[list[int]] = []
        for unit in units:
            last = sections[-1] if sections else []
            # What is given goes together in any order, and never with the text.
            follows = unit < self.start or (unit > self.start and last[-1:] == [unit - 1])
            if last and follows and self.size([*last, unit]) <= most:
                last.append(unit)
            else:
                sections.append([unit])
        return list(sections)
