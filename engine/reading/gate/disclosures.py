"""Which of the disclosures in a text are admitted, and which show a character knowing too much."""

from dataclasses import dataclass

from untold.engine.reading.gate.evidence import Evidence
from untold.engine.world.snapshot import Snapshot
from untold.schema.proposals import AuthoredClaim, Claim
from untold.schema.readings import Passage, Reading
from untold.schema.records import Ids, StanceKind
from untold.schema.steps import Deny, Disclosing, Discover, Speech, Tell, Witness, against, learners

_THOUGHTS: dict[str, StanceKind] = {"believed": "believes", "suspected": "suspects"}


@dataclass(frozen=True)
class Candidate:
    """A disclosure that the reader or the code has found, by ids."""

    sentence: int
    quote: str
    situation: str
    speaker: str = ""
    to: Ids = ()
    unseen: Ids = ()
    against: bool = False
    proof: bool = False
    used: bool = False
    thought: StanceKind | None = None  # What the speaker comes to think, where nothing is said.
    news: bool = False


def item(ids: Ids, number: int) -> str:
    return ids[number - 1] if 1 <= number <= len(ids) else ""


def claimed(proposed: Claim, reading: Reading, evidence: Evidence) -> Candidate | str:
    """The claim by ids, or why it is dropped."""
    claim = AuthoredClaim(**proposed.model_dump())
    situation, line = item(reading.situations, claim.statement), evidence.line(claim.sentence)
    by = item(reading.people, claim.by)
    to, unseen = (
        tuple(filter(None, (item(reading.people, each) for each in some))) for some in (claim.to, claim.unseen)
    )
    if not situation or not line:
        return "a disclosure that cites no listed statement or sentence"
    if claim.how in ("found", "disproved"):
        by, to = "", tuple(dict.fromkeys(filter(None, (by, *to))))
    elif not by:
        return f"a disclosure with no speaker, in sentence {line.number}"
    denial, used = claim.how in ("denied", "disproved"), claim.how == "used"
    thought = _THOUGHTS.get(claim.how)
    return Candidate(line.number, line.text, situation, by, to, unseen, denial, claim.proof, used, thought, claim.news)


def sighted(passage: Passage, evidence: Evidence, snapshot: Snapshot) -> list[Candidate]:
    """What is plainly said, by a speaker who is named or was planned; and planned discoveries that are plainly made."""
    found = []
    for situation in passage.situations:
        plan = next((step for step in passage.planned if step.situation == situation), None)
        planned_speaker = plan.speaker if isinstance(plan, Speech) else ""
        unseen = plan.unseen if plan else ()
        there = tuple(id for id in passage.present if id == passage.viewpoint or evidence.names(id))
        if not plan and not passage.authored:
            borrowed = evidence.borrowings(situation, passage.present)
            found += [Candidate(line.number, line.text, situation, head, used=True) for line, head in borrowed]
        for sighting in evidence.sightings(situation):
            if sighting.against != bool(plan and against(plan)):
                continue
            if not plan and not evidence.stands_out(situation, sighting):
                continue
            speaker = sighting.speaker or planned_speaker
            if isinstance(plan, Discover) and not (sighting.speaker and snapshot.stance(speaker, situation)):
                speaker, to = "", tuple(id for id in plan.by if id in there)
            elif sighting.aloud and speaker:
                to = tuple(id for id in there if id != speaker and id not in unseen)
            else:
                continue
            hidden = tuple(id for id in unseen if id in there and id != speaker)
            found.append(Candidate(sighting.sentence, sighting.quote, situation, speaker, to, hidden, sighting.against))
    return found


def in_order(candidates: list[Candidate]) -> list[Candidate]:
    """As they come in the text, except that a speaker often says a thing first, and only then how they found it out."""
    spoken = {(each.situation, each.speaker): each.sentence for each in reversed(candidates) if not each.used}

    def order(each: Candidate) -> tuple[int, bool, bool]:
        said = [spoken.get((each.situation, id), each.sentence) for id in each.to if not each.speaker]
        return min([each.sentence, *said]), bool(each.speaker), each.used

    return sorted(candidates, key=order)


def could_know(snapshot: Snapshot, character: str, situation: str) -> bool:
    """Anyone can make up what is false. To hit on the truth they need a stance on it, or to be said to have done it."""
    found = snapshot.situations[situation]
    accused = found.truth == "open" and character in found.by
    return bool(snapshot.stance(character, situation)) or found.truth in ("false", "later") or accused


def as_step(candidate: Candidate, passage: Passage, snapshot: Snapshot) -> Disclosing:
    situation = snapshot.situations[candidate.situation]
    common = {"unseen": candidate.unseen, "quote": candidate.quote[:2000]}
    if not candidate.speaker:
        if situation.truth == "later" and not candidate.against:
            return Witness(witness=situation.id, by=candidate.to, **common)
        return Discover(discover=situation.id, by=candidate.to, untrue=candidate.against, **common)
    owned_up = candidate.speaker in situation.involves and any(
        isinstance(step, Speech) and step.proof and (step.situation, step.speaker) == (situation.id, candidate.speaker)
        for step in passage.planned
    )
    speech = {**common, "speaker": candidate.speaker, "to": candidate.to, "proof": candidate.proof or owned_up}
    return Deny(deny=situation.id, **speech) if candidate.against else Tell(tell=situation.id, **speech)


def fulfilled(planned: Disclosing, admitted: list[Disclosing]) -> bool:
    wanted = set(planned.unseen or learners(planned))
    return any(
        (step.situation, against(step)) == (planned.situation, against(planned)) and wanted & set(learners(step))
        for step in admitted
    )
