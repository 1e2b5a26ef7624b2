"""Finds a manuscript's slips in who knew what. It works on a world in memory, and changes nothing."""

import hashlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from untold.engine.manuscript.parting import line_of
from untold.engine.manuscript.study import Studied
from untold.engine.reading.gate.facts import incidental
from untold.engine.world.snapshot import Snapshot
from untold.engine.world.text.sentences import Sentence, sentences
from untold.engine.world.text.words import words
from untold.schema.manuscripts import Setup
from untold.schema.names import listed
from untold.schema.readings import Fault
from untold.schema.records import Situation
from untold.schema.results import Finding
from untold.schema.steps import Disclosing, Set, against, learners


@dataclass(frozen=True)
class _Spot:
    chapter: str
    line: int
    quote: str

    @property
    def place(self) -> str:
        return self.chapter or f"line {self.line}"

    def __str__(self) -> str:
        return f"{f'{self.chapter}, line' if self.chapter else 'Line'} {self.line}: {self.quote}"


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
        """`world` is as the part leaves it."""
        lines = sentences(studied.part.text, studied.part.form)

        def spot(line: Sentence) -> _Spot:
            return _Spot(studied.part.chapter, line_of(studied.part, line), line.text)

        def quoting(quote: str) -> _Spot:
            return spot(next((line for line in lines if words(line.text)[:50] == words(quote)[:50]), lines[0]))

        for fault in studied.verdict.faults:
            if fault.sentence and (fault.kind == "leak" or studied.setup.timing != "flashback"):
                self._fault(fault, spot(lines[fault.sentence - 1]), quoting(fault.against), studied.before, snapshot)
        for new in (each for each in studied.verdict.new if isinstance(each, Situation)):
            self._shown[new.key] = quoting(new.quote)
            for stance in snapshot.stances_on(new.id) if new.truth == "open" else ():
                if not stance.via and stance.confidence == 1 and stance.character not in new.by:
                    self._first_said[new.id, stance.character] = quoting(new.quote)
        for step in studied.verdict.steps:
            if isinstance(step, Set) and step.status == "dead":
                self._shown[f"entity:{step.set}"] = spot(_naming(step.set, lines[::-1], snapshot))
            elif isinstance(step, Disclosing) and not against(step):
                for id in learners(step):
                    self._learns(
                        id, step, quoting(step.quote), (step.situation, id) in studied.verdict.surprised, snapshot
                    )
        if studied.setup.timing != "flashback":
            self._places(studied, {id: spot(_naming(id, lines, snapshot)) for id in studied.setup.present}, snapshot)

    def findings(self) -> Iterator[Finding]:
        """An id comes from the kind and the words, so it outlasts edits elsewhere."""
        seen = Counter[str]()
        for slip in sorted((each for each in self._slips if not each.doubtful), key=lambda each: each.spot.line):
            seen[what := f"{slip.fault.kind} {' '.join(words(slip.spot.quote))}"] += 1
            id = hashlib.sha256(f"{what} {seen[what]}".encode()).hexdigest()[:8]
            yield Finding(id=id, kind=slip.fault.kind, **vars(slip.spot), evidence=slip.evidence, message=slip.message)

    def _fault(self, fault: Fault, spot: _Spot, other: _Spot, before: Snapshot, snapshot: Snapshot) -> None:
        who = snapshot.name(fault.character) if fault.character else ""
        statement = snapshot.situations[fault.situation].statement if fault.situation else ""
        source = self._shown.get(f"situation:{fault.situation}" if statement else f"entity:{fault.character}")
        if fault.kind == "leak" and fault.situation and fault.character:
            holders = [each.character for each in before.stances_on(fault.situation) if each.holds]
            names = sorted(
                snapshot.name(id)
                for id in holders
                if id in snapshot.entities and snapshot.entities[id].kind == "character"
            )
            evidence = f"By then it is held by {'only ' * bool(names)}{listed(names)}."
            slip = _Slip(
                fault,
                spot,
                f"{who} knows this, but is never told: {statement}",
                evidence,
                incidental(snapshot.situations[fault.situation]),
            )
            self._untold.setdefault((fault.situation, fault.character), []).append(slip)
        elif fault.kind == "dead":
            slip = _Slip(
                fault, spot, f"{who} acts, but is dead by then.", str(source or f"The world has {who} as dead.")
            )
        elif fault.kind == "place":
            slip = _Slip(fault, spot, f"{who} is in two places at once.", str(other))
        else:
            evidence = str(source or f"The world has it as true: {statement}")
            slip = _Slip(fault, spot, f"The narration goes against this: {statement}", evidence)
        self._slips.append(slip)

    def _learns(self, character: str, step: Disclosing, spot: _Spot, news: bool, snapshot: Snapshot) -> None:
        slips = self._untold.pop((step.situation, character), [])
        said = self._first_said.pop((step.situation, character), None)
        if said and news and said.line < spot.line:
            self._slips += (slips := [_Slip(Fault(kind="leak"), said, "", "")])
        for slip in slips:
            until = f"line {spot.line}" if spot.chapter == slip.spot.chapter else spot.place
            statement = snapshot.situations[step.situation].statement
            slip.message = f"{snapshot.name(character)} knows this, but doesn't learn it until {until}: {statement}"
            slip.evidence, slip.doubtful = str(spot), slip.doubtful and not news

    def _places(self, studied: Studied, spots: dict[str, _Spot], snapshot: Snapshot) -> None:
        """Two scenes in different places, at one stated hour or with a "meanwhile" between, can share nobody."""
        setup, (last, last_spots) = studied.setup, self._last
        for id, spot in spots.items():
            if not setup.location:
                break
            others = []
            if setup.timing == "meanwhile" and last.location and id in last_spots:
                others.append((last.location, last_spots[id]))
            if setup.when and not studied.part.continues:
                others.append(self._timed.setdefault((setup.when, id), (setup.location, spot)))
            for place, other in [elsewhere for elsewhere in others if elsewhere[0] != setup.location][:1]:
                both = f"{snapshot.name(setup.location)} and {snapshot.name(place)}"
                self._slips.append(
                    _Slip(
                        Fault(kind="place"), spot, f"{snapshot.name(id)} is in two places at once: {both}.", str(other)
                    )
                )
        self._last = setup, spots


def _naming(character: str, lines: list[Sentence], snapshot: Snapshot) -> Sentence:
    return next((line for line in lines if character in snapshot.names.people_in(line.cue or line.narrated)), lines[0])
