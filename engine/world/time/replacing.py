"""Puts one entity or situation in another's place through all of a world's history, or takes it out of that."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

from pydantic import BaseModel

from untold.engine.world.things import slot_of
from untold.engine.world.time.cells import as_cell, record_in
from untold.engine.world.time.chronicle import Chronicle
from untold.engine.world.time.order import OPENING
from untold.schema.happenings import Cells, Fix, Happening, as_stored, happening_of
from untold.schema.links import named_by
from untold.schema.records import (
    BONDS,
    Account,
    Entity,
    Meeting,
    Note,
    Record,
    Situation,
    Stance,
    StoredStep,
    Tie,
    account_id,
)
from untold.schema.steps import Dies, Give, Set

M = TypeVar("M", bound=BaseModel)

# The fields, of any record or step, that hold the ids of each kind.
_FIELDS = {
    "entity": {
        *("at", "groups", *BONDS.values(), "links", "involves", "concerns", "by", "kept_by", "who", "of", "about"),
        *("holder", "place", "cast", "lead", "pov", "viewpoint", "present", "location", "character", "noticed"),
        *("characters", "other", "speaker", "perceivers", "unseen", "in_on_it", "staged_for", "to", "giver", "give"),
        *("dies", "set", "unnoticed", "crowd", "origins", "trusts", "mistaken", "viewpoints"),
    },
    "situation": {
        *("secret", "contradicts", "caused_by", "focus", "shown", "opens", "discloses", "relies", "situation"),
        *("witness", "discover", "tell", "deny", "forget", "settle", "situations", "mistaken", "facts", "learns"),
    },
}
# Without one of these, the rest means nothing.
_VITAL = {
    *("who", "of", "about", "holder", "place", "character", "other", "speaker", "give", "dies", "set"),
    *("situation", "witness", "discover", "tell", "deny", "forget", "settle"),
}


def replace_everywhere(chronicle: Chronicle, key: str, new: str | None) -> None:
    """Drops the record with this key, and leaves the chronicle at the opening. Its snapshot is a whole world."""
    chronicle.go_to(OPENING)
    snapshot, (kind, _, old) = chronicle.snapshot, key.partition(":")
    swap, orphans = _Swap(kind, old, new), []
    for own_key in [own_key for own_key in snapshot.records if not own_key.startswith("step:")]:
        record = snapshot.records[own_key]
        swapped = None if record.key == key else swap.record(record)
        if isinstance(record, Situation) and not swapped and record.key != key:
            orphans.append(record.key)
        elif swapped != record:
            snapshot.drop(record)
            if swapped:
                snapshot.put(_joined(swapped, snapshot.records.get(swapped.key)))
    chronicle.rewrite(swap.step)
    for orphan in orphans:
        replace_everywhere(chronicle, orphan, None)


def played_without(step: StoredStep, key: str) -> StoredStep | None:
    """A step that has been played, as it stands with an entity or a situation taken out. It isn't played again."""
    kind, _, id = key.partition(":")
    swap = _Swap(kind, id, None)
    if not (swapped := swap.step(step)):
        return None
    before = json.dumps(swap.cells(json.loads(step.before)), ensure_ascii=False, sort_keys=True)
    changes, reads = (
        tuple(strand for strand in strands if key not in named_by(strand)) for strands in (step.changes, step.reads)
    )
    return swapped.model_copy(update={"before": before, "changes": changes, "reads": reads})


def with_situations(record: Record, ids: Mapping[str, str | None]) -> Record | None:
    """One record, with other ids for some situations. None if it can't be without one that is gone."""
    swapped: Record | None = record
    for old, new in ids.items():
        if isinstance(swapped, Situation) and swapped.id == old:
            swapped = swapped.model_copy(update={"id": new}) if new else None
        elif swapped and old != new:
            swapped = _Swap("situation", old, new).record(swapped)
    return swapped


def _joined(moved: Record, there: Record | None) -> Record:
    """Where both had one, the surer stance stands, and notes are put together."""
    if isinstance(moved, Stance) and isinstance(there, Stance):
        return max(there, moved, key=lambda stance: (stance.stance == "knows", stance.confidence))
    if isinstance(moved, Note) and isinstance(there, Note):
        text, links = f"{there.text}\n\n{moved.text}".strip(), tuple(dict.fromkeys((*there.links, *moved.links)))
        return there.model_copy(update={"text": text, "links": links, "imported": there.imported and moved.imported})
    return there or moved


@dataclass(frozen=True)
class _Swap:
    """Each method gives None for what can't be without the old one."""

    kind: str
    old: str
    new: str | None

    def record(self, record: Record) -> Record | None:
        swapped = self._fields(record)
        if isinstance(swapped, Note) and (self.kind, swapped.id) == ("entity", self.old):
            return swapped.model_copy(update={"id": self.new}) if self.new else None
        if swapped == record:
            return record
        match swapped:
            case Account():
                return swapped.model_copy(update={"id": account_id(swapped.scene, swapped.character)})
            case Tie() if swapped.character == swapped.other:
                return None
            case Meeting():
                one, other = sorted((swapped.character, swapped.other))
                return swapped.model_copy(update={"character": one, "other": other})
            case Situation():
                moved = swapped.about != getattr(record, "about", None)
                slot = (
                    slot_of(swapped.about, swapped.detail)
                    if moved and swapped.about and swapped.detail
                    else swapped.slot
                )
                others = {
                    field: tuple(id for id in getattr(swapped, field) if id != swapped.id)
                    for field in ("contradicts", "caused_by")
                }
                return (
                    None
                    if swapped.who and swapped.who == swapped.of
                    else swapped.model_copy(update={"slot": slot, **others})
                )
            case Entity():
                return swapped.model_copy(update={"groups": tuple(sorted(swapped.groups))})
        return swapped

    def step(self, step: StoredStep) -> StoredStep | None:
        happening, swapped = self._happening(happening_of(step)), self._fields(step)
        if isinstance(happening, Set | Dies) and not swapped:  # They live or die all the same.
            swapped = step.model_copy(update={"situation": None})
        if not happening or not swapped:
            return None
        brings = tuple(key for key in step.brings if key != f"{self.kind}:{self.old}")
        return swapped.model_copy(update={**as_stored(happening), "brings": brings})

    def _happening(self, happening: Happening) -> Happening | None:
        swapped = self._fields(happening)
        if isinstance(swapped, Fix):
            return swapped.model_copy(update={"cells": self.cells(swapped.cells)})
        return None if isinstance(swapped, Give) and not (swapped.to or swapped.at) else swapped

    def cells(self, cells: Cells) -> Cells:
        swapped: Cells = {}
        for key, fields in cells.items():
            kind, _, ids = key.partition(":")
            if kind in ("entity", "situation") and fields:
                id = self._id(ids) if kind == self.kind else ids
                moved = {"at": self._id(fields["at"])} if self.kind == "entity" and "at" in fields else {}
                swapped |= {f"{kind}:{id}": fields | moved} if id else {}
            elif fields:
                whole = record_in(key, fields)
                if whole and (record := self.record(whole)):
                    swapped[record.key] = as_cell(record)
            else:
                kinds = {"stance": ("situation", "entity"), "disclosure": ("disclosure",)}.get(
                    kind, ("entity", "entity")
                )
                parts = [self._id(id) if of == self.kind else id for of, id in zip(kinds, ids.split("\n"), strict=True)]
                swapped |= {f"{kind}:" + "\n".join(filter(None, parts)): None} if all(parts) else {}
        return swapped

    def _id(self, id: str | None) -> str | None:
        return self.new if id == self.old else id

    def _fields(self, model: M) -> M | None:
        update: dict[str, Any] = {}
        for field in _FIELDS[self.kind] & type(model).model_fields.keys():
            value = getattr(model, field)
            if value == self.old:
                if self.new is None and field in _VITAL:
                    return None
                update[field] = self.new
            elif isinstance(value, tuple) and self.old in value:
                update[field] = tuple(dict.fromkeys(filter(None, map(self._id, value))))
            elif isinstance(value, dict) and value:  # Keyed by people. Only `mistaken` has situations for values.
                pairs = [
                    (self._id(id), item) if self.kind == "entity" else (id, self._id(item))
                    for id, item in value.items()
                ]
                update[field] = {id: item for id, item in pairs if id and item is not None}
        return model.model_copy(update=update) if update else model
