"""Checks a reading against the world."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from untold.engine.reading.gate.disclosures import (
    Candidate,
    as_step,
    claimed,
    could_know,
    fulfilled,
    in_order,
    item,
    sighted,
)
from untold.engine.reading.gate.evidence import Evidence
from untold.engine.reading.gate.facts import Fact, admit_fact, incidental
from untold.engine.reading.gate.novelties import DroppedError, Novelties
from untold.engine.world.beliefs.events import Events
from untold.engine.world.beliefs.scenes import settle
from untold.engine.world.snapshot import Snapshot
from untold.schema.proposals import Alleged, ProposedReading
from untold.schema.readings import Passage, Reading, Verdict
from untold.schema.records import Record, Stance, StanceKind
from untold.schema.settings import Rules
from untold.schema.staging import Fault, FaultKind
from untold.schema.steps import Disclosing, Step, learners

MOST_NEW, MOST_AUTHORED = 2, 6


def admit(passage: Passage, reading: Reading, snapshot: Snapshot, rules: Rules, invent: bool = True) -> Verdict:
    """What may be recorded of a text, and what is wrong with it."""
    return _Admission(passage, reading, snapshot, rules, invent).verdict()


class _Admission:
    def __init__(self, passage: Passage, reading: Reading, snapshot: Snapshot, rules: Rules, invent: bool) -> None:
        self._passage = passage
        self._reading = reading
        self._invent = invent
        self._rules = rules
        self._before = snapshot
        self._snapshot = snapshot.copy()  # It moves on as the text does, so one can repeat what one has just heard.
        self._events = Events(self._snapshot, rules)
        self._evidence = Evidence(passage.text, snapshot, passage.present)
        self._novelties = Novelties(self._snapshot, reading, self._evidence, rules, passage)
        self._steps: list[Step] = []
        self._disclosed: list[Disclosing] = []
        self._new: list[Record] = []
        self._settled: dict[str, bool] = {}
        self._surprised: list[tuple[str, str]] = []
        self._aired: list[tuple[str, str]] = []
        self._faults: list[Fault] = []
        self._dropped: list[str] = []

    def verdict(self) -> Verdict:
        proposal = self._reading.proposal
        self._voices()
        for candidate in in_order(self._candidates()):
            with self._dropping():
                self._disclosure(candidate)
        if proposal:
            for alleged in proposal.faults:
                with self._dropping():
                    self._alleged(alleged)
            self._additions(proposal)
        summary = " ".join(proposal.summary.split())[:240] if proposal else ""
        return Verdict(
            steps=tuple(self._steps),
            new=tuple(self._new),
            settled=tuple(self._settled.items()),
            surprised=tuple(self._surprised),
            aired=tuple(self._aired),
            faults=tuple(
                {(fault.kind, fault.character, fault.situation): fault for fault in reversed(self._faults)}.values()
            )[::-1],
            dropped=tuple(self._dropped),
            summary="" if self._novelties.gives_away(summary) else summary,
            happened=all(fulfilled(planned, self._disclosed) for planned in self._passage.planned),
            fulfils=bool(proposal and proposal.condition_met and self._passage.condition),
            judged=proposal is not None and self._reading.judged,
        )

    def _candidates(self) -> list[Candidate]:
        if not self._reading.proposal:
            return sighted(self._passage, self._evidence, self._snapshot)
        found = [claimed(claim, self._reading, self._evidence) for claim in self._reading.proposal.events]
        self._dropped += [each for each in found if isinstance(each, str)]
        return [each for each in found if isinstance(each, Candidate)]

    def _disclosure(self, candidate: Candidate) -> None:
        snapshot, speaker = self._snapshot, candidate.speaker
        situation = snapshot.situations[candidate.situation]
        if situation.common:
            return None
        if speaker and not snapshot.entities[speaker].living:
            raise DroppedError(f"a disclosure by {snapshot.name(speaker)}, who is dead")
        if candidate.thought:
            return self._thought(speaker, situation.id, candidate.thought)
        # To have just heard a thing denied is no way to know that it is so.
        informed = (
            not speaker or snapshot.holds(speaker, situation.id) or could_know(self._before, speaker, situation.id)
        )
        if not candidate.against and not informed:
            slight = situation.invented and situation.importance < self._rules.worthwhile
            if slight or (incidental(situation) and not self._passage.authored):
                raise DroppedError(f'a use of "{situation.statement}", a detail whose witnesses were never sure')
            self._fault("leak", candidate.sentence, speaker, situation.id)
            if not self._passage.authored:  # A writer's slip stands, so those who hear it have heard it.
                return None
        to, unseen = (
            [id for id in some if id != speaker and self._there(id)] for some in (candidate.to, candidate.unseen)
        )
        aloud = self._passage.authored and to + unseen and self._evidence.lines[candidate.sentence - 1].spoken
        if candidate.used and not aloud:
            return self._aired.append((situation.id, speaker))
        if not to and not unseen:
            raise DroppedError(f'"{situation.statement}", since nobody who is there takes it in')
        step = as_step(replace(candidate, to=tuple(to), unseen=tuple(unseen)), self._passage, snapshot)
        if self._passage.authored and self._reading.judged and (candidate.proof or not speaker):
            self._settle(situation.id, not candidate.against)
        self._surprised += [(situation.id, id) for id in to if candidate.news and not candidate.against]
        if not any(step.model_copy(update={"quote": each.quote}) == each for each in self._disclosed):
            self._disclosed.append(step)
            self._play(step)
        return None

    def _thought(self, character: str, situation: str, kind: StanceKind) -> None:
        if not self._snapshot.stance(character, situation):
            confidence = self._rules.doubt if kind == "suspects" else self._rules.trust
            self._add([Stance.unsourced(character, situation, kind, confidence)])

    def _settle(self, situation: str, true: bool) -> None:
        if self._snapshot.situations[situation].truth == "open":
            self._settled[situation] = true
            settle(self._snapshot, situation, true)

    def _there(self, character: str) -> bool:
        named = character in self._passage.present or self._evidence.names(character)
        return named and self._snapshot.entities[character].living

    def _voices(self) -> None:
        """The dead don't speak, and the engine doesn't speak for a player."""
        for line in self._evidence.lines:
            if line.spoken and (speaker := self._evidence.tagged(line)):
                if self._snapshot.entities[speaker].player and not self._passage.authored:
                    self._fault("voiced", line.number, speaker)
                elif not self._snapshot.entities[speaker].living and not self._reading.proposal:
                    self._fault("dead", line.number, speaker)

    def _alleged(self, alleged: Alleged) -> None:
        snapshot = self._snapshot
        if not self._evidence.line(alleged.sentence):
            raise DroppedError("a fault that cites no sentence")
        person, other = item(self._reading.people, alleged.about), self._evidence.line(getattr(alleged, "other", 0))
        if alleged.kind != "contradiction":
            if person and alleged.kind == "dead" and not snapshot.entities[person].living:
                self._fault("dead", alleged.sentence, person)
            elif person and alleged.kind != "dead" and other:
                self._fault("place", alleged.sentence, person, against=other.text)
            return
        situation = snapshot.situations.get(item(self._reading.situations, alleged.about))
        viewpoint = self._passage.viewpoint
        # Narration that follows a mistaken viewpoint is no contradiction.
        mistaken = situation and viewpoint and snapshot.held_rivals(viewpoint, situation.id)
        if situation and situation.truth == "true" and not mistaken:
            self._fault("contradiction", alleged.sentence, situation=situation.id)

    def _additions(self, proposal: ProposedReading) -> None:
        for entity in proposal.new_names[:MOST_NEW] if self._invent else ():
            with self._dropping():
                self._add([self._novelties.entity(entity)])
        faulty = {fault.sentence for fault in self._faults if fault.kind == "contradiction"}
        for proposed in proposal.new_facts[: MOST_AUTHORED if self._passage.authored else MOST_NEW]:
            with self._dropping():
                if self._invent and proposed.sentence not in faulty:
                    self._fact(admit_fact(proposed, self._novelties))
        for shift in sorted(proposal.changes, key=lambda each: each.what == "dies"):
            with self._dropping():
                self._play(self._novelties.shift(shift))

    def _fact(self, fact: Fact) -> None:
        self._add(fact.records)
        if fact.refutes:
            self._settle(fact.refutes, False)
        if fact.step:
            self._play(fact.step)

    def _add(self, records: list[Record]) -> None:
        self._new += records
        for record in records:
            self._snapshot.put(record)

    def _play(self, step: Step) -> None:
        self._steps.append(step)
        self._events.play([step])
        if isinstance(step, Disclosing) and (told := learners(step)):
            viewpoint = self._passage.viewpoint
            self._aired.append(
                (step.situation, viewpoint if self._snapshot.stance(viewpoint, step.situation) else told[0])
            )

    def _fault(
        self, kind: FaultKind, sentence: int, character: str = "", situation: str = "", against: str = ""
    ) -> None:
        quote = self._evidence.lines[sentence - 1].text
        self._faults.append(
            Fault(kind=kind, sentence=sentence, quote=quote, character=character, situation=situation, against=against)
        )

    @contextmanager
    def _dropping(self) -> Iterator[None]:
        try:
            yield
        except DroppedError as reason:
            self._dropped.append(str(reason))
