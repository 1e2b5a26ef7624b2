"""Finds a manuscript's slips in who knew what. It works on a world in memory, and changes nothing."""

import hashlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from untold.engine.manuscript.cutting.parting import line_of
from untold.engine.manuscript.study import Studied
from untold.engine.reading.gate.facts import incidental
from untold.engine.world.snapshot import Snapshot
from untold.engine.world.text.sentences import Sentence, sentences
from untold.engine.world.text.words import words
from untold.schema.manuscripts import Part, Setup
from untold.schema.names import listed
from untold.schema.readings import Fault
from untold.schema.records import Situation
from untold.schema.results import Finding
from untold.schema.steps import Dies, Disclosing, against, learners


@dataclass(frozen=True)
class _Spot:
    chapter: str
    line: int
    quote: str

    @property
    def place(self) -> str:
        return self.chapter or f"line {self.line}"

    def __str__(self) -> str:
        if self.chapter:
            return f"{self.chapter}, line {self.line}: {self.quote}"
        return f"Line {self.line}: {self.quote}"


class _Spots:
    """Finds places in one part. What isn't found is put at its first sentence."""

    def __init__(self, part: Part) -> None:
        self._part = part
        self._lines = sentences(part.text, part.form)

    def numbered(self, sentence: int) -> _Spot:
        return self._at(self._lines[sentence - 1])

    def quoting(self, quote: str) -> _Spot:
        opening = words(quote)[:50]
        return self._at(next((line for line in self._lines if words(line.text)[:50] == opening), self._lines[0]))

    def naming(self, character: str, snapshot: Snapshot) -> _Spot:
        """The first sentence that names them."""
        naming = (line for line in self._lines if character in snapshot.names.people_in(line.cue or line.narrated))
        return self._at(next(naming, self._lines[0]))

    def _at(self, line: Sentence) -> _Spot:
        return _Spot(self._part.chapter, line_of(self._part, line), line.text)


@dataclass
class _Slip:
    fault: Fault
    spot: _Spot
    message: str
    evidence: str
    doubtful: bool = False  # They may have learned it between scenes. It counts only if it is later news to them.


class Checker:
    """Is shown each part in turn. A slip's evidence may come later in the book, so findings are made at the end."""

    def __init__(self) -> None:
        self._slips: list[_Slip] = []
        self._untold: dict[tuple[str, str], list[_Slip]] = {}  # Leaks by whom and of what, until they learn it.
        self._first_said: dict[tuple[str, str], _Spot] = {}  # What someone came out with, from no known source.
        self._shown: dict[str, _Spot] = {}  # Where each new situation, and each death, is in the text.
        self._last: tuple[Setup, dict[str, _Spot]] = Setup(), {}
        self._timed: dict[tuple[str, str], tuple[str, _Spot]] = {}  # Where each person was at each stated hour.

    def note(self, studied: Studied, snapshot: Snapshot) -> None:
        """`snapshot` is the world as the part leaves it."""
        spots, verdict = _Spots(studied.part), studied.verdict
        flashback = studied.setup.timing == "flashback"
        for fault in verdict.faults:
            if fault.sentence and (fault.kind == "leak" or not flashback):
                spot, other = spots.numbered(fault.sentence), spots.quoting(fault.against)
                self._slips.append(self._slip(fault, spot, other, studied.before, snapshot))
        for record in verdict.new:
            if isinstance(record, Situation):
                self._note_new(record, spots.quoting(record.quote), snapshot)
        for step in verdict.steps:
            if isinstance(step, Dies):
                self._shown[f"entity:{step.dies}"] = spots.quoting(step.quote)
            elif isinstance(step, Disclosing) and not against(step):
                for id in learners(step):
                    is_news = (step.situation, id) in verdict.surprised
                    self._learns(id, step, spots.quoting(step.quote), is_news, snapshot)
        if not flashback:
            self._places(studied, {id: spots.naming(id, snapshot) for id in studied.setup.present}, snapshot)

    def findings(self) -> Iterator[Finding]:
        """An id comes from the kind and the words, so it outlasts edits elsewhere."""
        seen = Counter[str]()
        certain = [slip for slip in self._slips if not slip.doubtful]
        for slip in sorted(certain, key=lambda slip: slip.spot.line):
            what = f"{slip.fault.kind} {' '.join(words(slip.spot.quote))}"
            seen[what] += 1
            id = hashlib.sha256(f"{what} {seen[what]}".encode()).hexdigest()[:8]
            yield Finding(id=id, kind=slip.fault.kind, **vars(slip.spot), evidence=slip.evidence, message=slip.message)

    def _note_new(self, situation: Situation, spot: _Spot, snapshot: Snapshot) -> None:
        self._shown[situation.key] = spot
        if situation.truth == "open":
            for stance in snapshot.stances_on(situation.id):
                if not stance.via and stance.confidence == 1 and stance.character not in situation.by:
                    self._first_said[situation.id, stance.character] = spot

    def _slip(self, fault: Fault, spot: _Spot, other: _Spot, before: Snapshot, snapshot: Snapshot) -> _Slip:
        who = snapshot.name(fault.character) if fault.character else ""
        statement = snapshot.situations[fault.situation].statement if fault.situation else ""
        source = self._shown.get(f"situation:{fault.situation}" if statement else f"entity:{fault.character}")
        if fault.kind == "leak" and fault.situation and fault.character:
            message = f"{who} knows this, but is never told: {statement}"
            evidence = _held_by(fault.situation, before, snapshot)
            slip = _Slip(fault, spot, message, evidence, doubtful=incidental(snapshot.situations[fault.situation]))
            self._untold.setdefault((fault.situation, fault.character), []).append(slip)
            return slip
        if fault.kind == "dead":
            evidence = str(source) if source else f"The world has {who} as dead."
            return _Slip(fault, spot, f"{who} acts, but is dead by then.", evidence)
        if fault.kind == "place":
            return _Slip(fault, spot, f"{who} is in two places at once.", str(other))
        evidence = str(source) if source else f"The world has it as true: {statement}"
        return _Slip(fault, spot, f"The narration goes against this: {statement}", evidence)

    def _learns(self, character: str, step: Disclosing, spot: _Spot, is_news: bool, snapshot: Snapshot) -> None:
        """Each earlier leak of this by them now has its evidence: the place where they do learn it."""
        slips = self._untold.pop((step.situation, character), [])
        said = self._first_said.pop((step.situation, character), None)
        if said and is_news and said.line < spot.line:
            slips = [_Slip(Fault(kind="leak"), said, message="", evidence="")]  # Both are filled in below.
            self._slips += slips
        for slip in slips:
            until = f"line {spot.line}" if spot.chapter == slip.spot.chapter else spot.place
            statement = snapshot.situations[step.situation].statement
            slip.message = f"{snapshot.name(character)} knows this, but doesn't learn it until {until}: {statement}"
            slip.evidence = str(spot)
            if is_news:
                slip.doubtful = False

    def _places(self, studied: Studied, spots: dict[str, _Spot], snapshot: Snapshot) -> None:
        """Two scenes in different places, at one stated hour or with a "meanwhile" between, can share nobody."""
        setup, (last, last_spots) = studied.setup, self._last
        self._last = setup, spots
        if not setup.location:
            return
        for id, spot in spots.items():
            same_time = []
            if setup.timing == "meanwhile" and last.location and id in last_spots:
                same_time.append((last.location, last_spots[id]))
            if setup.when and not studied.part.continues:
                same_time.append(self._timed.setdefault((setup.when, id), (setup.location, spot)))
            for place, other in same_time:
                if place != setup.location:
                    both = f"{snapshot.name(setup.location)} and {snapshot.name(place)}"
                    message = f"{snapshot.name(id)} is in two places at once: {both}."
                    self._slips.append(_Slip(Fault(kind="place"), spot, message, str(other)))
                    break


def _held_by(situation: str, before: Snapshot, snapshot: Snapshot) -> str:
    holders = [snapshot.entities.get(stance.character) for stance in before.stances_on(situation) if stance.holds]
    names = sorted(holder.name for holder in holders if holder and holder.kind == "character")
    return f"By then it is held by only {listed(names)}." if names else "By then it is held by nobody."
