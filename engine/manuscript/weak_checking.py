"""The slips that a weak model's reading shows, against a world's own facts. Nothing can confirm them."""

from untold.engine.manuscript.findings import Spot
from untold.engine.manuscript.study import Studied
from untold.engine.reading.gate.facts import incidental
from untold.engine.world.snapshot import Snapshot
from untold.engine.world.text.sentences import sentences
from untold.engine.world.text.words import words
from untold.schema.continuity import Finding
from untold.schema.manuscripts import Manuscript
from untold.schema.names import listed
from untold.schema.readings import Fault
from untold.schema.steps import Disclosing, against, learners


class WeakChecker:
    """Is shown each part in turn. Its findings have no ids yet."""

    def __init__(self, manuscript: Manuscript) -> None:
        self.findings: list[Finding] = []
        self._manuscript = manuscript
        self._untold: dict[tuple[str | None, str | None], list[int]] = {}  # Leaks, until whoever it was learns it.

    def note(self, studied: Studied, snapshot: Snapshot) -> None:
        """`snapshot` is the world as the part leaves it."""
        part, lines = studied.part, sentences(studied.part.text, studied.part.form)
        for fault in studied.verdict.faults:
            trifle = fault.kind == "leak" and fault.situation and incidental(snapshot.situations[fault.situation])
            if fault.sentence and not trifle:
                if fault.kind == "leak":
                    self._untold.setdefault((fault.situation, fault.character), []).append(len(self.findings))
                spot = Spot.of(self._manuscript, part, lines[fault.sentence - 1])
                self.findings.append(self._finding(fault, spot, studied.before, snapshot))
        for step in studied.verdict.steps:
            if isinstance(step, Disclosing) and not against(step):
                line = next((line for line in lines if words(line.text)[:50] == words(step.quote)[:50]), lines[0])
                for id in learners(step):
                    self._learns(id, step.situation, Spot.of(self._manuscript, part, line), snapshot)

    def _finding(self, fault: Fault, spot: Spot, before: Snapshot, snapshot: Snapshot) -> Finding:
        who = snapshot.name(fault.character) if fault.character else ""
        statement = snapshot.situations[fault.situation].statement if fault.situation else ""
        if fault.kind == "leak" and fault.situation:
            message, evidence = f"{who} knows this, but is never told: {statement}", _held_by(fault.situation, before)
        elif fault.kind == "dead":
            message, evidence = f"{who} acts, but is dead by then.", f"The world has {who} as dead."
        else:
            message, evidence = (
                f"The narration goes against this: {statement}",
                f"The world has it as true: {statement}",
            )
        return Finding(
            id="",
            kind=fault.kind,
            **vars(spot),
            evidence=evidence,
            message=message,
            book=self._manuscript.title,
            people=tuple(filter(None, [fault.character])),
            facts=tuple(filter(None, [fault.situation])),
        )

    def _learns(self, character: str, situation: str, spot: Spot, snapshot: Snapshot) -> None:
        """Each earlier leak of this by them now has its evidence."""
        statement = snapshot.situations[situation].statement
        message = f"{snapshot.name(character)} knows this, but doesn't learn it until later: {statement}"
        for index in self._untold.pop((situation, character), []):
            self.findings[index] = self.findings[index].model_copy(update={"message": message, "evidence": str(spot)})


def _held_by(situation: str, before: Snapshot) -> str:
    holders = [before.entities.get(stance.character) for stance in before.stances_on(situation) if stance.holds]
    names = sorted(holder.name for holder in holders if holder and holder.kind == "character")
    return f"By then it is held by only {listed(names)}." if names else "By then it is held by nobody."
