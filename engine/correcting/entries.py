"""Adds an entity or a fact, and changes what a world file would say of one."""

from itertools import count
from typing import Any

from pydantic import BaseModel

from untold.engine.correcting.desk import Desk, Made
from untold.engine.correcting.facts import alter_fact, as_list, check_rivals, with_ids
from untold.engine.correcting.steps import record
from untold.engine.files.worldfiles import checked
from untold.engine.world.from_file import opening
from untold.engine.world.snapshot import Snapshot
from untold.engine.world.text.words import one_line
from untold.engine.world.things import state_of, statement_of
from untold.engine.world.time.absorbing import take_in
from untold.engine.world.time.chronicle import Chronicle
from untold.engine.world.time.order import END, Spot
from untold.engine.world.time.resolving import as_steps
from untold.schema.edits import Addition, Alteration, Recording
from untold.schema.errors import InputError
from untold.schema.names import RESERVED, fold, listed
from untold.schema.records import Entity, Note, Situation, Stance, StoredStep
from untold.schema.steps import Give, Set, Step, Witness
from untold.schema.worldfile import ENTRIES, Detail, EntityEntry, SituationEntry, WorldFile

_PLAYED = {"at", "status", "mood", "goal", "trusts"}
_PLAIN = {"aliases", "pronouns", "description", "traits", "player", "extra", "atmosphere", "access"}


def add(edit: Addition, desk: Desk) -> Made:
    before = desk.view.whole()
    snapshot, fields = before.copy(), dict(edit.fields)
    joins = as_list(fields.pop("join", ())) if edit.kind == "character" else []
    if "alias" in fields:
        fields["aliases"] = [*as_list(fields.get("aliases", ())), *as_list(fields.pop("alias"))]
    if edit.kind == "fact":
        entry: BaseModel = checked(
            SituationEntry, with_ids({"statement": edit.name, **fields}, desk), "That can't be added"
        )
        file = WorldFile.model_validate({"situations": [entry]})
    else:
        entry = entity = checked(ENTRIES[edit.kind], {"name": edit.name, **fields}, "That can't be added")
        for name in (entity.name, *entity.aliases):
            check_free(name, snapshot)
        file = WorldFile.model_validate({f"{edit.kind}s": [entry]})
    for new_record in opening(file, snapshot, desk.rules).values():
        known = snapshot.records.get(new_record.key)
        if isinstance(known, Situation):
            raise InputError(f'The world already has this, as "{known.id}": {known.statement}')
        if isinstance(known, Entity) and isinstance(new_record, Entity):  # A group's member, or one now dead.
            new_record = known.model_copy(update={"groups": new_record.groups, "status": new_record.status})
        snapshot.put(new_record)
    if joins:
        _join(snapshot.entity(edit.name).id, joins, [], snapshot)
    new = [fact for fact in snapshot.situations.values() if fact.key not in before.records]
    chronicle = take_in(snapshot, desk.rules, desk.spot_if_given(edit.after, edit.date))
    check_rivals([situation.id for situation in new], snapshot)
    name = (
        f"the fact [{new[0].id}]: {new[0].statement}"
        if edit.kind == "fact"
        else f"the {edit.kind} {snapshot.entity(edit.name).name}"
    )
    return Made(f"Added {name}", before, chronicle)


def check_free(name: str, snapshot: Snapshot, owner: str | None = None) -> None:
    if fold(name) in RESERVED or not name.strip():
        raise InputError(f'"{name}" is blank or a reserved name. Choose another.')
    for other in snapshot.entities.values():
        if other.id != owner and fold(name) in map(fold, (other.name, *other.aliases)):
            raise InputError(f'"{name}" is already a name of the {other.kind} {other.name}.')
        if other.id != owner and fold(name) in map(fold, (other.id, *other.formerly)):
            raise InputError(f'"{name}" was a name of {other.name}, and older files and texts still mean them by it.')


def alter(edit: Alteration, desk: Desk) -> Made:
    if not edit.fields:
        raise InputError("Say what to change.")
    before, chronicle = desk.whole()
    subject = desk.subject(edit.name, before)
    spot = desk.spot_if_given(edit.after, edit.date, edit.insist)
    if isinstance(subject, Entity) and subject.kind == "group" and edit.fields.keys() <= _PLAYED:
        step = checked(Set, {"set": subject.id, "date": edit.date, **edit.fields}, "That can't be set")
        return record(Recording(step=step, after=edit.after, insist=edit.insist), desk)
    if isinstance(subject, Situation):
        alter_fact(subject, edit.fields, spot, chronicle, desk)
        return Made(f"[{subject.id}]: {_worded(edit.fields)}", before, chronicle)
    steps = _alter_entity(subject, dict(edit.fields), spot, chronicle, edit.insist, desk)
    return Made(f"{subject.name}: {_worded(edit.fields)}", before, chronicle, steps)


def _worded(fields: Any) -> str:
    if isinstance(fields, dict) and "value" in fields:
        return _worded(fields["value"])
    if isinstance(fields, dict):
        return ", ".join(
            key if value is None else f"{key.replace('_', ' ')} {_worded(value)}" for key, value in fields.items()
        )
    return listed(map(str, fields)) if isinstance(fields, list | tuple) else one_line(str(fields), 80)


def _alter_entity(
    entity: Entity, fields: dict[str, Any], spot: Spot | None, chronicle: Chronicle, insist: bool, desk: Desk
) -> list[StoredStep]:
    """What someone is, is corrected for all time. Where they are, or who has a thing, changes at a moment."""
    snapshot = chronicle.snapshot
    joins, leaves = (as_list(fields.pop(key, ())) if entity.kind == "character" else [] for key in ("join", "leave"))
    if "alias" in fields:
        fields["aliases"] = list(
            dict.fromkeys((*as_list(fields.get("aliases", entity.aliases)), *as_list(fields.pop("alias"))))
        )
    entry: EntityEntry = checked(
        ENTRIES[entity.kind], {**fields, "name": entity.name}, f"That can't be set for a {entity.kind}"
    )
    given = entry.model_fields_set - {"name"}
    if unsupported := given - _PLAIN - _PLAYED - {"details", "notes", "members", "holder", "known_to"}:
        raise InputError(f"{listed(sorted(unsupported))} can be changed only in a world file.")
    if spot and not given & {*_PLAYED, "details", "holder"}:
        raise InputError(f"{listed(sorted(given or ['A membership']))} holds for all time, so it takes no moment.")
    for alias in entry.aliases:
        check_free(alias, snapshot, entity.id)
    snapshot.put(entity.model_copy(update={field: getattr(entry, field) for field in given & _PLAIN}))
    if "notes" in given:
        note = snapshot.records.get(f"note:{entity.id}") or Note(id=entity.id)
        snapshot.put(note.model_copy(update={"text": entry.notes}))
    _join(entity.id, joins, leaves, snapshot)
    if "members" in given:
        members = snapshot.people(entry.model_dump()["members"])
        for person in snapshot.of_kind("character"):
            _join(person.id, [entity.id] if person.id in members else [], [entity.id], snapshot)
    steps: list[Step] = []
    played = entry.model_dump(include=given & {*_PLAYED, "holder", "known_to"})
    if played and entity.kind == "character":
        steps.append(Set(set=entity.id, **played))
    elif played:
        moved = {"to": played.get("holder"), "at": played.get("at"), "by": played.get("known_to", ()), "taken": True}
        steps.append(checked(Give, {"give": entity.id, **moved}, "That can't be set"))
    for detail, value in entry.details.items():
        steps += _detail(entity, fold(detail), value, spot, chronicle)
    spot, numbers = spot or (desk.spot(steps[0], None) if steps else Spot()), count(1)
    chronicle.go_to(spot.start(desk.tick) if steps else END)
    stored = [
        made
        for step in steps
        for made in as_steps(step, snapshot, desk.rules, spot, desk.tick, numbers, insisted=insist)
    ]
    for made in stored:
        chronicle.add(made)
    chronicle.go_to()
    return stored


def _detail(entity: Entity, detail: str, given: Detail, spot: Spot | None, chronicle: Chronicle) -> list[Step]:
    """With a moment it changes then. Otherwise it has always been so, and today's value was a mistake."""
    snapshot = chronicle.snapshot
    known = [
        situation
        for situation in snapshot.situations.values()
        if (situation.about, situation.detail) == (entity.id, detail)
    ]
    current = next((situation for situation in known if situation.true), None)
    if current and not spot:
        if current.hidden != given.secret:
            state = "a secret" if current.hidden else "no secret"
            raise InputError(f'That detail is {state}. To change who knows it, set the fact "{current.id}" itself.')
        snapshot.put(
            current.model_copy(
                update={"value": given.value, "statement": statement_of(entity.name, detail, given.value)}
            )
        )
        return []
    situation = state_of(snapshot, entity, detail, chronicle.rules, value=given.value)
    knowers = snapshot.people((*given.known_to, *([entity.id] if entity.living else []))) if given.secret else ()
    if situation.key not in snapshot.records:
        situation = situation.model_copy(update={"public": not given.secret, "hidden": given.secret})
    if spot or known:
        snapshot.put(situation)
        return [Witness(witness=situation.id, by=knowers)]
    snapshot.put(situation.model_copy(update={"truth": "true"}))
    for id in knowers:
        snapshot.put(Stance.unsourced(id, situation.id, "knows", 1.0))
    return []


def _join(id: str, joins: list[str], leaves: list[str], snapshot: Snapshot) -> None:
    joined, left = ({snapshot.entity(name, "group").id for name in names} for names in (joins, leaves))
    entity = snapshot.entities[id]
    snapshot.put(entity.model_copy(update={"groups": tuple(sorted(set(entity.groups) - left | joined))}))
