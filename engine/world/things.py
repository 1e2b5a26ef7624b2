"""Whereabouts, lives and details. Each value is a situation in a slot, so people can miss it or be wrong about it."""

import hashlib
from collections.abc import Mapping
from typing import Any, NamedTuple

from slugify import slugify

from untold.engine.world.snapshot import Snapshot
from untold.engine.world.text.words import content, has_phrase
from untold.schema.errors import AmbiguousNameError
from untold.schema.names import bulleted, fold, unknown
from untold.schema.records import LIFE, WHEREABOUTS, Entity, Situation
from untold.schema.settings import Rules


class Whereabouts(NamedTuple):
    situation: Situation
    holder: str | None
    place: str | None


def situation_id(statement: str, snapshot: Snapshot) -> str:
    """The id of a situation that was given none: the same for the same statement, and never another's."""
    stem = slugify(statement, max_length=40, word_boundary=True, save_order=True) or "situation"
    id, number = stem, 1
    while id in snapshot.situations and fold(snapshot.situations[id].statement) != fold(statement):
        number += 1
        id = f"{stem}-{number}"
    return id


def named_situation(situations: Mapping[str, Situation], name: str) -> Situation:
    """By id or statement, or by words that only one statement has."""
    if name in situations:
        return situations[name]
    wanted = fold(name).rstrip(".")
    for situation in situations.values():
        if wanted in (fold(situation.id), fold(situation.statement).rstrip("."), *situation.formerly):
            return situation
    found = [
        known for known in situations.values() if content(name) and content(name) <= content(known.statement, known.id)
    ]
    found = [known for known in found if has_phrase(known.statement, name)] or found  # Words in a row count for more.
    if len(found) > 1:
        choices = bulleted([f"{situation.id}: {situation.statement}" for situation in found], 8)
        raise AmbiguousNameError(
            f'"{name}" could be any of these. Give an id, or more words.{choices}',
            name=name,
            candidates=[situation.id for situation in found],
        )
    if not found:
        raise unknown("situation", name, situations)
    return found[0]


def whereabouts(snapshot: Snapshot, thing: str) -> list[Whereabouts]:
    """Everywhere that it is, was or is said to be. A plain situation counts if it ties it to one holder or place."""
    found = []
    for situation in sorted(snapshot.situations.values(), key=lambda situation: situation.id):
        if (situation.about, situation.detail) == (thing, WHEREABOUTS):
            found.append(Whereabouts(situation, situation.holder, situation.place))
        elif thing in situation.involves and not situation.about and situation.kind == "possession":
            things, people, places = (
                [id for id in situation.involves if snapshot.entities[id].kind == kind]
                for kind in ("object", "character", "location")
            )
            if things == [thing] and len(places) == 1:
                found.append(Whereabouts(situation, None, places[0]))
            elif things == [thing] and len(people) == 1 and not places:
                found.append(Whereabouts(situation, people[0], None))
    return found


def slot_of(about: str, detail: str) -> str:
    return f"{detail} of {about}"


def statement_of(name: str, detail: str, value: str | None, holder: str | None = None, place: str | None = None) -> str:
    """All of its arguments are names, as a reader is to see them."""
    subject = name[0].upper() + name[1:]
    if detail == LIFE:
        return f"{subject} is {value}."
    if holder:
        return f"{holder} has {mid_sentence(name)}."
    if detail == WHEREABOUTS:
        return f"{subject} is {value or f'at {mid_sentence(place or name)}'}."
    return f"{subject}'s {detail}: {value}."


def mid_sentence(name: str) -> str:
    return name[0].lower() + name[1:] if name.startswith(("The ", "A ", "An ")) else name


def state_of(snapshot: Snapshot, about: Entity, detail: str, rules: Rules, **value: str | None) -> Situation:
    """The situation that gives a detail this `value`, `holder` or `place`. If the world has none, one yet to happen."""
    holder, place, worded = value.get("holder"), value.get("place"), value.get("value")
    plain: list[Situation] = []
    for found in whereabouts(snapshot, about.id) if detail == WHEREABOUTS else ():
        if (found.holder, found.place, fold(found.situation.value or "")) == (holder, place, fold(worded or "")):
            return found.situation
        plain += [] if found.situation.about else [found.situation]
    for known in snapshot.situations.values() if detail != WHEREABOUTS else ():
        if (known.about, known.detail, fold(known.value or "")) == (about.id, detail, fold(worded or "")):
            return known
    names = [snapshot.name(id) if id else None for id in (holder, place)]
    statement = statement_of(about.name, detail, worded, *names)
    kind = {WHEREABOUTS: "possession", LIFE: "death" if worded == "dead" else "health"}.get(detail, "observation")
    fields: dict[str, Any] = {"holder": holder, "place": place, "value": worded}
    return Situation(
        id=_own_id(statement, about.id, snapshot),
        statement=statement,
        kind=kind,
        importance=rules.importance_of(kind),
        truth="later",
        involves=tuple(id for id in (about.id, holder, place) if id),
        contradicts=tuple(other.id for other in plain),
        slot=next(
            (known.slot for known in snapshot.situations.values() if (known.about, known.detail) == (about.id, detail)),
            slot_of(about.id, detail),
        ),
        about=about.id,
        detail=detail,
        **fields,
    )


def _own_id(statement: str, about: str, snapshot: Snapshot) -> str:
    """Its ending keeps it from being the id of a situation that the snapshot has left out."""
    stem = slugify(statement, max_length=40, word_boundary=True, allow_unicode=True)
    id = f"{stem}-{hashlib.sha256(f'{about} {statement}'.encode()).hexdigest()[:4]}"
    while id in snapshot.situations:
        id += "+"
    return id
