"""Which of the disclosures in a text are admitted, and which show a character knowing too much."""

from dataclasses import dataclass
from typing import Any

from untold.engine.reading.gate.citations import changes_nothing, cited, of_event
from untold.engine.reading.gate.evidence import DroppedError, Evidence
from untold.engine.world.snapshot import Snapshot
from untold.schema.proposals import AuthoredClaim, Claim
from untold.schema.readings import Passage
from untold.schema.records import Ids, StanceKind
from untold.schema.steps import Deny, Disclosing, Discover, Speech, Tell, Witness, against, learners

_THOUGHTS: dict[str, StanceKind] = {"believed": "believes", "suspected": "suspects"}


@dataclass(frozen=True)
class Candidate:
    """A disclosure that the reader has found, by ids."""

    sentence: int
    quote: str
    situation: str
    speaker: str | None = None
    to: Ids = ()
    unseen: Ids = ()
    against: bool = False
    proof: bool = False
    used: bool = False
    thought: StanceKind | None = None  # What the speaker comes to think, where nothing is said.


def claimed(proposed: Claim, evidence: Evidence) -> Candidate:
    claim = AuthoredClaim(**proposed.model_dump())
    situation, speaker, to = evidence.situation(claim.statement), evidence.person(claim.by), evidence.people(claim.to)
    if not situation:
        raise DroppedError("a disclosure that cites no listed statement")
    line = evidence.line(claim.sentence)
    if not line or not changes_nothing(claim, situation, evidence):
        line = cited(evidence, of_event(claim, evidence.snapshot.situations[situation], evidence.snapshot))
    # The teller may be a voice or a stranger that the world doesn't have. What they prove is learned even so.
    is_meant = claim.proof or any(step.situation == situation for step in evidence.passage.planned)
    if claim.how in ("found", "disproved") or (claim.how in ("told", "denied") and not claim.by and is_meant):
        speaker, to = None, evidence.people((claim.by, *claim.to))
    elif not speaker:
        raise DroppedError(f"a disclosure with no speaker, in sentence {line.number}")
    return Candidate(
        sentence=line.number,
        quote=line.text,
        situation=situation,
        speaker=speaker,
        to=to,
        unseen=evidence.people(claim.unseen),
        against=claim.how in ("denied", "disproved"),
        proof=claim.proof,
        used=claim.how == "used",
        thought=_THOUGHTS.get(claim.how),
    )


def in_order(candidates: list[Candidate]) -> list[Candidate]:
    """As they come in the text, except that a speaker often says a thing first, and only then how they found it out."""
    spoken = {
        (candidate.situation, candidate.speaker): candidate.sentence
        for candidate in reversed(candidates)
        if not candidate.used
    }

    def order(candidate: Candidate) -> tuple[int, bool, bool]:
        said = [
            spoken.get((candidate.situation, id), candidate.sentence) for id in candidate.to if not candidate.speaker
        ]
        return min([candidate.sentence, *said]), bool(candidate.speaker), candidate.used

    return sorted(candidates, key=order)


def could_know(snapshot: Snapshot, character: str, situation: str) -> bool:
    """Anyone can make up what is false. To hit on the truth they need a stance on it, or to be said to have done it."""
    found = snapshot.situations[situation]
    accused = found.truth == "open" and character in found.by
    return bool(snapshot.stance(character, situation)) or found.truth in ("false", "later") or accused


def as_step(candidate: Candidate, passage: Passage, snapshot: Snapshot) -> Disclosing:
    situation = snapshot.situations[candidate.situation]
    common: dict[str, Any] = {"unseen": candidate.unseen, "quote": candidate.quote[:2000]}
    if not candidate.speaker:
        if situation.truth == "later" and not candidate.against:
            return Witness(witness=situation.id, by=candidate.to, **common)
        return Discover(discover=situation.id, by=candidate.to, untrue=candidate.against, **common)
    owned_up = candidate.speaker in situation.involves and any(
        isinstance(step, Speech) and step.proof and (step.situation, step.speaker) == (situation.id, candidate.speaker)
        for step in passage.planned
    )
    speech: dict[str, Any] = {
        **common,
        "speaker": candidate.speaker,
        "to": candidate.to,
        "proof": candidate.proof or owned_up,
    }
    return Deny(deny=situation.id, **speech) if candidate.against else Tell(tell=situation.id, **speech)


def fulfilled(planned: Disclosing, admitted: list[Disclosing]) -> bool:
    wanted = set(planned.unseen or learners(planned))
    return any(
        (step.situation, against(step)) == (planned.situation, against(planned)) and wanted & set(learners(step))
        for step in admitted
    )
