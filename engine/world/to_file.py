"""A world's state at one tick, as a world file to edit."""

from collections import defaultdict
from typing import Any

import yaml
from pydantic import BaseModel

from untold.engine.world.snapshot import Snapshot
from untold.schema.changes import FORMAT
from untold.schema.records import Entity, Note, Situation, Trust
from untold.schema.worldfile import KINDS, WorldFile

_PLAIN = {
    "name",
    "aliases",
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


def state_file(snapshot: Snapshot, name: str | None = None, exported: str | None = None) -> WorldFile:
    trusts: dict[str, dict[str, float]] = defaultdict(dict)
    for record in snapshot.records.values():
        if isinstance(record, Trust):
            trusts[record.character][snapshot.name(record.other)] = record.trust

    def entry(entity: Entity) -> dict[str, Any]:
        fields = entity.model_dump(include=_PLAIN, exclude_defaults=True)
        if isinstance(note := snapshot.records.get(f"note:{entity.id}"), Note):
            fields |= {"notes": note.text, "links": list(map(snapshot.name, note.links)), "imported": note.imported}
        if entity.kind == "group":
            fields["members"] = [each.name for each in snapshot.of_kind("character") if entity.id in each.groups]
        if entity.kind == "character":
            fields |= {"at": snapshot.name(entity.at) if entity.at else None, "trusts": trusts[entity.id]}
        return fields

    sections = {
        f"{kind}s": [entry(each) for each in sorted(snapshot.of_kind(kind), key=lambda each: each.id)] for kind in KINDS
    }
    for situation in map(snapshot.situations.__getitem__, sorted(snapshot.situations)):
        sections.setdefault("relations" if situation.relation else "situations", []).append(
            _situation(snapshot, situation)
        )
    return WorldFile.model_validate({"name": name, "format": FORMAT, "exported": exported, **sections})


def _situation(snapshot: Snapshot, situation: Situation) -> dict[str, Any]:
    fields = {
        key: value for key, value in situation.model_dump(exclude={"record", "grew_from"}).items() if value is not None
    }
    for key in ("involves", "concerns", "by", "kept_by"):
        fields[key] = [snapshot.name(id) for id in fields[key]]
    stances = sorted(snapshot.stances_on(situation.id), key=lambda each: each.character)
    stances = [each for each in stances if snapshot.entities[each.character].kind == "character"]
    for kind in ("believes", "suspects", "disbelieves"):
        fields[kind] = {snapshot.name(each.character): each.confidence for each in stances if each.stance == kind}
    fields["knows"] = [snapshot.name(each.character) for each in stances if each.stance == "knows"]
    doers = situation.by
    if situation.who and situation.of:
        doers = doers or (situation.who, situation.of)
        fields |= {
            "who": snapshot.name(situation.who),
            "of": snapshot.name(situation.of),
            "secret": not situation.public,
        }
    fields["unaware"] = [
        snapshot.name(id) for id in (*doers, *situation.kept_by) if not snapshot.stance(id, situation.id)
    ]
    return fields


def as_file(file: WorldFile, suffix: str) -> bytes:
    return (
        file.model_dump_json(exclude_defaults=True, indent=2) if suffix.lower() == ".json" else as_yaml(file)
    ).encode()


def as_yaml(model: BaseModel) -> str:
    fields = model.model_dump(mode="json", exclude_defaults=True)
    return yaml.safe_dump(fields, sort_keys=False, allow_unicode=True, width=120, default_flow_style=None)
