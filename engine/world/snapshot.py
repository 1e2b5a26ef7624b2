"""A world, or the part of one that a job needs, at one tick."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from untold.engine.world.names import Names
from untold.schema.changes import Edits
from untold.schema.names import EVERYONE, fold, unknown
from untold.schema.records import Entity, EntityKind, Ids, Meeting, Record, Situation, Stance, Trust

R = TypeVar("R")


class Snapshot:
    """Records with the look-ups that the rules need. It notes what is put and dropped, until `take`."""

    def __init__(self, records: Iterable[Record] = (), tick: int = 0) -> None:
        self.tick = tick
        self.records: dict[str, Record] = {}
        self.entities: dict[str, Entity] = {}
        self.situations: dict[str, Situation] = {}
        self._stances: dict[str, dict[str, Stance]] = defaultdict(dict)
        self._slots: dict[str, set[str]] = defaultdict(set)
        self._contradicted_by: dict[str, set[str]] = defaultdict(set)
        self._guises: dict[str, Situation] = {}
        self._names: Names | None = None
        self._before: dict[str, Record | None] = {}
        self._watched: dict[str, Record | None] | None = None
        for record in records:
            self._index(record)

    def copy(self, with_edits: bool = False) -> "Snapshot":
        """With `with_edits`, the copy's `take` also gives what has been put and dropped here so far."""
        copied = Snapshot(self.records.values(), self.tick)
        copied._before = dict(self._before) if with_edits else {}
        return copied

    def load(self, record: Record) -> None:
        """Add a record that the world already has. That is no edit."""
        if record.key not in self.records:
            self._index(record)

    def put(self, record: Record) -> None:
        old = self.records.get(record.key)
        if old:
            self._unindex(old)
        self._note(record.key, old)
        self._index(record)

    def drop(self, record: Record) -> None:
        self._note(record.key, record)
        self._unindex(record)
        del self.records[record.key]
        if isinstance(record, Entity):
            del self.entities[record.id]
        elif isinstance(record, Situation):
            del self.situations[record.id]

    @contextmanager
    def watching(self) -> Iterator[dict[str, Record | None]]:
        """Gives each record that is put or dropped meanwhile, as it was at first."""
        watched: dict[str, Record | None] = {}
        self._watched = watched
        try:
            yield watched
        finally:
            self._watched = None

    @property
    def edited(self) -> dict[str, Record | None]:
        """Each record that has changed since the last `take`, as it was then."""
        return {key: old for key, old in self._before.items() if old != self.records.get(key)}

    def take(self) -> Edits:
        """The edits since the last `take`. They make one change, so the clock moves on."""
        before, self._before = self._before, {}
        self.tick += 1
        put, dropped = [], []
        for key, old in before.items():
            new = self.records.get(key)
            if new and new != old:
                put.append(new)
            elif old and not new:
                dropped.append(old)
        return Edits(put=tuple(put), drop=tuple(dropped))

    def stance(self, character: str, situation: str) -> Stance | None:
        if self.situations[situation].common:
            return Stance(character=character, situation=situation, stance="knows", confidence=1.0)
        return self._stances[situation].get(character)

    def stances_on(self, situation: str) -> list[Stance]:
        return list(self._stances[situation].values())

    def holds(self, character: str, situation: str) -> bool:
        stance = self.stance(character, situation)
        return stance is not None and stance.holds

    def rivals(self, situation: str) -> list[Situation]:
        """The situations that can't be true together with this one."""
        record = self.situations[situation]
        ids = {*record.contradicts, *self._contradicted_by[situation]}
        if record.slot:
            ids |= self._slots[record.slot]
        return [self.situations[id] for id in sorted(ids - {situation}) if id in self.situations]

    def held_rivals(self, character: str, situation: str) -> list[Stance]:
        stances = (self.stance(character, rival.id) for rival in self.rivals(situation))
        return [stance for stance in stances if stance and stance.holds]

    def own_secret(self, character: str, situation: Situation) -> bool:
        """Whether it is a secret that they hold, and would guard."""
        hidden = situation.truth != "false" and not situation.common
        return hidden and character in situation.keepers and self.holds(character, situation.id)

    def guards(self, character: str, situation: Situation, listeners: Ids, confidant: float) -> bool:
        """People keep their secrets from strangers, and from whoever neither holds them nor is trusted outright."""
        safe = [self.holds(id, situation.id) or (self.trust(character, id) or 0) >= confidant for id in listeners]
        return self.own_secret(character, situation) and not (listeners and all(safe))

    def trust(self, character: str, other: str) -> float | None:
        record = self.records.get(Trust(character=character, other=other, trust=0).key)
        return record.trust if isinstance(record, Trust) else None

    def meeting(self, one: str, other: str) -> Meeting:
        never = Meeting(character=min(one, other), other=max(one, other), scenes=0)
        record = self.records.get(never.key)
        return record if isinstance(record, Meeting) else never

    def every(self, model: type[R]) -> list[R]:
        return [record for record in self.records.values() if isinstance(record, model)]

    def of_kind(self, kind: EntityKind) -> list[Entity]:
        return [entity for entity in self.entities.values() if entity.kind == kind]

    def living(self) -> list[str]:
        return [entity.id for entity in self.entities.values() if entity.living]

    def name(self, entity: str) -> str:
        return self.entities[entity].name

    @property
    def names(self) -> Names:
        if self._names is None:
            self._names = Names(self.entities, self._guises)
        return self._names

    def entity(self, name: str, *kinds: EntityKind) -> Entity:
        return self.names.resolve(name, *kinds)

    def people(self, names: Iterable[str]) -> tuple[str, ...]:
        """The ids of these characters, with groups and `everyone` spelled out as their living members."""
        ids: list[str] = []
        for name in names:
            if (known := self.entities.get(fold(name))) and known.kind == "character":
                ids.append(known.id)
                continue
            if fold(name) == EVERYONE:
                ids += self.living()
                continue
            entity = self.entity(name, "character", "group", "reader")
            if entity.kind == "group":
                ids += [id for id in self.living() if entity.id in self.entities[id].groups]
            else:
                ids.append(entity.id)
        return tuple(dict.fromkeys(ids))

    def situation(self, name: str) -> Situation:
        """The situation with this id or statement."""
        if name in self.situations:
            return self.situations[name]
        for situation in self.situations.values():
            if fold(name).rstrip(".") in (
                fold(situation.id),
                fold(situation.statement).rstrip("."),
                *situation.formerly,
            ):
                return situation
        raise unknown("situation", name, self.situations)

    def _note(self, key: str, old: Record | None) -> None:
        self._before.setdefault(key, old)
        if self._watched is not None:
            self._watched.setdefault(key, old)

    def _index(self, record: Record) -> None:
        self.records[record.key] = record
        match record:
            case Stance():
                self._stances[record.situation][record.character] = record
            case Entity():
                self.entities[record.id] = record
                if self._names:
                    self._names.add(record)
            case Situation():
                self.situations[record.id] = record
                if record.slot:
                    self._slots[record.slot].add(record.id)
                if record.guise:
                    self._guises[record.id] = record
                    if self._names:
                        self._names.changed()
                for other in record.contradicts:
                    self._contradicted_by[other].add(record.id)

    def _unindex(self, record: Record) -> None:
        match record:
            case Stance():
                del self._stances[record.situation][record.character]
            case Entity() if self._names:
                self._names.remove(record)
            case Situation():
                if self._guises.pop(record.id, None) and self._names:
                    self._names.changed()
                if record.slot:
                    self._slots[record.slot].discard(record.id)
                for other in record.contradicts:
                    self._contradicted_by[other].discard(record.id)
