"""Admits what a reading adds to the world: entities, and changes of mood, goal, trust and place."""

from untold.engine.reading.gate.evidence import DroppedError, Evidence
from untold.engine.world.text.words import has_phrase
from untold.schema.names import RESERVED, fold
from untold.schema.proposals import NewEntity, Shift
from untold.schema.records import Entity
from untold.schema.settings import Rules
from untold.schema.steps import Set

TRUST_GAINED, TRUST_LOST = 0.15, 0.3


def admit_entity(proposed: NewEntity, evidence: Evidence) -> Entity:
    name, passage = " ".join(proposed.name.split()), evidence.passage
    if not has_phrase(passage.text, fold(name).removeprefix("the ")) or len(name) > 60 or fold(name) in RESERVED:
        raise DroppedError(f'the name "{name[:60]}", which is not in the text')
    if evidence.snapshot.names.candidates(name):
        raise DroppedError(f'the name "{name}", which the world already has')
    access = 0.5 if proposed.kind == "location" else 1.0
    return Entity(
        id=fold(name), kind=proposed.kind, name=name, access=access, invented=not passage.authored, extra=True
    )


def admit_shift(proposed: Shift, evidence: Evidence, rules: Rules) -> Set:
    snapshot, value = evidence.snapshot, " ".join(proposed.value.split())[:160]
    person = evidence.living(proposed.person)
    name = snapshot.name(person)
    if not evidence.line(proposed.sentence) or (snapshot.entities[person].player and not evidence.passage.authored):
        raise DroppedError(f"a change to {name} that cites no sentence, or steers a player")
    match proposed.what:
        case "place" if place := snapshot.names.find(value, "location"):
            return Set(set=person, at=place.id)
        case "trusts" | "distrusts" if other := _other(value, evidence):
            now = snapshot.trust(person, other)
            moved = (rules.trust if now is None else now) + (TRUST_GAINED if proposed.what == "trusts" else -TRUST_LOST)
            return Set(set=person, trusts={other: round(min(max(moved, 0.1), 1.0), 3)})
        case "mood" | "goal" if value:
            return Set.model_validate({"set": person, proposed.what: value})
    raise DroppedError(f'a change to {name} that names the unknown "{value}"')


def _other(value: str, evidence: Evidence) -> str | None:
    if value.isdecimal():
        return evidence.person(int(value))
    found = evidence.snapshot.names.find(value, "character")
    return found.id if found else None
