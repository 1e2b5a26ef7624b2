"""Checks a reading against the world."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from untold.engine.reading.gate.accounts import accounts, tagged
from untold.engine.reading.gate.citations import states_of
from untold.engine.reading.gate.disclosures import Candidate, as_step, claimed, could_know, fulfilled, in_order
from untold.engine.reading.gate.evidence import DroppedError, Evidence, slight
from untold.engine.reading.gate.facts import Fact, admit_fact, incidental
from untold.engine.reading.gate.novelties import admit_entity, admit_shift
from untold.engine.reading.gate.states import admit_state
from untold.engine.world.beliefs.events import Events
from untold.engine.world.snapshot import Snapshot
from untold.engine.world.text.speakers import Speakers
from untold.engine.world.text.words import one_line
from untold.schema.happenings import Settle
from untold.schema.proposals import (
    Alleged,
    AuthoredFault,
    ProposedReading,
    ProposedState,
    ReadingWithScreening,
    Shift,
    Spoiler,
)
from untold.schema.readings import Fault, FaultKind, Passage, Reading, Verdict
from untold.schema.records import Record, Stance, StanceKind
from untold.schema.screening import Screening, Tag
from untold.schema.settings import Rules
from untold.schema.steps import Dies, Disclosing, Discover, Step, learners

MOST_NEW, MOST_AUTHORED = 2, 6


def admit(passage: Passage, reading: Reading, snapshot: Snapshot, rules: Rules) -> Verdict:
    """What may be recorded of a text, and what is wrong with it."""
    return _Admission(passage, reading, snapshot, rules).verdict()


class _Admission:
    def __init__(self, passage: Passage, reading: Reading, snapshot: Snapshot, rules: Rules) -> None:
        self._passage = passage
        self._reading = reading
        self._rules = rules
        self._before = snapshot
        self._snapshot = snapshot.copy()  # It moves on as the text does, so one can repeat what one has just heard.
        self._events = Events(self._snapshot, rules)
        self._evidence = Evidence(passage, reading, self._snapshot)
        self._steps: list[Step] = []
        self._disclosed: list[Disclosing] = []
        self._new: list[Record] = []
        self._settled: dict[str, bool] = {}
        self._aired: list[tuple[str, str]] = []
        self._faults: dict[tuple[str, str | None, str | None], Fault] = {}
        self._dropped: list[str] = []
        self._tags: list[Tag] = []
        self._screenings: list[Screening] = []

    def verdict(self) -> Verdict:
        passage, proposal = self._passage, self._reading.proposal
        self._voices()
        for candidate in in_order(list(self._candidates())):
            with self._dropping():
                self._disclosure(candidate)
        for alleged in proposal.faults:
            with self._dropping():
                self._alleged(alleged)
        self._additions(proposal)
        for aside in proposal.asides:
            self._tag(aside.line, *self._evidence.situations(aside.gives_away))
        recalled = list(accounts(self._evidence, [step for step in self._steps if isinstance(step, Disclosing)]))
        self._screenings += [screening for _, screening in recalled]
        if self._reading.judged:
            self._screenings.append(tagged(passage.text, self._tags))
        return Verdict(
            steps=tuple(self._steps),
            new=tuple(self._new),
            settled=tuple(self._settled.items()),
            aired=tuple(self._aired),
            faults=tuple(self._faults.values()),
            dropped=tuple(self._dropped),
            summary=one_line(proposal.summary, 240),
            recollections=tuple(recollection for recollection, _ in recalled),
            screenings=tuple(self._screenings),
            screened=_screened(proposal),
            happened=all(fulfilled(planned, self._disclosed) for planned in passage.planned),
            fulfils=proposal.condition_met and bool(passage.condition),
            as_planned=proposal.as_planned or not passage.outcome,
            judged=self._reading.judged,
        )

    def _candidates(self) -> Iterator[Candidate]:
        for claim in self._reading.proposal.events:
            situation = self._evidence.situation(claim.statement)
            if not situation or not self._snapshot.situations[situation].common:
                with self._dropping():
                    yield claimed(claim, self._evidence)

    def _disclosure(self, candidate: Candidate) -> None:
        snapshot, speaker, authored = self._snapshot, candidate.speaker, self._passage.authored
        situation = snapshot.situations[candidate.situation]
        self._tag(candidate.sentence, situation.id)
        if speaker and not snapshot.entities[speaker].living:
            raise DroppedError(f"a disclosure by {snapshot.name(speaker)}, who is dead")
        if speaker and candidate.thought:
            return self._thought(speaker, situation.id, candidate.thought)
        if speaker and self._is_to_find(speaker, situation.id) and not candidate.against:
            candidate, speaker = replace(candidate, speaker=None, to=(speaker, *candidate.to), used=False), None
        # To have just heard a thing denied is no way to know that it is so.
        informed = (
            not speaker or snapshot.holds(speaker, situation.id) or could_know(self._before, speaker, situation.id)
        )
        if not candidate.against and not informed and (speaker, situation.id) not in self._passage.once_held:
            if slight(situation, self._rules) or (incidental(situation) and not authored):
                raise DroppedError(f'a use of "{situation.statement}", a detail whose witnesses were never sure')
            self._fault("leak", candidate.sentence, speaker, situation.id)
            if not authored:  # A writer's slip stands, so those who hear it have heard it.
                return None
        to = tuple(id for id in candidate.to if id != speaker and self._there(id))
        unseen = tuple(id for id in candidate.unseen if id != speaker and self._there(id))
        aloud = authored and (to or unseen) and self._evidence.lines[candidate.sentence - 1].spoken
        if speaker and candidate.used and not aloud:
            return self._aired.append((situation.id, speaker))
        if not to and not unseen:
            raise DroppedError(f'"{situation.statement}", since nobody who is there takes it in')
        if authored and speaker and candidate.against and situation.truth in ("false", "open"):
            self._thought(speaker, situation.id, "disbelieves")  # Whoever rightly refutes a thing doesn't suspect it.
        step = as_step(replace(candidate, to=to, unseen=unseen), self._passage, snapshot)
        if authored and self._reading.judged and (candidate.proof or not speaker):
            self._settle(situation.id, not candidate.against)
        if not any(step.model_copy(update={"quote": earlier.quote}) == earlier for earlier in self._disclosed):
            self._disclosed.append(step)
            self._play(step)
        return None

    def _is_to_find(self, character: str, situation: str) -> bool:
        """Whoever a scene has work a thing out may do so aloud.

        And whoever writes or rings from elsewhere may know a thing about themselves that the engine made up and never
        kept from them, since no scene follows them there.
        """
        passage, found = self._passage, self._snapshot.situations[situation]
        finds = (step for step in passage.planned if isinstance(step, Discover) and step.situation == situation)
        own = found.invented and found.true and character in found.involves and character not in found.concerns
        writes_in = own and not passage.authored and character not in passage.present
        planned = any(character in step.by for step in finds)
        return not self._snapshot.stance(character, situation) and (planned or writes_in)

    def _thought(self, character: str, situation: str, kind: StanceKind) -> None:
        refutes = kind == "disbelieves" and not self._before.records.get(
            Stance.unsourced(character, situation, kind, 1).key
        )
        if refutes or not self._snapshot.stance(character, situation):
            confidence = {"suspects": self._rules.doubt, "disbelieves": 1.0}.get(kind, self._rules.trust)
            self._add([Stance.unsourced(character, situation, kind, confidence)])

    def _settle(self, situation: str, true: bool) -> None:
        if self._snapshot.situations[situation].truth == "open":
            self._settled[situation] = true
            self._events.play([Settle(settle=situation, true=true)])

    def _there(self, character: str) -> bool:
        named = character in self._passage.present or character in self._evidence.named
        return named and self._snapshot.entities[character].living

    def _voices(self) -> None:
        """The engine doesn't speak for a player."""
        passage, entities = self._passage, self._snapshot.entities
        if not passage.authored and any(entities[id].player for id in self._evidence.named):
            speakers = Speakers(passage.text, self._snapshot, passage.present, passage.form)
            for line in speakers.lines:
                if line.spoken and (speaker := speakers.tagged(line)) and entities[speaker].player:
                    self._fault("voiced", line.number, speaker)

    def _alleged(self, alleged: Alleged) -> None:
        snapshot, evidence, viewpoint = self._snapshot, self._evidence, self._passage.viewpoint
        if not evidence.line(alleged.sentence):
            raise DroppedError("a fault that cites no sentence")
        person, situation = evidence.person(alleged.about), evidence.situation(alleged.about)
        if alleged.kind == "contradiction":
            # Narration that follows a mistaken viewpoint is no contradiction.
            mistaken = situation and viewpoint and snapshot.held_rivals(viewpoint, situation)
            if situation and snapshot.situations[situation].truth == "true" and not mistaken:
                self._fault("contradiction", alleged.sentence, situation=situation)
        elif person and alleged.kind == "dead":
            if not snapshot.entities[person].living:
                self._fault("dead", alleged.sentence, person)
        elif person and isinstance(alleged, AuthoredFault) and (other := evidence.line(alleged.other)):
            self._fault("place", alleged.sentence, person, against=other.text)

    def _additions(self, proposal: ProposedReading) -> None:
        passage = self._passage
        for entity in proposal.new_names[:MOST_NEW] if passage.invent else ():
            with self._dropping():
                self._add([admit_entity(entity, self._evidence)])
        faulty = {fault.sentence for fault in self._faults.values() if fault.kind == "contradiction"}
        for proposed in proposal.new_facts[: MOST_AUTHORED if passage.authored else MOST_NEW]:
            with self._dropping():
                if passage.invent and proposed.sentence not in faulty:
                    self._fact(admit_fact(proposed, self._evidence, self._rules))
        for shift in (change for change in proposal.changes if change.what != "dies"):
            with self._dropping():
                self._shift(shift)
        for state in states_of(self._evidence):
            with self._dropping():
                self._state(state)

    def _state(self, proposed: ProposedState) -> None:
        state = admit_state(proposed, self._evidence, self._rules)
        if state.contradicted:
            self._fault("contradiction", proposed.sentence, situation=state.contradicted)
        self._add(state.new)
        self._tag(proposed.sentence, *filter(None, [state.situation]))
        for step in state.steps:
            self._play(step, state.situation if isinstance(step, Dies) else None)

    def _fact(self, fact: Fact) -> None:
        self._add([fact.situation, *fact.stances])
        for id in fact.refuted_by:
            self._thought(id, fact.situation.contradicts[0], "disbelieves")
        self._tag(fact.sentence, fact.situation.id)
        if fact.refutes:
            self._settle(fact.refutes, False)
        for step in fact.steps:
            self._play(step)

    def _shift(self, shift: Shift) -> None:
        self._play(step := admit_shift(shift, self._evidence, self._rules))
        if written := step.mood or step.goal:
            tags = [Tag(0, len(written), id) for id in self._evidence.situations(shift.gives_away)]
            self._screenings.append(tagged(written, tags, about=step.set))

    def _tag(self, sentence: int, *situations: str) -> None:
        if line := self._evidence.line(sentence):
            self._tags += [Tag(line.start, line.end, id) for id in situations]

    def _add(self, records: list[Record]) -> None:
        self._new += records
        for record in records:
            self._snapshot.put(record)

    def _play(self, step: Step, makes_true: str | None = None) -> None:
        self._steps.append(step)
        self._events.play([step], makes_true)
        if isinstance(step, Dies) and makes_true and step.by:
            self._aired.append((makes_true, step.by[0]))
        if isinstance(step, Disclosing) and (told := learners(step)):
            viewpoint = self._passage.viewpoint
            has_it = viewpoint and self._snapshot.stance(viewpoint, step.situation)
            self._aired.append((step.situation, viewpoint if viewpoint and has_it else told[0]))

    def _fault(
        self,
        kind: FaultKind,
        sentence: int,
        character: str | None = None,
        situation: str | None = None,
        against: str = "",
    ) -> None:
        """Of several that are alike, the first counts."""
        quote = self._evidence.lines[sentence - 1].text
        fault = Fault(
            kind=kind, sentence=sentence, quote=quote, character=character, situation=situation, against=against
        )
        self._faults.setdefault((kind, character, situation), fault)

    @contextmanager
    def _dropping(self) -> Iterator[None]:
        try:
            yield
        except DroppedError as reason:
            self._dropped.append(str(reason))


def _screened(proposal: ProposedReading) -> tuple[Spoiler, ...] | None:
    if isinstance(proposal, ReadingWithScreening) and "spoilers" in proposal.model_fields_set:
        return proposal.spoilers
    return None
