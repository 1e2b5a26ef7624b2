"""A world, or the part of one that a job needs, at one tick."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from untold.schema.changes import Edits
from untold.schema.errors import InputError
from untold.schema.names import EVERYONE, fold, listed, unknown
from untold.schema.records import Entity, EntityKind, Meeting, Record, Situation, Stance, Trust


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
        self._name_parts: Counter[str] | None = None  # How many characters have each word in their name.
        self._before: dict[str, Record | None] = {}
        for record in records:
            self._index(record)

    def copy(self) -> "Snapshot":
        return Snapshot(self.records.values(), self.tick)

    def load(self, record: Record) -> None:
        """Add a record that the world already has. That is no edit."""
        if record.key not in self.records:
            self._index(record)

    def put(self, record: Record) -> None:
        if old := self.records.get(record.key):
            self._unindex(old)
        self._before.setdefault(record.key, old)
        self._index(record)

    def drop(self, record: Record) -> None:
        self._before.setdefault(record.key, record)
        self._unindex(record)
        del self.records[record.key]
        if isinstance(record, Entity | Situation):
            del (self.entities if isinstance(record, Entity) else self.situations)[record.id]

    def take(self) -> Edits:
        """The edits since the last `take`. They make one change, so the clock moves on."""
        before, self._before = self._before, {}
        self.tick += 1
        return Edits(
            put=tuple(new for key, old in before.items() if (new := self.records.get(key)) and new != old),
            drop=tuple(old for key, old in before.items() if old and key not in self.records),
        )

    def since(self, earlier: "Snapshot") -> "Snapshot":
        """Itself, with all that differs from an earlier copy noted for `take`."""
        keys = (*self.records, *(key for key in earlier.records if key not in self.records))
        self._before = {key: old for key in keys if (old := earlier.records.get(key)) is not self.records.get(key)}
        return self

    def stance(self, character: str, situation: str) -> Stance | None:
        if self.situations[situation].common:
            return Stance(character=character, situation=situation, stance="knows", confidence=1.0)
        return self._stances[situation].get(character)

    def stances_on(self, situation: str) -> list[Stance]:
        return list(self._stances[situation].values())

    def holds(self, character: str, situation: str) -> bool:
        return bool((stance := self.stance(character, situation)) and stance.holds)

    def rivals(self, situation: str) -> list[Situation]:
        own = self.situations[situation]
        ids = {*own.contradicts, *self._contradicted_by[own.id], *(self._slots[own.slot] if own.slot else ())}
        return [self.situations[id] for id in sorted(ids - {own.id}) if id in self.situations]

    def held_rivals(self, character: str, situation: str) -> list[Stance]:
        stances = (self.stance(character, rival.id) for rival in self.rivals(situation))
        return [stance for stance in stances if stance and stance.holds]

    def own_secret(self, character: str, situation: Situation) -> bool:
        """Whether it is a thing about themselves that they hold and others may not."""
        own = character in (situation.by or situation.involves) and situation.kind not in ("observation", "gossip")
        return own and situation.truth != "false" and not situation.common and self.holds(character, situation.id)

    def trust(self, character: str, other: str) -> float | None:
        found = self.records.get(Trust(character=character, other=other, trust=0).key)
        return found.trust if isinstance(found, Trust) else None

    def meeting(self, one: str, other: str) -> Meeting:
        never = Meeting(character=min(one, other), other=max(one, other), scenes=0)
        found = self.records.get(never.key)
        return found if isinstance(found, Meeting) else never

    def of_kind(self, kind: EntityKind) -> list[Entity]:
        return [entity for entity in self.entities.values() if entity.kind == kind]

    def living(self) -> list[str]:
        return [entity.id for entity in self.entities.values() if entity.living]

    def name(self, entity: str) -> str:
        return self.entities[entity].name

    def guises(self, character: str) -> list[Situation]:
        return [each for each in self._guises.values() if each.true and character in each.by]

    def names_of(self, entity: str) -> list[str]:
        """Every name that it goes by, secret ones included."""
        own = self.entities[entity]
        return [own.name, *own.aliases, *(each.guise for each in self.guises(entity))]

    def spellings(self, entity: str) -> list[str]:
        """How prose might name it: by those names, or a person by a first or last name that is theirs alone."""
        own = self.entities[entity]
        if self._name_parts is None:
            self._name_parts = Counter(part for each in self.of_kind("character") for part in set(each.id.split()))
        parts = own.id.split() if own.living else []
        alone = [part for part in parts[:1] + parts[-1:] if self._name_parts[part] == 1 and len(part.strip(".")) > 2]
        return [*self.names_of(entity), *(part for part in alone if part not in ("the", "mrs", "mrs.", "old"))]

    def entity(self, name: str, *kinds: EntityKind) -> Entity:
        """The entity with this name, alias or guise, in any letter case. A first or last name will do."""
        wanted = fold(name)
        if (exact := self.entities.get(wanted)) and (not kinds or exact.kind in kinds):
            return exact
        pool = [each for each in self.entities.values() if (each.kind in kinds if kinds else each.kind != "reader")]
        disguised = {id for each in self._guises.values() if fold(each.guise) == wanted for id in each.by}
        found = [each for each in pool if each.id in disguised or wanted in map(fold, each.aliases)]
        people = [each for each in pool if each.kind == "character"] if not found else []
        found += [each for each in people if wanted in each.id.split()[:1] + each.id.split()[-1:]]
        if len(found) > 1:
            raise InputError(f'"{name}" could be {listed(each.name for each in found)}. Use the full name.')
        if not found:
            known = [spelling for each in pool for spelling in (each.name, *each.aliases)]
            raise unknown(kinds[0] if kinds else "entity", name, known)
        return found[0]

    def people(self, names: Iterable[str]) -> tuple[str, ...]:
        """The ids of these characters, with groups and `everyone` spelled out as their living members."""
        ids: list[str] = []
        for name in names:
            if fold(name) == EVERYONE:
                ids += self.living()
            elif (entity := self.entity(name, "character", "group", "reader")).kind == "group":
                ids += [id for id in self.living() if entity.id in self.entities[id].groups]
            else:
                ids.append(entity.id)
        return tuple(dict.fromkeys(ids))

    def situation(self, name: str) -> Situation:
        """The situation with this id or statement."""
        if name in self.situations:
            return self.situations[name]
        for each in self.situations.values():
            if fold(name).rstrip(".") in (fold(each.id), fold(each.statement).rstrip(".")):
                return each
        raise unknown("situation", name, self.situations)

    def _index(self, record: Record) -> None:
        self.records[record.key] = record
        match record:
            case Stance():
                self._stances[record.situation][record.character] = record
            case Entity():
                self.entities[record.id], self._name_parts = record, None
            case Situation():
                self.situations[record.id] = record
                self._slots[record.slot].add(record.id)
                if record.guise:
                    self._guises[record.id] = record
                for other in record.contradicts:
                    self._contradicted_by[other].add(record.id)

    def _unindex(self, record: Record) -> None:
        match record:
            case Stance():
                del self._stances[record.situation][record.character]
            case Entity():
                self._name_parts = None
            case Situation():
                self._guises.pop(record.id, None)
                self._slots[record.slot].discard(record.id)
                for other in record.contradicts:
                    self._contradicted_by[other].discard(record.id)
