"""The part of a world that steps change, a cell at a time, and the strands by which steps depend on one another.

A strand is a situation with its stances, someone's life, their place and state of mind, or one's trust in another.
A place or a thing that a step only names is a strand that never changes.
"""

from collections.abc import Iterator, Mapping
from typing import Any

from untold.engine.world.snapshot import Snapshot
from untold.schema.happenings import Cells, Fix, Gather, Happening, Settle
from untold.schema.records import LIFE, Disclosure, Meeting, Record, Situation, Stance, Trust
from untold.schema.steps import Deny, Dies, Discover, Forget, Give, Set, Speech, Tell, Witness, learners

PLAYED_FIELDS = {"entity": ("at", "status", "mood", "goal"), "situation": ("truth", "public")}
_WHOLE: dict[str, type[Stance | Disclosure | Trust | Meeting]] = {
    "stance": Stance,
    "disclosure": Disclosure,
    "trust": Trust,
    "meeting": Meeting,
}


def is_readers(record: Record | None, snapshot: Snapshot) -> bool:
    """A Reader learns in the order of telling, so their stances are no part of story time."""
    holder = snapshot.entities.get(record.character) if isinstance(record, Stance) else None
    return holder is not None and holder.kind == "reader"


def changed_cells(old: Mapping[str, Record | None], snapshot: Snapshot) -> tuple[Cells, Cells]:
    """The cells in which some records differ from the snapshot's: as they were, and as they are."""
    were: Cells = {}
    are: Cells = {}
    for key, was in old.items():
        kind, now = key.partition(":")[0], snapshot.records.get(key)
        if kind in _WHOLE and was != now and not is_readers(was or now, snapshot):
            were[key], are[key] = as_cell(was), as_cell(now)
        elif kind in PLAYED_FIELDS and was and now:
            fields = [field for field in PLAYED_FIELDS[kind] if getattr(was, field) != getattr(now, field)]
            if fields:
                were[key], are[key] = ({field: getattr(record, field) for field in fields} for record in (was, now))
    return were, are


def as_cell(record: Record | None) -> dict[str, Any] | None:
    return record.model_dump(mode="json", exclude_defaults=True) if record else None


def put_cells(snapshot: Snapshot, cells: Cells) -> None:
    for key, fields in cells.items():
        kind, now = key.partition(":")[0], snapshot.records.get(key)
        if fields is None:
            if now:
                snapshot.drop(now)
        elif kind in _WHOLE:
            snapshot.put(_WHOLE[kind](**fields))
        elif now:
            snapshot.put(now.model_copy(update=fields))


def record_in(key: str, fields: dict[str, Any] | None) -> Record | None:
    """For a cell that is a whole record."""
    return _WHOLE[key.partition(":")[0]](**fields) if fields else None


def life(character: str) -> str:
    return f"life:{character}"


def read_by_others(strands: set[str]) -> set[str]:
    """Those that a step can depend on without changing them."""
    return {strand for strand in strands if strand.startswith(("life:", "trust:"))}


def strands_of_cells(cells: Cells) -> Iterator[str]:
    for key, fields in cells.items():
        kind, _, id = key.partition(":")
        match kind:
            case "entity":
                yield from (life(id) if field == "status" else f"state:{id}" for field in fields or ())
            case "meeting":
                yield from (f"state:{one}" for one in id.split("\n"))
            case "stance":
                yield "situation:" + id.partition("\n")[0]
            case "disclosure" if fields:
                yield f"situation:{fields['situation']}"
            case "trust" | "situation":
                yield key


def situations_in(happening: Happening) -> list[str]:
    match happening:
        case Witness():
            return [happening.witness, *happening.mistaken.values()]
        case Tell() | Deny() | Discover() | Forget():
            return [happening.situation]
        case Settle():
            return [happening.settle]
        case Fix():
            return list(happening.situations)
    return []


def taking_part(happening: Happening) -> list[str]:
    """Those who must be alive for it."""
    match happening:
        case Speech():
            return [happening.speaker, *happening.to, *happening.unseen, *happening.staged_for, *happening.in_on_it]
        case Witness():
            return [*learners(happening), *happening.mistaken]
        case Discover() | Dies():
            return [*happening.by, *happening.unseen]
        case Give():
            return [id for id in (happening.to, happening.giver, *happening.by, *happening.unseen) if id]
        case Forget():
            return list(happening.by)
        case Gather():
            return list(happening.present)
    return []


def strands(happening: Happening, situation: Situation | None) -> tuple[set[str], set[str]]:
    """Those that it may change, and those that it reads. `situation` is the one that it makes true, if any."""
    changes = {f"situation:{id}" for id in situations_in(happening)}
    reads = set(map(life, taking_part(happening)))
    if situation:
        changes.add(situation.key)
        if situation.detail == LIFE and situation.about:
            changes.add(life(situation.about))
    match happening:
        case Speech():
            hearers = (*happening.to, *happening.unseen, *happening.staged_for)
            reads.update(f"trust:{hearer}\n{happening.speaker}" for hearer in hearers)
        case Set():
            changes.update(f"trust:{happening.set}\n{other}" for other in happening.trusts)
            named = happening.model_dump(include=set(PLAYED_FIELDS["entity"]), exclude_none=True)
            changes.update(strands_of_cells({f"entity:{happening.set}": named}))
            reads.update([f"named:{happening.at}"] if happening.at else [])
        case Give():
            reads.add(f"named:{happening.give}")
        case Dies():
            changes.add(life(happening.dies))
        case Gather():
            changes.update(f"state:{id}" for id in happening.present)
        case Fix():
            changes.update(strands_of_cells(happening.cells))
    return changes, reads


def as_unhappened(record: Record) -> Record:
    """A situation as it stands before the story has it, so that it is no rival to anything earlier."""
    if isinstance(record, Situation) and record.true:
        return record.model_copy(update={"truth": "later"})
    return record
