"""Reads in the place of a model too weak to. Code finds who says what, and an entailment model what it amounts to.

It finds no new facts, and misses much, so its silence never counts as a clean bill.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import groupby

from untold.engine.reading.weak.plain import dead_acting
from untold.engine.reading.weak.speech import as_reported
from untold.engine.world.snapshot import Snapshot
from untold.engine.world.text.speakers import LEARNING, REPORTING, UNSURE, Speakers, Turn
from untold.engine.world.text.words import content, coverage
from untold.schema.proposals import AuthoredClaim, AuthoredFault, ProposedStudy
from untold.schema.readings import Passage, Reading

# For each pair of a text and a statement: the chances that the text entails it, and that it contradicts it.
Entailment = Callable[[list[tuple[str, str]]], list[tuple[float, float]]]

SURE, SURE_AGAINST = 0.7, 0.98


@dataclass(frozen=True)
class _Excerpt:
    """A sentence or a speech, reworded to stand alone."""

    text: str
    turns: list[Turn]
    speaker: str = ""  # Empty for narration.
    assumed: bool = False  # The text doesn't show that they are the one who speaks.


def stand_in(passage: Passage, snapshot: Snapshot, entailment: Entailment) -> Reading:
    return _StandIn(passage, snapshot).reading(entailment)


class _StandIn:
    def __init__(self, passage: Passage, snapshot: Snapshot) -> None:
        self._passage = passage
        self._snapshot = snapshot
        self._speakers = Speakers(passage.text, snapshot, (*passage.present, *passage.spoken_of), passage.form)
        self._turns = list(self._speakers.turns(passage.present))
        self._people = self._speakers.people
        self._names = self._speakers.all_names + [place.name for place in snapshot.of_kind("location")]

    def reading(self, entailment: Entailment) -> Reading:
        statements = {
            id: self._speakers.in_full(self._snapshot.situations[id].statement) for id in self._passage.situations
        }
        pairs = [
            (excerpt, id)
            for excerpt in self._excerpts()
            for id in statements
            if self._worth_asking(excerpt, id, statements[id])
        ]
        events: dict[tuple[str, str], AuthoredClaim] = {}
        faults = list(self._dead())
        scores = entailment([(excerpt.text, statements[id]) for excerpt, id in pairs])
        for (excerpt, id), (follows, clashes) in zip(pairs, scores, strict=True):
            number = self._passage.situations.index(id) + 1
            turn = max(excerpt.turns, key=lambda part: coverage(statements[id], part.line.text, self._names))
            shared = self._own_words(statements[id]) & content(excerpt.text)
            if follows >= SURE and (claim := self._claim(excerpt, turn, id, number)):
                events.setdefault((id, f"{claim.how} {claim.by}"), claim)
            elif clashes >= SURE_AGAINST and not excerpt.speaker and shared and self._same_matter(excerpt, id):
                faults.append(AuthoredFault(kind="contradiction", about=number, sentence=turn.line.number))
        conveyed = {claim.sentence for claim in events.values()}
        faults = [fault for fault in faults if fault.sentence not in conveyed]
        proposal = ProposedStudy(first="", second="", events=tuple(events.values()), faults=tuple(faults))
        return Reading(proposal, self._people, self._passage.situations, judged=False)

    def _excerpts(self) -> Iterator[_Excerpt]:
        for _, group in groupby(self._turns, key=lambda turn: turn.line.paragraph):
            paragraph = list(group)
            speech = [turn for turn in paragraph if turn.line.spoken and not UNSURE.search(turn.line.spoken)]
            for run in [[turn] for turn in speech] + [speech] * (len(speech) > 1):
                said = re.sub('["“”]', "", " ".join(turn.line.spoken for turn in run))
                for speaker in filter(None, [run[0].speaker]) if run[0].speaker else self._passage.present:
                    others = [self._snapshot.name(id) for id in self._passage.present if id != speaker]
                    text = as_reported(said, self._snapshot.name(speaker), others[0] if len(others) == 1 else "")
                    yield _Excerpt(self._speakers.in_full(text), run, speaker, assumed=not run[0].speaker)
            narration = [turn for turn in paragraph if not turn.line.spoken and not UNSURE.search(turn.line.text)]
            for run in [[turn] for turn in narration] + [narration] * (len(narration) > 1):
                yield _Excerpt(" ".join(map(self._narrated, run)), run)

    def _narrated(self, turn: Turn) -> str:
        text = self._speakers.in_full(turn.line.text)
        if not turn.subject or not (pronoun := re.search(r"\b(?:he|she)\b", text, re.I)):
            return text
        return re.sub(rf"\b{pronoun[0]}\b", self._snapshot.name(turn.subject).replace("\\", ""), text, flags=re.I)

    def _worth_asking(self, excerpt: _Excerpt, id: str, statement: str) -> bool:
        """Where the speaker is in doubt, it is taken to be someone who could know."""
        if excerpt.assumed and not self._snapshot.stance(excerpt.speaker, id) and self._snapshot.situations[id].true:
            return False
        return bool(content(statement) & content(excerpt.text))

    def _own_words(self, statement: str) -> frozenset[str]:
        return content(statement) - content(*self._names)

    def _same_matter(self, excerpt: _Excerpt, id: str) -> bool:
        """The model calls any two unlike things a contradiction."""
        things = [
            entity
            for entity in self._snapshot.situations[id].involves
            if self._snapshot.entities[entity].kind != "location"
        ]
        return len(excerpt.turns) == 1 and not set(things).isdisjoint(self._snapshot.names.named(excerpt.text))

    def _claim(self, excerpt: _Excerpt, turn: Turn, id: str, number: int) -> AuthoredClaim | None:
        by = excerpt.speaker or turn.subject
        if not by or not self._snapshot.entities[by].living:
            return None
        if excerpt.speaker or REPORTING.search(excerpt.text):
            to = [self._people.index(listener) + 1 for listener in self._listeners(by, turn)]
            return AuthoredClaim(
                statement=number,
                sentence=turn.line.number,
                how="told" if to else "used",
                by=self._people.index(by) + 1,
                to=tuple(to),
            )
        around = " ".join(
            other.line.narrated for other in self._turns if 0 <= turn.line.paragraph - other.line.paragraph <= 1
        )
        alone = len(self._passage.present) == 1
        if LEARNING.search(around) and (alone or LEARNING.search(turn.line.text)):
            return AuthoredClaim(
                statement=number, sentence=turn.line.number, how="found", to=(self._people.index(by) + 1,)
            )
        own = by in self._snapshot.names.people_in(turn.line.narrated) or re.search(
            r"\b(?:he|she)\b", turn.line.text, re.I
        )
        return (
            AuthoredClaim(statement=number, sentence=turn.line.number, how="used", by=self._people.index(by) + 1)
            if own and len(excerpt.turns) == 1
            else None
        )

    def _listeners(self, speaker: str, turn: Turn) -> list[str]:
        """The other of two; of more, those who are still seen to be there afterwards."""
        others = [id for id in self._passage.present if id != speaker]
        later = self._turns[turn.line.number - 1 :]
        seen = {id for turn in later for id in (turn.speaker, turn.subject)}
        return others if len(others) == 1 else [id for id in others if id in seen]

    def _dead(self) -> Iterator[AuthoredFault]:
        for id, line in dead_acting(self._speakers, self._speakers.lines, self._snapshot):
            yield AuthoredFault(kind="dead", about=self._people.index(id) + 1, sentence=line.number)
