"""Asks a model what happened, and tests it while it answers."""

import random
from importlib.resources import files

from untold.engine.llm.asking import Asker
from untold.engine.world.snapshot import Snapshot
from untold.engine.world.text.people import people_in
from untold.engine.world.text.sentences import Sentence, sentences
from untold.engine.world.text.words import coverage
from untold.schema.errors import ReplyError
from untold.schema.progress import Listener, Notice
from untold.schema.proposals import ProposedReading, ProposedSetup, ProposedStudy
from untold.schema.readings import Passage, Reading

NONE = "Neither."
GIVE_UP_AT = 2
_UNJUDGED = "Only what is plainly in the text counts {}, and whatever takes judgement goes unjudged."

_DECOYS = files(__package__).joinpath("decoys.txt").read_text(encoding="utf-8").splitlines()


class Reader:
    """Weak models say yes to everything. So each reading holds two shuffled forced choices and a decoy statement.

    A reader can pass by luck, so it must also have passed more often than it has failed. One that keeps failing is
    not asked again.
    """

    def __init__(self, asker: Asker, listen: Listener, hopeless: bool = False) -> None:
        self._asker = asker
        self._listen = listen
        self._standing = 0
        if hopeless:
            self.give_up("is too weak to read")

    @property
    def name(self) -> str:
        return self._asker.model.name

    @property
    def given_up(self) -> bool:
        return self._standing <= -GIVE_UP_AT

    def give_up(self, why: str) -> None:
        self._standing = -GIVE_UP_AT
        self._listen(Notice(f"{self.name} {why}. {_UNJUDGED.format('for this run')}"))

    def setup(self, passage: Passage, snapshot: Snapshot, place: str, first: bool, seed: int) -> ProposedSetup | None:
        """Who is in a writer's text, where and when. So far, `present` is those of the part that it continues."""
        if self.given_up:
            return None
        places = [each.name for each in snapshot.of_kind("location") if coverage(each.name, passage.text) >= 0.5]
        inputs = {
            "people": [
                f"{_introduced(snapshot, id)}. {snapshot.entities[id].description[:100]}".strip()
                for id in passage.spoken_of
            ],
            "places": sorted(places)[:12],
            "before": list(map(snapshot.name, passage.present)),
            "place": snapshot.name(place) if place else "",
            "lead_in": passage.lead_in,
        }
        try:
            return self._asker.proposal("cast", ProposedSetup, 900, 0.0, seed, text=passage.text, first=first, **inputs)
        except ReplyError as error:
            self._failed(f"gave no usable list of people: {error}")
            return None

    def read(self, passage: Passage, snapshot: Snapshot, seed: int) -> Reading:
        if self.given_up:
            return Reading(None)
        chance = random.Random(seed)
        lines = sentences(passage.text)
        people = people_in(passage.text, (*passage.present, *passage.spoken_of), snapshot)
        someone = snapshot.name(people[0]) if people else "Someone"
        decoys = sorted(chance.sample(_DECOYS, len(_DECOYS)), key=lambda each: coverage(each, passage.text) > 0)
        decoys = [decoy.format(someone) for decoy in decoys]
        situations = _shuffled(chance, [*passage.situations, ""])
        real = _excerpt(chance, lines)
        questions = chance.sample([[NONE, decoys[1], decoys[2]], [real, decoys[3], NONE]], 2)
        choices = [_shuffled(chance, options) for options in questions]
        try:
            proposal = self._asker.proposal(
                "study" if passage.authored else "reading",
                ProposedStudy if passage.authored else ProposedReading,
                (1800 if passage.authored else 500) + len(lines) * 5,
                0.0,
                seed,
                people=[
                    _introduced(snapshot, id) + (", who narrates" if id == passage.narrator else "") for id in people
                ],
                statements=[snapshot.situations[id].statement if id else decoys[0] for id in situations],
                sentences=lines,
                first=choices[0],
                second=choices[1],
                condition=passage.condition,
                topic=passage.topic,
                lead_in=passage.lead_in,
            )
        except ReplyError as error:
            return self._failed(f"gave no usable reading: {error}")
        answers = [answer.strip("() ")[:1].upper() for answer in (proposal.first, proposal.second)]
        right = ["ABC"[shown.index(options[0])] for shown, options in zip(choices, questions, strict=True)]
        misses = sum(answer != each for answer, each in zip(answers, right, strict=True))
        misses += any(claim.statement == situations.index("") + 1 for claim in proposal.events)
        misses += bool(proposal.events) and not any(1 <= claim.sentence <= len(lines) for claim in proposal.events)
        if misses:
            return self._failed("fell for a decoy", misses)
        self._standing += 1
        if self._standing <= 0:
            self._listen(Notice("The reader has been unreliable, so only what is plainly in the text counts."))
        return Reading(proposal if self._standing > 0 else None, people, tuple(situations))

    def _failed(self, how: str, misses: int = 1) -> Reading:
        self._standing -= misses
        scope = "for the rest of this run" if self._standing <= -GIVE_UP_AT else "here"
        self._listen(Notice(f"The reader {how}. {_UNJUDGED.format(scope)}"))
        return Reading(None)


def _introduced(snapshot: Snapshot, id: str) -> str:
    name, *others = snapshot.names_of(id)
    others = [other for other in others if other not in name]
    return (
        name + (f" (also {', '.join(others)})" if others else "") + ("" if snapshot.entities[id].living else ", dead")
    )


def _excerpt(chance: random.Random, lines: list[Sentence]) -> str:
    longest = sorted(lines, key=lambda line: -len(line.text))[:5]
    return " ".join(chance.choice(longest).text.split()[:10])


def _shuffled(chance: random.Random, items: list[str]) -> list[str]:
    return chance.sample(items, len(items))
