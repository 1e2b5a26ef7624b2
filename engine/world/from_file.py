"""Turns a world file's entries into the records of its opening state."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from slugify import slugify

from untold.engine.world.snapshot import Snapshot
from untold.engine.world.things import situation_id, slot_of, statement_of
from untold.schema.errors import InputError
from untold.schema.fields import Place
from untold.schema.names import RESERVED, fold
from untold.schema.records import (
    LIFE,
    WHEREABOUTS,
    Entity,
    EntityKind,
    Ids,
    Note,
    Record,
    Situation,
    Stance,
    StanceKind,
    Trust,
)
from untold.schema.relations import stated, tie
from untold.schema.settings import Rules
from untold.schema.steps import Witness
from untold.schema.worldfile import KINDS, EntityEntry, ObjectEntry, RelationEntry, SituationEntry, WorldFile, at

# The fields of a record that a key names, besides any of its own name.
_ALSO_NAMES = {
    "notes": ("text", "imported"),
    "by": ("involves",),
    "secret": ("public", "by"),
    "dead": ("about", "detail", "value", "slot", "involves"),
    "about": ("slot", "involves", "detail"),
}
_NOT_ITS_OWN = {
    "at",
    "trusts",
    "guises",
    "members",
    "notes",
    "links",
    "imported",
    "details",
    "holder",
    "hidden",
    "known_to",
}


@dataclass(frozen=True)
class Stated:
    """A record as one file has it. The fields that it doesn't name are defaults, or follow from those that it does."""

    record: Record
    named: frozenset[str] | None = None  # None for a stance or a trust, which is named whole.
    entered: bool = True  # False for someone whom it only lists as a member of a group.


def stated_by(file: WorldFile, snapshot: Snapshot, rules: Rules) -> dict[str, Stated]:
    return _Opening(file, snapshot, rules).stated()


def opening(file: WorldFile, snapshot: Snapshot, rules: Rules) -> dict[str, Record]:
    """The records that the file states, by key. It may refer to what the world already has."""
    return _Opening(file, snapshot, rules).records()


class _Opening:
    def __init__(self, file: WorldFile, snapshot: Snapshot, rules: Rules) -> None:
        self._merged = {fold(name) for entity in snapshot.entities.values() for name in entity.formerly} - set(
            snapshot.entities
        )
        self._file = file
        self._rules = rules
        self._known = snapshot.situations
        self._snapshot = Snapshot([*snapshot.entities.values(), *snapshot.situations.values()])
        self._stated: dict[str, Record] = {}
        self._keys: dict[str, set[str]] = {}  # Those of the entry for each subject.
        self._killed: set[str] = set()  # Those whom a situation has dead.
        self._joined: dict[str, set[str]] = {}  # The groups that list each character.

    @cached_property
    def _by_statement(self) -> dict[str, str]:
        """The world's situations that an entry with no id may mean."""
        claimed = {entry.id for entry in self._file.situations}
        return {fold(known.statement): id for id, known in self._known.items() if id not in claimed}

    def stated(self) -> dict[str, Stated]:
        stated = {}
        for key, record in self.records().items():
            keys = self._keys.get(record.subject, set())
            named = frozenset((*keys, *(field for key in keys for field in _ALSO_NAMES.get(key, ()))))
            if isinstance(record, Entity):
                own = record.model_copy(update={"groups": tuple(sorted(self._joined.get(record.id, ())))})
                stated[key] = Stated(
                    own,
                    named - {"name"} | {"kind", "groups"} | ({"status"} if record.id in self._killed else set()),
                    entered=bool(keys),
                )
            else:
                stated[key] = Stated(record, named if isinstance(record, Note | Situation) else None)
        return stated

    def records(self) -> dict[str, Record]:
        named: set[str] = set()
        listed = [
            ((f"{kind}s", index), kind, entry)
            for kind in KINDS
            for index, entry in enumerate(getattr(self._file, f"{kind}s"))
            if self._stands(entry)
        ]
        for spot, kind, entity in listed:
            with at(*spot, "name"):
                self._entity(entity, kind, named)
        for spot, _, entity in listed:
            with at(*spot, "links"):
                self._note(entity)
        self._groups()
        entries = [(place, self._declare(place, entry), entry) for place, entry in self._situations()]
        self._characters()
        witnessed = self._witnessed()
        for place, id, entry in entries:
            with at(*place):
                self._situation(id, entry, id in witnessed)
        for place, id, _ in entries:
            with at(*place):
                self._check_rivals(id)
        return self._stated

    def _stands(self, entry: EntityEntry) -> bool:
        """An entry for someone who has since been merged into another says nothing of the one that is left."""
        id = self._id(entry)
        return fold(entry.name) not in self._merged or not any(
            other is not entry and self._id(other) == id for _, other in self._file.entities
        )

    def _id(self, entry: EntityEntry) -> str:
        return self._snapshot.names.id_for(entry.name)

    def _put(self, record: Record) -> None:
        if not isinstance(record, Stance):  # Nothing in a file refers to one.
            self._snapshot.put(record)
        self._stated[record.key] = record

    def _entity(self, entry: EntityEntry, kind: EntityKind, named: set[str]) -> None:
        id = self._id(entry)
        if reserved := [name for name in (entry.name, *entry.aliases) if fold(name) in RESERVED]:
            raise InputError(f'"{reserved[0]}" is a reserved name. Choose another.')
        known = self._snapshot.entities.get(id)
        if known and kind == "concept":  # "concept" also stands for a kind that the file doesn't know.
            kind = known.kind
        if id in named or (known and known.kind not in (kind, "concept")):
            raise InputError(f'"{entry.name}" is already the name of a {self._snapshot.entities[id].kind}.')
        named.add(id)
        self._keys[f"entity:{id}"] = entry.model_fields_set
        self._put(
            Entity(
                id=id,
                kind=kind,
                **entry.model_dump(exclude=_NOT_ITS_OWN),
            )
        )
        if known:  # What the file doesn't say of them still holds for the rest of it.
            said = entry.model_dump(include=entry.model_fields_set & {"aliases", "status"})
            groups = known.groups if entry.model_fields_set == {"name"} else self._unlisted(known.groups)
            self._snapshot.put(known.model_copy(update={"kind": kind, "groups": groups, **said}))

    def _unlisted(self, groups: Ids) -> Ids:
        listed = {self._id(group) for group in self._file.groups if group.members}
        return tuple(group for group in groups if group not in listed)

    def _note(self, entry: EntityEntry) -> None:
        if entry.notes or entry.links:
            links = dict.fromkeys(self._snapshot.entity(name).id for name in entry.links)
            self._put(Note(id=self._id(entry), text=entry.notes, links=tuple(links), imported=entry.imported))

    def _groups(self) -> None:
        for index, group in enumerate(self._file.groups):
            with at("groups", index, "members"):
                for id in self._snapshot.people(group.members):
                    self._joined.setdefault(id, set()).add(self._id(group))
                    self._amend(id, groups=tuple(sorted({*self._snapshot.entities[id].groups, self._id(group)})))

    def _amend(self, id: str, **fields: object) -> None:
        entity = self._snapshot.entities[id]
        self._snapshot.put(entity.model_copy(update=fields))
        self._stated[entity.key] = self._stated.get(entity.key, entity).model_copy(update=fields)

    def _characters(self) -> None:
        for index, entry in enumerate(self._file.characters):
            id = self._id(entry)
            if not self._stands(entry):
                continue
            if entry.at:
                with at("characters", index, "at"):
                    place = self._snapshot.entity(entry.at, "location").id
                self._amend(id, at=place)
            with at("characters", index, "trusts"):
                for other, trust in self._spelled_out(entry.trusts):
                    if other != id:
                        self._put(Trust(character=id, other=other, trust=trust))

    def _situations(self) -> Iterator[tuple[Place, SituationEntry]]:
        for index, character in enumerate(self._file.characters):
            for number, guise in enumerate(character.guises):
                entry = SituationEntry(
                    id=f"guise-{slugify(guise.name)}",
                    statement=f"{guise.name} is really {character.name}.",
                    kind="identity",
                    guise=guise.name,
                    by=(character.name,),
                    knows=guise.known_to,
                )
                yield ("characters", index, "guises", number), entry
        for kind in KINDS:
            for index, entity in enumerate(getattr(self._file, f"{kind}s")):
                if self._stands(entity):
                    yield from (((f"{kind}s", index), entry) for entry in self._states(entity, kind))
        for index, entry in enumerate(self._file.situations):
            yield ("situations", index), entry
        given = set()
        for index, relation in enumerate(self._file.relations):
            with at("relations", index):
                entry = self._relation(relation)
            # Both ends may state one tie, each in its own words. It counts once if they agree on all the rest.
            rest = entry.model_dump_json(exclude={"who", "relation", "of", "statement", "involves", "by"})
            if rest not in given:
                given.add(rest)
                yield ("relations", index), entry

    def _states(self, entity: EntityEntry, kind: EntityKind) -> Iterator[SituationEntry]:
        """Its details and whereabouts. Each id comes from the slot, so that a new value in the file is a correction."""
        name, owner = self._snapshot.name(self._id(entity)), (entity.name,) if kind == "character" else ()
        states: list[dict[str, Any]] = [
            {"detail": fold(detail), "value": given.value, "statement": statement_of(name, detail, given.value)}
            | ({"hidden": True, "by": owner, "knows": given.known_to} if given.secret else {"public": True})
            for detail, given in entity.details.items()
        ]
        if isinstance(entity, ObjectEntry) and (entity.holder or entity.at):
            statement = statement_of(name, WHEREABOUTS, None, entity.holder, entity.at)
            knows = (*entity.known_to, *([entity.holder] if entity.holder else []))
            place = {"holder": entity.holder, "place": entity.at, "hidden": entity.hidden, "knows": knows}
            states.append({"detail": WHEREABOUTS, "statement": statement, "kind": "possession", **place})
        for state in states:
            id = slugify(slot_of(self._id(entity), state["detail"]), allow_unicode=True)
            yield SituationEntry(id=id, about=name, **state)

    def _state(self, entry: SituationEntry) -> dict[str, Any]:
        """The fields of a situation that gives a detail, a whereabouts or a life."""
        if entry.dead:
            about, detail, value = self._snapshot.entity(entry.dead, "character"), LIFE, "dead"
        elif entry.about:
            about, detail, value = self._snapshot.entity(entry.about), entry.detail or WHEREABOUTS, entry.value or ""
        elif entry.detail or entry.value or entry.holder or entry.place:
            raise InputError("This needs `about`: the thing or the person that it tells of.")
        else:
            return {"slot": fold(entry.slot) if entry.slot else None}
        holder = self._snapshot.entity(entry.holder, "character").id if entry.holder else None
        place = self._snapshot.entity(entry.place, "location").id if entry.place else None
        if not (value or holder or place):
            raise InputError("With `about`, give a `holder`, a `place` or a `value`.")
        if detail == LIFE and (value not in ("alive", "dead") or about.kind != "character"):
            raise InputError("A life is a character's, and its value is alive or dead.")
        slot = fold(entry.slot) if entry.slot else slot_of(about.id, detail)
        return {
            "about": about.id,
            "detail": detail,
            "value": value or None,
            "holder": holder,
            "place": place,
            "slot": slot,
        }

    def _relation(self, entry: RelationEntry) -> RelationEntry:
        """It is common knowledge, unless it is secret, untrue, or said to be held by some."""
        who, of = (self._snapshot.entity(name, "character") for name in (entry.who, entry.of))
        if who is of:
            raise InputError(f"{who.name} can't be their own {entry.relation}.")
        held = entry.knows or entry.believes or entry.suspects or entry.disbelieves
        keepers = (who.id, of.id) if entry.secret else ()
        update: dict[str, Any] = {
            "id": entry.id or slugify("-".join(tie(who.id, entry.relation, of.id)), allow_unicode=True),
            "statement": entry.statement or stated(who.name, entry.relation, of.name),
            "public": entry.public or not (entry.secret or held or entry.truth != "true"),
            "by": entry.by or keepers,
            "involves": (*entry.involves, who.id, of.id),
        }
        named = entry.model_fields_set - {"who", "relation", "of"}  # Those only say which tie it is.
        update |= {"who": who.id, "of": of.id}
        return RelationEntry.model_construct(named, **dict(entry) | update)

    def _declare(self, place: Place, entry: SituationEntry) -> str:
        """Every situation gets its id first, so that entries can name those below them."""
        id = entry.id or situation_id(entry.statement, self._snapshot)
        if not entry.id and id not in self._snapshot.situations:
            id = self._by_statement.get(fold(entry.statement), id)
        with at(*place):
            if f"situation:{id}" in self._stated:
                raise InputError(f'Two situations have the id "{id}".')
            by = self._snapshot.people(entry.by) if entry.guise else ()
        self._keys[f"situation:{id}"] = entry.model_fields_set
        self._put(Situation(id=id, statement=entry.statement, guise=entry.guise, by=by))
        return id

    def _witnessed(self) -> set[str]:
        found = set()
        for index, step in enumerate(self._file.history):
            if isinstance(step, Witness):
                with at("history", index):
                    found.add(self._snapshot.situation(step.witness).id)
        return found

    def _situation(self, id: str, entry: SituationEntry, witnessed: bool) -> None:
        with at("by"):
            by = self._snapshot.people(entry.by)
        with at("kept_by"):
            kept_by = self._snapshot.people(entry.kept_by)
        with at("involves"):
            involves = self._involved(entry.involves)
        with at("concerns"):
            concerns = self._snapshot.people(entry.concerns)
        with at("contradicts"):
            contradicts = tuple(self._snapshot.situation(other).id for other in entry.contradicts)
            if id in contradicts:
                raise InputError("A situation can't contradict itself.")
        with at("caused_by"):
            caused_by = tuple(self._snapshot.situation(other).id for other in entry.caused_by)
        state = self._state(entry)
        involves += [state[field] for field in ("about", "holder", "place") if state.get(field)]
        stances = self._stances(entry)
        held = any(kind != "disbelieves" for kind, _ in stances.values())
        truth = "later" if witnessed and not held and entry.truth == "true" else entry.truth
        implied: dict[str, tuple[StanceKind, float]] = {}
        if entry.public and truth in ("false", "past"):
            implied = dict.fromkeys(self._snapshot.living(), ("believes", 1.0))
        if truth != "later":
            implied |= dict.fromkeys((*by, *kept_by), ("disbelieves" if truth == "false" else "knows", 1.0))
        with at("unaware"):
            unaware = self._snapshot.people(entry.unaware)
        situation = Situation(
            id=id,
            **entry.model_dump(
                include={"statement", "kind", "quote", "invented", "hidden", "who", "relation", "of"}, by_alias=False
            ),
            importance=self._rules.importance_of(entry.kind) if entry.importance is None else entry.importance,
            truth=truth,
            public=entry.public and truth not in ("false", "past"),
            involves=tuple(dict.fromkeys((*involves, *by))),
            concerns=concerns,
            by=by,
            kept_by=kept_by,
            contradicts=tuple(dict.fromkeys(contradicts)),
            caused_by=caused_by,
            guise=entry.guise,
            **state,
        )
        self._put(situation)
        if situation.about and (situation.detail, situation.value, truth) == (LIFE, "dead", "true"):
            self._killed.add(situation.about)
            self._amend(situation.about, status="dead")
        for character, (kind, confidence) in (implied | stances).items():
            if not situation.common and character not in unaware:
                kind = "believes" if kind == "knows" and truth == "past" else kind
                self._put(Stance.unsourced(character, id, kind, confidence))

    def _involved(self, names: Ids) -> list[str]:
        """A group is involved along with its members."""
        ids: list[str] = []
        for name in names:
            if fold(name) == "everyone":
                ids += self._snapshot.people([name])
                continue
            entity = self._snapshot.entity(name)
            ids.append(entity.id)
            if entity.kind == "group":
                ids += self._snapshot.people([name])
        return ids

    def _stances(self, entry: SituationEntry) -> dict[str, tuple[StanceKind, float]]:
        """A stance given to someone by name outranks one given to their group."""
        if entry.knows and entry.truth in ("false", "later"):
            with at("knows"):
                raise InputError(f"Only what is true can be known, and this is {entry.truth}. Use `believes`.")
        given: dict[StanceKind, tuple[dict[str, float | None], float]] = {
            "knows": (dict.fromkeys(entry.knows), 1.0),
            "believes": (entry.believes, self._rules.trust),
            "suspects": (entry.suspects, self._rules.doubt),
            "disbelieves": (entry.disbelieves, self._rules.trust),
        }
        by_group: dict[str, tuple[StanceKind, float]] = {}
        by_name: dict[str, tuple[StanceKind, float]] = {}
        for kind, (holders, usual) in given.items():
            with at(kind):
                for name, confidence in holders.items():
                    stance = (kind, usual if confidence is None else round(confidence, 6))
                    if self._is_many(name):
                        by_group = dict.fromkeys(self._snapshot.people([name]), stance) | by_group
                    elif by_name.setdefault(self._snapshot.entity(name, "character").id, stance) != stance:
                        raise InputError(f"{name} has two stances on this situation. Keep one.")
        return by_group | by_name

    def _spelled_out(self, trusts: dict[str, float]) -> list[tuple[str, float]]:
        """Groups come first, so that a trust given to someone by name replaces their group's."""
        names = sorted(trusts, key=lambda name: not self._is_many(name))
        return [(id, trusts[name]) for name in names for id in self._snapshot.people([name])]

    def _is_many(self, name: str) -> bool:
        return fold(name) == "everyone" or self._snapshot.entity(name, "character", "group").kind == "group"

    def _check_rivals(self, id: str) -> None:
        own = self._snapshot.situations[id]
        for rival in self._snapshot.rivals(id):
            if own.true and rival.true and "true" in (own.truth, rival.truth) and rival.key in self._stated:
                raise InputError(both_true(own, rival))


def both_true(one: Situation, other: Situation) -> str:
    return (
        f'"{one.id}" and "{other.id}" are rivals, so they can\'t both be true. Give one `truth: false`, past or later.'
    )
