"""A world's state at one tick, as a world file to edit."""

from collections import defaultdict
from operator import attrgetter
from typing import Any

import yaml
from pydantic import BaseModel

from untold.engine.world.snapshot import Snapshot
from untold.engine.world.things import slot_of
from untold.schema.changes import FORMAT
from untold.schema.records import Entity, Note, Situation, StoredStep, Trust
from untold.schema.worldfile import ENTRIES, KINDS, WorldFile

_PLAIN = {
    "name",
    "aliases",
    "pronouns",
    "description",
    "traits",
    "goal",
    "mood",
    "status",
    "player",
    "extra",
    "atmosphere",
    "access",
    "invented",
}


def state_file(snapshot: Snapshot, world_name: str | None = None, exported: str | None = None) -> WorldFile:
    trusts: dict[str, dict[str, float]] = defaultdict(dict)
    for record in snapshot.records.values():
        if isinstance(record, Trust):
            trusts[record.character][snapshot.name(record.other)] = record.trust

    def entry(entity: Entity) -> dict[str, Any]:
        fields = entity.model_dump(include=_PLAIN & set(ENTRIES[entity.kind].model_fields), exclude_defaults=True)
        if isinstance(note := snapshot.records.get(f"note:{entity.id}"), Note):
            fields |= {"notes": note.text, "links": list(map(snapshot.name, note.links)), "imported": note.imported}
        if entity.kind == "group":
            fields["members"] = [member.name for member in snapshot.of_kind("character") if entity.id in member.groups]
        if entity.kind == "character":
            fields |= {"at": snapshot.name(entity.at) if entity.at else None, "trusts": trusts[entity.id]}
        return fields

    sections: dict[str, Any] = {}
    for kind in KINDS:
        sections[f"{kind}s"] = [entry(entity) for entity in sorted(snapshot.of_kind(kind), key=attrgetter("id"))]
    for situation in sorted(snapshot.situations.values(), key=attrgetter("id")):
        section = "relations" if situation.relation else "situations"
        sections.setdefault(section, []).append(_situation(snapshot, situation))
    last = max(snapshot.every(StoredStep), key=attrgetter("sequence"), default=None)
    sections["date"] = last.date if last and last.date else None
    return WorldFile.model_validate({"name": world_name, "format": FORMAT, "exported": exported, **sections})


def _situation(snapshot: Snapshot, situation: Situation) -> dict[str, Any]:
    fields = {
        key: value
        for key, value in situation.model_dump(exclude={"record", "grew_from", "formerly"}).items()
        if value is not None
    }
    for key in ("involves", "concerns", "by", "kept_by"):
        fields[key] = [snapshot.name(id) for id in fields[key]]
    fields |= {key: snapshot.name(fields[key]) for key in ("about", "holder", "place") if key in fields}
    if situation.about and situation.detail and situation.slot == slot_of(situation.about, situation.detail):
        del fields["slot"]  # It follows from `about`, whose id may be another in a new world.
    stances = sorted(snapshot.stances_on(situation.id), key=attrgetter("character"))
    stances = [stance for stance in stances if snapshot.entities[stance.character].kind == "character"]
    for kind in ("believes", "suspects", "disbelieves"):
        fields[kind] = {snapshot.name(held.character): held.confidence for held in stances if held.stance == kind}
    fields["knows"] = [snapshot.name(held.character) for held in stances if held.stance == "knows"]
    doers = situation.by
    if situation.who and situation.of:
        # One that some hold is no common knowledge anyway, and to call it secret would make its two ends its keepers.
        is_secret = not situation.public and bool(situation.by or not stances)
        if is_secret:
            doers = doers or (situation.who, situation.of)
        fields |= {
            "who": snapshot.name(situation.who),
            "of": snapshot.name(situation.of),
            "secret": is_secret,
        }
    fields["unaware"] = [
        snapshot.name(id) for id in (*doers, *situation.kept_by) if not snapshot.stance(id, situation.id)
    ]
    return fields


def as_file(file: WorldFile, suffix: str) -> bytes:
    text = file.model_dump_json(exclude_defaults=True, indent=2) if suffix.lower() == ".json" else as_yaml(file)
    return text.encode()


def as_yaml(model: BaseModel) -> str:
    fields = model.model_dump(mode="json", exclude_defaults=True)
    return yaml.safe_dump(fields, sort_keys=False, allow_unicode=True, width=120, default_flow_style=None)
