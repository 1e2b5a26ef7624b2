"""A world's state at one tick, as a world file to edit."""

from collections import defaultdict
from typing import Any

import yaml
from pydantic import BaseModel

from untold.schema.changes import FORMAT
from untold.schema.records import Entity, Situation, Trust
from untold.schema.snapshot import Snapshot
from untold.schema.worldfile import WorldFile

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


def state_file(world: Snapshot, name: str | None = None, exported: str | None = None) -> WorldFile:
    trusts: dict[str, dict[str, float]] = defaultdict(dict)
    for record in world.records.values():
        if isinstance(record, Trust):
            trusts[record.character][world.name(record.other)] = record.trust

    def entry(entity: Entity) -> dict[str, Any]:
        fields = entity.model_dump(include=_PLAIN, exclude_defaults=True)
        if entity.kind == "group":
            fields["members"] = [each.name for each in world.of_kind("character") if entity.id in each.groups]
        if entity.kind == "character":
            fields |= {"at": world.name(entity.at) if entity.at else None, "trusts": trusts[entity.id]}
        return fields

    sections = {
        f"{kind}s": [entry(each) for each in sorted(world.of_kind(kind), key=lambda each: each.id)]
        for kind in ("character", "group", "location", "object", "concept")
    }
    situations = [_situation(world, world.situations[id]) for id in sorted(world.situations)]
    return WorldFile.model_validate(
        {"name": name, "format": FORMAT, "exported": exported, **sections, "situations": situations}
    )


def _situation(world: Snapshot, situation: Situation) -> dict[str, Any]:
    fields = {key: value for key, value in situation.model_dump(exclude={"record", "grew_from"}).items() if value != ""}
    for key in ("involves", "concerns", "by"):
        fields[key] = [world.name(id) for id in fields[key]]
    stances = sorted(world.stances_on(situation.id), key=lambda each: each.character)
    stances = [each for each in stances if world.entities[each.character].kind == "character"]
    for kind in ("believes", "suspects", "disbelieves"):
        fields[kind] = {world.name(each.character): each.confidence for each in stances if each.stance == kind}
    fields["knows"] = [world.name(each.character) for each in stances if each.stance == "knows"]
    fields["unaware"] = [world.name(id) for id in situation.by if not world.stance(id, situation.id)]
    return fields


def as_yaml(model: BaseModel) -> str:
    fields = model.model_dump(mode="json", exclude_defaults=True)
    return yaml.safe_dump(fields, sort_keys=False, allow_unicode=True, width=120, default_flow_style=None)
