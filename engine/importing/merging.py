"""A three-way merge of what a file says, what it said before, and what the world holds now."""

from collections.abc import Iterator
from typing import Any

from untold.engine.world.from_file import Stated, both_true
from untold.engine.world.snapshot import Snapshot
from untold.schema.errors import ConflictError
from untold.schema.links import references
from untold.schema.names import bulleted, listed
from untold.schema.records import Entity, Node, Note, Record, Situation, Stance, StoredStep, Tie

_SHOWN = 20
_GATHERED = ("aliases", "groups", "links", "involves")  # Each file adds to these, and takes out only its own.
_KEYS = {"text": "notes"}  # Where a file's key differs from the field's name.

Statement = dict[str, Stated]  # All that one file says, by each record's key.


def merge(snapshot: Snapshot, stated: Statement, before: Statement, others: list[Statement]) -> list[str]:
    """Apply the file's edits, and say what they replaced or removed. An entry that another file has too stays."""
    merging = _Merge(snapshot, before, others)
    for key, new in stated.items():
        merging.edit(key, new)
    if gone := [old for key, old in before.items() if key not in stated]:
        for old in gone:
            merging.remove(old)
        for key in stated.keys() & before.keys():  # A public belief is stated of everyone, even one who is now removed.
            held = snapshot.records.get(key)
            if isinstance(held, Stance) and held.character not in snapshot.entities and not held.via:
                snapshot.drop(held)
        merging.conflicts += _left_dangling(snapshot)
    if conflicts := [*merging.conflicts, *_impossible(snapshot, stated)]:
        raise ConflictError(
            "The file conflicts with what has happened in the world, so nothing was imported:"
            f"{bulleted(conflicts, _SHOWN)}\nTake those edits out, or edit today's state instead.",
            "export_state",
            conflicts=conflicts,
        )
    said = {
        "Replaced what came from elsewhere": merging.replaced,
        "Removed, as the file no longer has it": merging.removed,
        "Brought back, with only what the file has changed": merging.returned,
        "Kept, as another file has it too": merging.kept,
    }
    return [f"{what}: {listed(names, 6)}." for what, names in said.items() if names]


class _Merge:
    def __init__(self, snapshot: Snapshot, before: Statement, others: list[Statement]) -> None:
        self._snapshot = snapshot
        self._before = before
        self._others = others
        self.conflicts: list[str] = []
        self.replaced: list[str] = []
        self.removed: list[str] = []
        self.kept: list[str] = []
        self.returned: list[str] = []

    def edit(self, key: str, new: Stated) -> None:
        old, now = self._before.get(key), self._snapshot.records.get(key)
        others = [other[key] for other in self._others if key in other]
        if now is None:
            self._bring_in(new.record, [old] if old else others)
        elif old is None or old != new:
            update = dict(self._changes(new, old, others, now))
            if update:
                self._put(now.model_copy(update=update) if isinstance(now, Node) else new.record)

    def remove(self, old: Stated) -> None:
        record = old.record
        now = self._snapshot.records.get(record.key)
        sharing = [other[record.key] for other in self._others if record.key in other and other[record.key].entered]
        if now is None:
            return
        if isinstance(record, Node) and (sharing or not old.entered):
            self.edit(record.key, _as_shared(old, sharing))
            if old.entered:
                self.kept.append(_named(self._snapshot, now))
        elif _as_played(now) == _as_played(record):
            self.removed.append(_named(self._snapshot, now))
            self._snapshot.drop(now)
        else:
            self.conflicts.append(f"{_named(self._snapshot, now)} is gone from the file, but has changed in the world")

    def _bring_in(self, record: Record, earlier: list[Stated]) -> None:
        """What was imported once and is gone from the world stays gone, unless the file has changed it."""
        if any(_fields(old.record) == _fields(record) for old in earlier):
            return
        if earlier and isinstance(record, Stance):
            self.conflicts.append(f"{_named(self._snapshot, record)} was edited, but has been closed in the world")
        else:
            self._put(record)
            if earlier and isinstance(record, Entity | Situation):
                self.returned.append(_named(self._snapshot, record))

    def _changes(self, new: Stated, old: Stated | None, others: list[Stated], now: Record) -> Iterator[tuple[str, Any]]:
        """Each field that is to change, with its value."""
        was, found = _fields(old.record) if old else {}, _fields(now)
        theirs = [(other, _fields(other.record)) for other in others]
        for field, wanted in _fields(new.record).items():
            named, had, value = _names(new, field), old is not None and _names(old, field), found[field]
            edited = old is not None and wanted != was[field] and (new.entered or named or had)
            if wanted == value or not (edited or (named and not had)):
                continue
            given = [fields[field] for other, fields in theirs if _names(other, field)]
            if field in _GATHERED:
                items = _gathered(field, value, was[field] if had else (), wanted)
                if field in ("aliases", "groups"):
                    self.removed += [
                        f'"{item}" in {_named(self._snapshot, now, field)}' for item in value if item not in items
                    ]
                yield field, items
            elif old and value == was[field]:
                if had and not named:
                    self.removed.append(_named(self._snapshot, now, field))
                yield field, wanted
            elif not named or (value not in given and (wanted in given or (old and not edited))):
                continue  # The world has moved on from what a file said, and this one says nothing new.
            elif _is_blank(now, field) or value in given:
                if not _is_blank(now, field) and field != "imported":
                    self.replaced.append(_named(self._snapshot, now, field))
                yield field, wanted
            else:
                clash = f'the file gives {_KEYS.get(field, field)} "{wanted}", but it is now "{value}"'
                self.conflicts.append(f"{_named(self._snapshot, now)}: {clash}")

    def _put(self, record: Record) -> None:
        self._snapshot.put(record)
        if isinstance(record, Situation) and not record.true:  # Only what is true can be known.
            for stance in self._snapshot.stances_on(record.id):
                if stance.stance == "knows" and stance.via:
                    self._snapshot.put(stance.model_copy(update={"stance": "believes"}))


def _as_shared(old: Stated, others: list[Stated]) -> Stated:
    """A record with only what other files say of it too."""
    model = type(old.record)
    shared = {
        name: value for name, value in old.record if any(getattr(other.record, name) == value for other in others)
    }
    required = {name: value for name, value in old.record if model.model_fields[name].is_required()}
    return Stated(model(**required | shared), frozenset(name for name in shared if _names(old, name)), old.entered)


def _names(stated: Stated, field: str) -> bool:
    return stated.named is None or field in stated.named


def _fields(record: Record) -> dict[str, Any]:
    """What a file can say of a record."""
    if isinstance(record, Stance):
        return {"stance": f"{record.stance} ({record.confidence:g})"}
    return record.model_dump(exclude={"grew_from", "drawn", "formerly"})


def _as_played(record: Record) -> dict[str, Any]:
    """Of an entity, only what happens to it counts as a change. Plans and readings note much else on it."""
    return record.model_dump(include={"status", "mood", "goal"}) if isinstance(record, Entity) else _fields(record)


def _is_blank(record: Record, field: str) -> bool:
    if not isinstance(record, Node):
        return False
    return getattr(record, field) in (type(record).model_fields[field].default, "concept" if field == "kind" else None)


def _gathered(field: str, found: tuple[str, ...], own: tuple[str, ...], wanted: tuple[str, ...]) -> tuple[str, ...]:
    if found == own:
        return wanted
    kept = [item for item in found if item in wanted or item not in own]
    items = dict.fromkeys((*kept, *(item for item in wanted if item not in own)))
    return tuple(sorted(items) if field == "groups" else items)


def _impossible(snapshot: Snapshot, stated: Statement) -> Iterator[str]:
    for key in stated:
        record = snapshot.records.get(key)
        if isinstance(record, Situation) and record.truth == "true":
            if rival := next((rival for rival in snapshot.rivals(record.id) if rival.true), None):
                yield both_true(record, rival)
        elif isinstance(record, Stance) and record.stance == "knows":
            situation = snapshot.situations.get(record.situation)
            if situation and situation.truth == "false":
                yield f"{_named(snapshot, record)} is that they know it, but the world has it as false"


def _left_dangling(snapshot: Snapshot) -> list[str]:
    needed = {
        key: record
        for record in snapshot.records.values()
        if not isinstance(record, StoredStep)
        for key in references(record)
        if key not in snapshot.records
    }
    return [
        f'"{key.partition(":")[2]}" is gone from the file, but {_needing(snapshot, user)} needs it'
        for key, user in needed.items()
    ]


def _needing(snapshot: Snapshot, record: Record) -> str:
    return (
        _named(snapshot, record)
        if isinstance(record, Stance | Tie | Entity | Situation | Note)
        else f"a {record.record}"
    )


def _named(snapshot: Snapshot, record: Record, field: str | None = None) -> str:
    def name(id: str) -> str:
        return snapshot.name(id) if id in snapshot.entities else id

    if isinstance(record, Stance):
        return f'{name(record.character)}\'s stance on "{record.situation}"'
    if isinstance(record, Tie):
        return f"{name(record.character)}'s trust in {name(record.other)}"
    if isinstance(record, Note):
        return f"the notes on {name(record.id)}"
    subject = record.name if isinstance(record, Entity) else f'"{record.id}"'
    return f"`{field}` of {subject}" if field else subject
