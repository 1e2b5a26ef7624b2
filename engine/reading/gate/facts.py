"""Admits a new situation. What the narration shows is true, and what a character merely claims stays open."""

import hashlib
from dataclasses import dataclass

from untold.engine.reading.gate.disclosures import item
from untold.engine.reading.gate.novelties import DroppedError, Novelties
from untold.engine.world.from_file import situation_id
from untold.engine.world.snapshot import Snapshot
from untold.engine.world.text.people import people_in
from untold.engine.world.text.words import content, coverage, mentions, negated
from untold.schema.names import fold
from untold.schema.proposals import AuthoredFact, NewSituation
from untold.schema.records import Ids, Record, Situation, Stance, StanceKind, Truth
from untold.schema.relations import tie
from untold.schema.settings import IMPORTANCE
from untold.schema.steps import Disclosing, Tell, Witness

# A detail that a scene throws up should rarely outweigh what the story was built on.
INCIDENTAL = 0.4
_PASSING = ("observation", "possession", "plan", "promise")
_PASSING_FOR_AN_AUTHOR = (*_PASSING, "love", "conflict", "danger", "health")


@dataclass(frozen=True)
class Fact:
    records: list[Record]
    step: Disclosing | None
    refutes: str = ""  # An open situation that this shows to be false.


def incidental(situation: Situation) -> bool:
    """Whether a writer's text threw it up as no secret. People may well learn such a thing between scenes."""
    return bool(situation.quote) and situation.importance < INCIDENTAL


def admit_fact(proposed: NewSituation, novelties: Novelties) -> Fact:
    fact = AuthoredFact(**proposed.model_dump())
    snapshot, statement, relation = novelties.snapshot, " ".join(fact.statement.split()), _relation(fact, novelties)
    quote = _cited(statement, fact.sentence, novelties)
    if (not novelties.passage.authored and novelties.gives_away(statement)) or _restates(statement, relation, snapshot):
        raise DroppedError(f'"{statement}", which restates what the world has')
    kind = fold(fact.kind) if fold(fact.kind) in IMPORTANCE else "observation"
    speaker = novelties.living(fact.said_by) if fact.said_by else ""
    known_to = tuple(id for id in _alive(fact.known_to, novelties) if id != speaker)
    rival = _rival(fact, bool(speaker), novelties)
    if speaker and not fact.untrue and {kind, rival and rival.kind} & {"promise", "plan"}:  # To say it is to make it.
        speaker, known_to = "", (speaker, *known_to)
    truth = _truth(fact, bool(speaker), rival, novelties.passage.authored)
    doers = tuple(filter(None, (item(novelties.reading.people, number) for number in fact.done_by)))
    named = [
        id
        for id, each in snapshot.entities.items()
        if each.kind != "reader" and mentions(statement, snapshot.spellings(id))
    ]
    situation = Situation(
        id=f"{situation_id(statement, snapshot)}-{hashlib.sha256(novelties.passage.text.encode()).hexdigest()[:4]}",
        statement=statement,
        kind=kind,
        importance=round(novelties.rules.importance_of(kind) * (1 if fact.reach == "secret" else INCIDENTAL), 3),
        truth=truth,
        public=fact.reach == "common" and truth != "false" and not (speaker and rival),
        # Whoever is only said to have done it may or may not know, so they have no gap on it until it is settled.
        involves=tuple(id for id in dict.fromkeys((*named, *doers)) if truth != "open" or id not in doers),
        by=doers,
        contradicts=(rival.id,) if rival else (),
        slot=rival.slot if rival else "",
        invented=not novelties.passage.authored,
        quote=quote if novelties.passage.authored else "",
        **relation,
    )
    stances = _stances(fact, situation, speaker, novelties)
    refutes = rival.id if rival and rival.truth == "open" and truth in ("later", "true") else ""
    if speaker:
        told = Tell(tell=situation.id, speaker=speaker, to=known_to, proof=fact.proof and not fact.untrue, quote=quote)
        return Fact([situation, *stances], told if known_to else None, refutes)
    if truth == "false":
        return Fact([situation, *stances], None)
    return Fact(
        [situation, *stances],
        Witness(witness=situation.id, by=(*known_to, *_doers(situation, novelties)), quote=quote),
        refutes,
    )


def _cited(statement: str, sentence: int, novelties: Novelties) -> str:
    line = novelties.evidence.line(sentence)
    people = [name for id in novelties.reading.people for name in novelties.snapshot.names_of(id)]
    if not line or len(statement) > 300 or coverage(statement, " ".join([novelties.evidence.text, *people])) < 0.4:
        raise DroppedError(f'"{statement[:80]}", which the text doesn\'t show')
    return line.text[:2000]


def _doers(situation: Situation, novelties: Novelties) -> list[str]:
    """Whoever did it knows. If the reader names nobody, it is whomever the statement starts with."""
    snapshot, opening = novelties.snapshot, " ".join(situation.statement.split()[:2])
    named = [
        id
        for id in novelties.passage.present
        if mentions(opening, snapshot.spellings(id)) and "'s" not in fold(opening)
    ]
    return [id for id in situation.by or named if snapshot.entities[id].living]


def _rival(fact: AuthoredFact, claimed: bool, novelties: Novelties) -> Situation | None:
    """What it goes against. A deed can't be undone: a writer's fact then stands beside it, and a model's is dropped."""
    rival = novelties.snapshot.situations.get(item(novelties.reading.situations, fact.ends))
    authored = novelties.passage.authored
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
    return "later" if not claimed else "true" if fact.proof else "open"


def _stances(fact: AuthoredFact, situation: Situation, speaker: str, novelties: Novelties) -> list[Stance]:
    """Those that the text gives with no disclosure to rest on."""
    held: dict[str, tuple[StanceKind, float]] = {}
    if speaker and (situation.true or fact.untrue):
        held[speaker] = ("disbelieves" if fact.untrue else "knows" if situation.truth == "true" else "believes", 1.0)
    if situation.truth == "true":
        held |= {id: ("knows", 1.0) for id in situation.by if novelties.snapshot.entities[id].living}
    held |= dict.fromkeys(_alive(fact.suspected_by, novelties), ("suspects", novelties.rules.doubt))
    for id in _alive(fact.believed_by, novelties):
        held[id] = ("believes", 1.0 if id == speaker else novelties.rules.trust)
    return [
        Stance.unsourced(id, situation.id, stance, confidence)
        for id, (stance, confidence) in held.items()
        if not situation.public
    ]


def _relation(fact: AuthoredFact, novelties: Novelties) -> dict[str, str]:
    who, of = (item(novelties.reading.people, number) for number in (fact.who, fact.of))
    word = fold(fact.relation)[:40]
    return {"who": who, "relation": word, "of": of} if who and word and of not in ("", who) else {}


def _alive(numbers: tuple[int, ...], novelties: Novelties) -> Ids:
    ids = (item(novelties.reading.people, number) for number in numbers)
    return tuple(id for id in ids if id and novelties.snapshot.entities[id].living)


def _restates(statement: str, relation: dict[str, str], snapshot: Snapshot) -> bool:
    """The same deed put to another doer is a rival, and no restatement."""
    own = content(statement)
    for other in snapshot.situations.values():
        if relation and other.relation and tie(**relation) == tie(other.who, other.relation, other.of):
            return True
        alike = len(own & content(other.statement)) >= 0.7 * len(own | content(other.statement))
        alike = alike and negated(statement) == negated(other.statement)
        if alike and people_in(statement, (), snapshot) == people_in(other.statement, (), snapshot):
            return True
    return False
