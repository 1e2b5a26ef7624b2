"""Asks a model what happened, and tests it while it answers."""

import random
from dataclasses import dataclass
from datetime import date
from importlib.resources import files
from typing import ClassVar

from untold.engine.llm.asking import Asker
from untold.engine.llm.memory import Memory
from untold.engine.llm.model import Inputs
from untold.engine.reading.gate.citations import Doubt
from untold.engine.reading.weak.reader import WeakReader
from untold.engine.world.snapshot import Snapshot
from untold.engine.world.text.sentences import Sentence, sentences
from untold.engine.world.text.words import coverage
from untold.schema.errors import ReplyError
from untold.schema.progress import Listener, Notice
from untold.schema.proposals import (
    ProposedConfirmation,
    ProposedReading,
    ProposedSetup,
    ProposedStudy,
    ReadingWithScreening,
)
from untold.schema.readings import Passage, Reading
from untold.schema.records import Frozen, Ids
from untold.schema.screening import ScreeningQuestion

NEITHER = "Neither."
GIVE_UP_AT = 2
CLEARED_AT = 3  # The standing at which a reader's earlier bad runs are forgotten.

_DECOYS = files(__package__).joinpath("decoys.txt").read_text(encoding="utf-8").splitlines()


class Person(Frozen):
    name: str
    also: Ids = ()
    dead: bool = False
    narrates: bool = False
    in_party: bool = False
    description: str = ""

    def __str__(self) -> str:
        also = f" (also {', '.join(self.also)})" if self.also else ""
        state = [
            word
            for word, applies in (
                (", dead", self.dead),
                (", who narrates", self.narrates),
                (', one of "the party"', self.in_party),
            )
            if applies
        ]
        return "".join([self.name, also, *state, f". {self.description}" if self.description else ""])


class CastInputs(Inputs):
    template: ClassVar[str] = "cast"
    people: tuple[Person, ...]
    places: Ids
    party: Ids = ()
    before: Ids
    place: str | None
    lead_in: str
    text: str
    first: bool


class ReadingInputs(Inputs):
    template: ClassVar[str] = "reading"
    people: tuple[Person, ...]
    things: Ids = ()
    statements: Ids
    sentences: tuple[Sentence, ...]
    first: Ids  # The options of two forced choices.
    second: Ids
    condition: str
    outcome: str = ""
    topic: str | None
    lead_in: str
    screening: ScreeningQuestion | None


class StudyInputs(ReadingInputs):
    template: ClassVar[str] = "study"


class ConfirmationInputs(Inputs):
    template: ClassVar[str] = "confirmation"
    doubts: tuple[Doubt, ...]


@dataclass(frozen=True)
class _Test:
    """Two forced choices, and a decoy among the statements."""

    choices: list[list[str]]
    answers: list[str]
    decoy: int
    sentences: int

    def misses(self, proposal: ProposedReading) -> int:
        given = [answer.strip("() ")[:1].upper() for answer in (proposal.first, proposal.second)]
        wrong = [answer != right for answer, right in zip(given, self.answers, strict=True)]
        wrong.append(any(claim.statement == self.decoy for claim in proposal.events))
        wrong.append(
            bool(proposal.events) and not any(1 <= claim.sentence <= self.sentences for claim in proposal.events)
        )
        return wrong.count(True)


class Reader:
    """Weak models say yes to everything. So each reading holds two shuffled forced choices and a decoy statement.

    A reader can pass by luck, so it must also have passed more often than it has failed. One that keeps failing is
    not asked for a whole reading again, and `weak` reads in its place.

    A small model takes minutes to fail, and has its lucky pass in some run. So with a memory, each of today's runs in
    which it misread counts against it from the start. A reply that was cut off or garbled is no misreading.
    """

    def __init__(
        self, asker: Asker, listen: Listener, weak: WeakReader, hopeless: bool = False, memory: Memory | None = None
    ) -> None:
        self.asker = asker
        self.weak = weak
        self._listen = listen
        self._memory = memory
        self._record = ("bad runs", self.name, date.today().isoformat())
        self._bad_runs = int(memory.recall(self._record) or 0) if memory else 0
        self._standing = -self._bad_runs
        if hopeless:
            self._standing = -GIVE_UP_AT
            listen(Notice(f"{self.name} is too weak to read. Much of what happens in a text may be missed."))
        elif self.given_up:
            listen(
                Notice(f"{self.name} misread in two runs today, so it is asked only small questions until tomorrow.")
            )

    @property
    def name(self) -> str:
        return self.asker.model.name

    @property
    def given_up(self) -> bool:
        return self._standing <= -GIVE_UP_AT

    @property
    def proven(self) -> bool:
        """Whether it would still be trusted after one bad reply."""
        return self._standing > 0

    def say_weak(self) -> None:
        """A reader that has been given up has said so already."""
        if not self.given_up:
            self._listen(Notice("The reader is asked only small questions here, so much may be missed."))

    def give_up(self, why: str) -> None:
        """For a reader that has misread."""
        self._standing = -GIVE_UP_AT
        self._note_bad_runs(self._bad_runs + 1)
        self._listen(Notice(f"{self.name} {why}. Much of what happens in a text may be missed."))

    def setup(
        self, passage: Passage, snapshot: Snapshot, place: str | None, first: bool, seed: int
    ) -> ProposedSetup | None:
        """Who is in a writer's text, where and when. So far, `present` is those of the part that it continues."""
        if self.given_up:
            return None
        places = [found.name for found in snapshot.of_kind("location") if coverage(found.name, passage.text) >= 0.5]
        people = [
            _person(snapshot, id).model_copy(update={"description": snapshot.entities[id].description[:100]})
            for id in passage.spoken_of
        ]
        inputs = CastInputs(
            people=tuple(people),
            places=tuple(sorted(places)[:12]),
            party=tuple(map(snapshot.name, passage.party)),
            before=tuple(map(snapshot.name, passage.present)),
            place=snapshot.name(place) if place else None,
            lead_in=passage.lead_in,
            text=passage.text,
            first=first,
        )
        try:
            return self.asker.proposal(inputs, ProposedSetup, 1100, 0.0, seed)
        except ReplyError as error:
            self._failed(f"gave no usable list of people: {error}")
            return None

    def read(self, passage: Passage, snapshot: Snapshot, seed: int) -> Reading | None:
        lines = sentences(passage.text, passage.form)
        if self.given_up or not lines:
            return None
        chance = random.Random(seed)
        people = snapshot.names.people_in(passage.text, (*passage.present, *passage.spoken_of))
        decoys = sorted(chance.sample(_DECOYS, len(_DECOYS)), key=lambda decoy: coverage(decoy, passage.text) > 0)
        decoys = [decoy.format(snapshot.name(people[0]) if people else "Someone") for decoy in decoys]
        situations = chance.sample([*passage.situations, None], len(passage.situations) + 1)
        test = _test(chance, lines, decoys[1:], situations.index(None) + 1)
        inputs = (StudyInputs if passage.authored else ReadingInputs)(
            people=tuple(_person(snapshot, id, id == passage.narrator, id in passage.party) for id in people),
            things=tuple(
                sorted(thing.name for thing in snapshot.of_kind("object") if coverage(thing.name, passage.text) >= 0.5)
            )[:12],
            statements=tuple(snapshot.situations[id].statement if id else decoys[0] for id in situations),
            sentences=tuple(lines),
            first=tuple(test.choices[0]),
            second=tuple(test.choices[1]),
            condition=passage.condition,
            outcome=passage.outcome,
            topic=passage.topic,
            lead_in=passage.lead_in,
            screening=None if passage.authored else passage.screening,
        )
        shape = ProposedStudy if passage.authored else ReadingWithScreening if passage.screening else ProposedReading
        size = (2600 if passage.authored else 950) + 5 * len(lines)
        try:
            proposal = self.asker.proposal(inputs, shape, size, 0.0, seed, lambda found: not test.misses(found))
        except ReplyError as error:
            self._failed(f"gave no usable reading: {error}")
            return None
        if misses := test.misses(proposal):
            self._failed("fell for a decoy", misses)
            if self.given_up:
                self._note_bad_runs(self._bad_runs + 1)
            return None
        self._standing += 1
        if self._bad_runs and self._standing == CLEARED_AT:
            self._note_bad_runs(0)
        if self._standing <= 0:
            self._listen(Notice("The reader has been unreliable, so this reading isn't trusted."))
            return None
        return Reading(proposal, people, tuple(situations))

    def confirm(self, doubts: list[Doubt], seed: int) -> frozenset[tuple[int, str]]:
        """Which of these sentences bear on their claims after all, each as its number and the claim."""
        if not doubts:
            return frozenset()
        try:
            shown = self.asker.proposal(
                ConfirmationInputs(doubts=tuple(doubts)), ProposedConfirmation, 150, 0.0, seed
            ).shown
        except ReplyError as error:
            self._listen(Notice(f"The reader couldn't confirm its citations: {error}."))
            return frozenset()
        return frozenset((doubt.number, doubt.claim) for item, doubt in enumerate(doubts, 1) if item in shown)

    def _note_bad_runs(self, count: int) -> None:
        if self._memory:
            self._memory.keep(self._record, str(count))

    def _failed(self, how: str, misses: int = 1) -> None:
        self._standing -= misses
        then = " It is asked only small questions for the rest of this run, so much may be missed."
        self._listen(Notice(f"The reader {how}.{then if self.given_up else ''}"))


def _person(snapshot: Snapshot, id: str, narrates: bool = False, in_party: bool = False) -> Person:
    name, *others = snapshot.names.of(id)
    also = tuple(other for other in others if other not in name)
    return Person(name=name, also=also, dead=not snapshot.entities[id].living, narrates=narrates, in_party=in_party)


def _test(chance: random.Random, lines: list[Sentence], decoys: list[str], decoy: int) -> _Test:
    longest = sorted(lines, key=lambda line: -len(line.text))[:5]
    excerpt = " ".join(chance.choice(longest).text.split()[:10])
    questions = chance.sample([[NEITHER, decoys[0], decoys[1]], [excerpt, decoys[2], NEITHER]], 2)
    choices = [chance.sample(options, len(options)) for options in questions]
    answers = ["ABC"[shown.index(options[0])] for shown, options in zip(choices, questions, strict=True)]
    return _Test(choices, answers, decoy, len(lines))
