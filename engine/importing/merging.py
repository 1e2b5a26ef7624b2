"""A three-way merge of what a file says, what it said before, and what the world holds now."""

from collections.abc import Iterator
from typing import Any

from untold.engine.world.from_file import both_true
from untold.engine.world.snapshot import Snapshot
from untold.schema.errors import ConflictError
from untold.schema.links import references
from untold.schema.names import fold
from untold.schema.records import Entity, Node, Record, Situation, Stance, Tie
from untold.schema.worldfile import WorldFile

_SHOWN = 20


def merge(
    snapshot: Snapshot, file: WorldFile, stated: dict[str, Record], before: dict[str, Record], others: dict[str, Record]
) -> None:
    """Apply the file's edits. `others` is what other files said, which this one may edit but not remove."""
    named_only = {f"entity:{fold(entry.name)}" for _, entry in file.entities if entry.model_fields_set == {"name"}}
    bare = named_only - set(before)
    restated = {key: old for key, old in others.items() if old.subject in stated and old.subject not in bare}
    base = {**others, **before}
    conflicts: list[str] = []
    for key, new in stated.items():
        old, now = base.get(key), snapshot.records.get(key)
        if isinstance(now, Entity) and isinstance(new, Entity) and key in bare:
            # A name alone refers to someone, and can only settle their kind or add them to a group.
            new = now.model_copy(update={"groups": tuple(sorted({*new.groups, *now.groups})), "kind": new.kind})
            old = now
        conflicts += _edit(snapshot, old, new, now)
    removed = [old for key, old in {**restated, **before}.items() if key not in stated]
    for old in removed:
        if (now := snapshot.records.get(old.key)) and not (isinstance(old, Node) and old.key in others):
            if _fields(now) == _fields(old) or isinstance(now, Entity):
                snapshot.drop(now)
            else:
                conflicts.append(f"{_named(snapshot, now)} is gone from the file, but has changed in the world")
    if removed:
        conflicts += _left_dangling(snapshot)
    conflicts += _true_rivals(snapshot, stated)
    if conflicts:
        more = [f"and {len(conflicts) - _SHOWN} more"] if len(conflicts) > _SHOWN else []
        raise ConflictError(
            "The file conflicts with what has happened in the world, so nothing was imported:\n"
            + "".join(f"  - {conflict}\n" for conflict in (*conflicts[:_SHOWN], *more))
            + "Take those edits out, or edit today's state instead.",
            "export_state",
            conflicts=conflicts,
        )


def _true_rivals(snapshot: Snapshot, stated: dict[str, Record]) -> Iterator[str]:
    for key in stated:
        situation = snapshot.records.get(key)
        if isinstance(situation, Situation) and situation.truth == "true":
            rival = next((rival for rival in snapshot.rivals(situation.id) if rival.true), None)
            if rival:
                yield both_true(situation, rival)


def _fields(record: Record | None) -> dict[str, Any]:
    """What a file can say of a record."""
    if isinstance(record, Stance):
        return {"stance": f"{record.stance} ({record.confidence:g})"}
    return record.model_dump(exclude={"grew_from", "drawn"}) if record else {}


def _edit(snapshot: Snapshot, old: Record | None, new: Record, now: Record | None) -> list[str]:
    if old is None and now is None:
        snapshot.put(new)
        return []
    was, wanted, found = _fields(old), _fields(new), _fields(now)
    edited = [field for field in wanted if wanted[field] != was.get(field) and wanted[field] != found.get(field)]
    if not edited:
        return []
    if now is None and old and isinstance(new, Stance):
        return [f"{_named(snapshot, new)} was edited, but has been closed in the world"]
    if clashes := [field for field in edited if now and found[field] != was.get(field)]:
        return [
            f'{_named(snapshot, new)}: the file gives {field} "{wanted[field]}", but it is now "{found[field]}"'
            for field in clashes
        ]
    updated = new
    if now and isinstance(new, Node):
        updated = now.model_copy(update={field: wanted[field] for field in edited})
    snapshot.put(updated)
    if isinstance(updated, Situation) and not updated.true:  # Only what is true can be known.
        for stance in snapshot.stances_on(updated.id):
            if stance.stance == "knows" and stance.via:
                snapshot.put(stance.model_copy(update={"stance": "believes"}))
    return []


def _left_dangling(snapshot: Snapshot) -> list[str]:
    needed = {
        key: record for record in snapshot.records.values() for key in references(record) if key not in snapshot.records
    }
    return [
        f'"{key.partition(":")[2]}" is gone from the file, but a {user.record} needs it' for key, user in needed.items()
    ]


def _named(snapshot: Snapshot, record: Record) -> str:
    def name(id: str) -> str:
        return snapshot.name(id) if id in snapshot.entities else id

    if isinstance(record, Stance):
        return f'{name(record.character)}\'s stance on "{record.situation}"'
    if isinstance(record, Tie):
        return f"{name(record.character)}'s trust in {name(record.other)}"
    return record.name if isinstance(record, Entity) else f'"{record.id}"'
