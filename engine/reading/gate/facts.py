"""Admits a new situation. What the narration shows is true, and what a character merely claims stays open."""

import hashlib
from dataclasses import dataclass

from untold.engine.reading.gate.citations import cited, of_fact
from untold.engine.reading.gate.evidence import DroppedError, Evidence
from untold.engine.sight.floor import restatements
from untold.engine.world.beliefs.events import DAMNING
from untold.engine.world.snapshot import Snapshot
from untold.engine.world.text.words import content, negated, one_line
from untold.engine.world.things import situation_id
from untold.schema.names import fold
from untold.schema.proposals import AuthoredFact, NewSituation
from untold.schema.records import Ids, Situation, Stance, StanceKind, Truth
from untold.schema.relations import tie
from untold.schema.settings import IMPORTANCE, Rules
from untold.schema.steps import Disclosing, Discover, Tell, Witness

# A detail that a scene throws up should rarely outweigh what the story was built on.
INCIDENTAL = 0.4
MOST_CHARACTERS = 300
_PASSING = ("observation", "possession", "plan", "promise")
_PASSING_FOR_AN_AUTHOR = (*_PASSING, "love", "conflict", "danger", "health")


@dataclass(frozen=True)
class Fact:
    situation: Situation
    sentence: int
    stances: list[Stance]
    steps: list[Disclosing]
    refuted_by: Ids  # Who says it in earnest, against its rival.
    refutes: str | None  # An open situation that this shows to be false.


def incidental(situation: Situation) -> bool:
    """Whether a text threw it up as no secret. People may well learn such a thing between scenes."""
    if situation.invented:
        return bool(situation.detail) and not situation.hidden
    return bool(situation.quote) and situation.importance < INCIDENTAL


def admit_fact(proposed: NewSituation, evidence: Evidence, rules: Rules) -> Fact:
    fact = AuthoredFact(**proposed.model_dump())
    snapshot, passage, statement = evidence.snapshot, evidence.passage, " ".join(fact.statement.split())
    if len(statement) > MOST_CHARACTERS:
        raise DroppedError(f'"{statement[:80]}", which is too long for one fact')
    line, (who, relation, of) = cited(evidence, of_fact(fact)), _relation(fact, evidence)
    if _is_known(statement, tie(who, relation, of) if who and relation and of else None, snapshot):
        raise DroppedError(f'"{statement}", which restates what the world has')
    kind = fold(fact.kind) if fold(fact.kind) in IMPORTANCE else "observation"
    writer = evidence.person(fact.said_by) if passage.authored else None
    left_behind = writer is not None and not snapshot.entities[writer].living  # The dead speak only through a letter.
    speaker = evidence.living(fact.said_by) if fact.said_by and not left_behind else None
    known_to: Ids = tuple(id for id in _alive(fact.known_to, evidence) if id != speaker)
    implied = _implied(statement, fact, known_to, evidence)
    rival = _rival(fact, bool(speaker), evidence)
    if speaker and not fact.untrue and {kind, rival and rival.kind} & {"promise", "plan"}:  # To say it is to make it.
        known_to = (speaker, *known_to)
        speaker = None
    if speaker in evidence.people(fact.done_by) and kind in ("crime", "betrayal"):  # A confession is proof.
        fact = fact.model_copy(update={"proof": True})
    truth = _truth(fact, bool(speaker), rival, passage.authored)
    doers, quote = evidence.people(fact.done_by), line.text[:2000]
    # Whoever says a thing of themselves knows whether it is so.
    if speaker and not doers and kind not in DAMNING and _subject(statement, snapshot) == speaker:
        doers = (speaker,)
    involved = dict.fromkeys((*snapshot.names.named(statement), *doers))
    situation = Situation(
        id=f"{situation_id(statement, snapshot)}-{hashlib.sha256(passage.text.encode()).hexdigest()[:4]}",
        statement=statement,
        kind=kind,
        importance=round(rules.importance_of(kind) * (1 if fact.reach == "secret" else INCIDENTAL), 3),
        truth=truth,
        public=fact.reach == "common" and truth != "false" and not (speaker and rival),
        # Whoever is only said to have done it may or may not know, so they have no gap on it until it is settled.
        involves=tuple(id for id in involved if truth != "open" or id not in doers),
        by=doers,
        contradicts=(rival.id,) if rival else (),
        caused_by=evidence.situations([fact.because]),
        slot=rival.slot if rival else None,
        invented=not passage.authored,
        quote=quote if passage.authored else "",
        who=who,
        relation=relation,
        of=of,
    )
    steps: list[Disclosing] = []
    if speaker and known_to:
        steps = [
            Tell(tell=situation.id, speaker=speaker, to=known_to, proof=fact.proof and not fact.untrue, quote=quote)
        ]
    elif not speaker and truth != "false":
        steps = _shown(situation, one_line(fact.when, 60) if passage.authored else "", known_to, quote, evidence)
    refuted_by = (
        (speaker,)
        if speaker and rival and rival.truth in ("false", "open") and not fact.untrue and passage.authored
        else ()
    )
    refutes = rival.id if rival and rival.truth == "open" and truth in ("later", "true") else None
    return Fact(
        situation,
        line.number,
        _stances(fact, situation, speaker, evidence, rules),
        [*steps, *implied],
        refuted_by,
        refutes,
    )


def _shown(situation: Situation, when: str, known_to: Ids, quote: str, evidence: Evidence) -> list[Disclosing]:
    """A deed with a date was done then, and the others only learn of it now."""
    doers = tuple(_doers(situation, evidence))
    ends_a_truth = any(evidence.snapshot.situations[id].truth == "true" for id in situation.contradicts)
    if not when or ends_a_truth:
        return [Witness(witness=situation.id, by=(*known_to, *doers), quote=quote)]
    others = tuple(id for id in known_to if id not in doers and not situation.public)
    deed = Witness(witness=situation.id, by=doers, date=when, quote=quote)
    return [deed, Discover(discover=situation.id, by=others, quote=quote)] if others else [deed]


def _subject(statement: str, snapshot: Snapshot) -> str | None:
    opening = " ".join(statement.split()[:2])
    return None if "'s" in fold(opening) else snapshot.names.opening(statement)


def restated(statement: str, evidence: Evidence) -> set[str]:
    """Which of the situations that the reader was shown it puts in other words."""
    shown = [evidence.snapshot.situations[id] for id in evidence.reading.situations if id]
    return {tag.situation for tag in restatements(statement, None, shown, evidence.snapshot.names)}


def _implied(statement: str, fact: AuthoredFact, known_to: Ids, evidence: Evidence) -> list[Discover]:
    """The reader has seen the secrets, and whoever holds its statement will be shown every word of that.

    So a fact that tells anyone more than the text does is dropped. Only its doers must know whatever it implies.
    """
    snapshot = evidence.snapshot
    told = restated(statement, evidence)
    holders = snapshot.living() if fact.reach == "common" else (*known_to, *_alive(fact.believed_by, evidence))
    doers = _alive(fact.done_by, evidence) if evidence.passage.authored and not fact.untrue else ()
    implied = []
    for id in sorted({*told, *evidence.situations(fact.gives_away)} - {evidence.situation(fact.ends)}):
        lacking = tuple(holder for holder in holders if not snapshot.stance(holder, id))
        if others := [holder for holder in lacking if holder not in doers]:
            name = snapshot.name(others[0])
            raise DroppedError(f'"{statement}", which would tell {name} a secret that the text doesn\'t')
        if lacking and snapshot.situations[id].truth == "true":
            implied.append(Discover(discover=id, by=lacking))
    return implied


def _doers(situation: Situation, evidence: Evidence) -> list[str]:
    """Whoever did it knows. If the reader names nobody, it is whomever the statement starts with."""
    snapshot = evidence.snapshot
    first = _subject(situation.statement, snapshot)
    named = [first] if first and first in evidence.passage.present else []
    return [id for id in situation.by or named if snapshot.entities[id].living]


def _rival(fact: AuthoredFact, claimed: bool, evidence: Evidence) -> Situation | None:
    """What it goes against. A deed can't be undone: a writer's fact then stands beside it, and a model's is dropped."""
    id, authored = evidence.situation(fact.ends), evidence.passage.authored
    rival = evidence.snapshot.situations[id] if id else None
    if not rival or rival.slot or rival.kind in (_PASSING_FOR_AN_AUTHOR if authored else _PASSING):
        return rival
    if not authored:
        raise DroppedError(f'"{fact.statement}", which would undo something that can\'t change')
    return rival if fact.untrue or rival.truth != "true" or (claimed and not fact.proof) else None


def _truth(fact: AuthoredFact, claimed: bool, rival: Situation | None, authored: bool) -> Truth:
    """`later` is for what is shown, since witnessing it then makes it true."""
    belied = rival and (rival.truth == "true" or (rival.true and not authored))
    if fact.untrue or (claimed and belied):
        return "false"
    if not claimed:
        return "later"
    return "true" if fact.proof else "open"


def _stances(
    fact: AuthoredFact, situation: Situation, speaker: str | None, evidence: Evidence, rules: Rules
) -> list[Stance]:
    """Those that the text gives with no disclosure to rest on."""
    held: dict[str, tuple[StanceKind, float]] = {}
    if speaker and fact.untrue:
        held[speaker] = ("disbelieves", 1.0)
    elif speaker and situation.true:
        held[speaker] = ("knows" if situation.truth == "true" else "believes", 1.0)
    if situation.truth == "true":
        held |= {id: ("knows", 1.0) for id in situation.by if evidence.snapshot.entities[id].living}
    held |= dict.fromkeys(_alive(fact.suspected_by, evidence), ("suspects", rules.doubt))
    for id in _alive(fact.believed_by, evidence):
        held[id] = ("believes", 1.0 if id == speaker else rules.trust)
    return [] if situation.public else [Stance.unsourced(id, situation.id, *stance) for id, stance in held.items()]


def _relation(fact: AuthoredFact, evidence: Evidence) -> tuple[str, str, str] | tuple[None, None, None]:
    who, relation, of = evidence.person(fact.who), fold(fact.relation)[:40], evidence.person(fact.of)
    return (who, relation, of) if who and relation and of and of != who else (None, None, None)


def _alive(numbers: tuple[int, ...], evidence: Evidence) -> Ids:
    return tuple(id for id in evidence.people(numbers) if evidence.snapshot.entities[id].living)


def _is_known(statement: str, bond: tuple[str, str, str] | None, snapshot: Snapshot) -> bool:
    """The same deed put to another doer is a rival, and no restatement."""
    own, people = content(statement), set(snapshot.names.people_in(statement))
    for other in snapshot.situations.values():
        if other.who and other.relation and other.of and bond == tie(other.who, other.relation, other.of):
            return True
        alike = len(own & content(other.statement)) >= 0.7 * len(own | content(other.statement))
        alike = alike and negated(statement) == negated(other.statement)
        if alike and people == set(snapshot.names.people_in(other.statement)):
            return True
    return False
