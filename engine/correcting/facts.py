"""Corrects a fact: its words, its truth, and who holds it."""

from typing import Any

from untold.engine.correcting.desk import Desk
from untold.engine.files.worldfiles import checked
from untold.engine.world.beliefs.events import only_truth_is_known
from untold.engine.world.from_file import both_true
from untold.engine.world.snapshot import Snapshot
from untold.engine.world.time.absorbing import as_fixes
from untold.engine.world.time.cells import changed_cells, put_cells
from untold.engine.world.time.chronicle import Chronicle, step_of
from untold.engine.world.time.order import END, OPENING, Spot
from untold.schema.errors import InputError
from untold.schema.names import fold, listed
from untold.schema.records import Situation, Stance, StanceKind
from untold.schema.worldfile import SituationEntry

_OF_PEOPLE = ("concerns", "by", "kept_by")
_OF_SITUATIONS = ("contradicts", "caused_by")
_STANCES: tuple[StanceKind, ...] = ("knows", "believes", "suspects", "disbelieves")
_PLAIN = {"statement", "kind", "importance", "hidden"}
_CHANGEABLE = {*_PLAIN, "truth", "public", "involves", "slot", "unaware", *_OF_PEOPLE, *_OF_SITUATIONS, *_STANCES}


def alter_fact(fact: Situation, fields: dict[str, Any], spot: Spot | None, chronicle: Chronicle, desk: Desk) -> None:
    """With no moment it has been so from the opening. Whatever the steps would then make of it, it is so today."""
    snapshot = chronicle.snapshot
    entry = checked(
        SituationEntry, with_ids({"statement": fact.statement, **fields}, desk), "That can't be set for a fact"
    )
    given = entry.model_fields_set
    if unsupported := given - _CHANGEABLE:
        raise InputError(
            f"{listed(sorted(unsupported))} can't be changed. Add another fact, and merge this one into it."
        )
    update = entry.model_dump(include=given & {*_PLAIN, *_OF_SITUATIONS})
    update |= {field: snapshot.people(getattr(entry, field)) for field in given & set(_OF_PEOPLE)}
    update |= {"slot": fold(entry.slot)} if entry.slot else {}
    involves = [snapshot.entity(name).id for name in entry.involves] if "involves" in given else fact.involves
    update["involves"] = tuple(dict.fromkeys(id for id in (*involves, *update.get("by", ()), fact.about) if id))
    if fact.id in update.get("contradicts", ()):
        raise InputError("A situation can't contradict itself.")
    chronicle.go_to(OPENING)
    snapshot.put(snapshot.situations[fact.id].model_copy(update=update))
    if not spot:
        _hold(fact.id, entry, snapshot, desk)
    chronicle.go_to(spot.start(desk.tick) if spot else END)
    with snapshot.watching() as old:
        _hold(fact.id, entry, snapshot, desk, only_if_otherwise=not spot)
    were, are = changed_cells(old, snapshot)
    put_cells(snapshot, were)
    for number, fix in enumerate(as_fixes(are, were), 1):
        chronicle.add(step_of(fix, spot or chronicle.latest(), desk.tick, number))
    chronicle.go_to()
    check_rivals([fact.id], snapshot)
    if entry.knows and snapshot.situations[fact.id].truth in ("false", "later"):
        raise InputError("Only what is true can be known. Use `believes`.")


def _hold(id: str, entry: SituationEntry, snapshot: Snapshot, desk: Desk, only_if_otherwise: bool = False) -> None:
    """Make a situation's truth, and the stances on it, what the entry says. Doers know what is true."""
    given, rules = entry.model_fields_set, desk.rules
    situation = snapshot.situations[id].model_copy(update=entry.model_dump(include=given & {"truth", "public"}))
    snapshot.put(situation.model_copy(update={"public": situation.public and situation.truth not in ("false", "past")}))
    wanted: dict[str, tuple[StanceKind, float] | None] = {}
    if given & {"by", "truth"} and situation.truth in ("true", "false"):
        wanted = dict.fromkeys(situation.by, ("knows" if situation.true else "disbelieves", 1.0))
    usual = {"knows": 1.0, "believes": rules.trust, "suspects": rules.doubt, "disbelieves": rules.trust}
    for kind in _STANCES:
        holders = dict.fromkeys(entry.knows) if kind == "knows" else getattr(entry, kind)
        for name, confidence in holders.items():
            wanted |= dict.fromkeys(snapshot.people([name]), (kind, usual[kind] if confidence is None else confidence))
    wanted |= dict.fromkeys(snapshot.people(entry.unaware))
    for character, stance in wanted.items():
        held = snapshot.records.get(Stance.unsourced(character, id, "knows", 1).key)
        if stance and not situation.common and not (only_if_otherwise and getattr(held, "stance", None) == stance[0]):
            snapshot.put(Stance.unsourced(character, id, *stance))
        elif held and not stance:
            snapshot.drop(held)
    only_truth_is_known(snapshot, id)


def with_ids(fields: dict[str, Any], desk: Desk) -> dict[str, Any]:
    return fields | {
        key: [desk.situation(name).id for name in as_list(fields[key])] for key in fields.keys() & _OF_SITUATIONS
    }


def check_rivals(ids: list[str], snapshot: Snapshot) -> None:
    for situation in (snapshot.situations[id] for id in ids):
        for rival in snapshot.rivals(situation.id):
            if situation.true and rival.true and "true" in (situation.truth, rival.truth):
                raise InputError(both_true(situation, rival))


def as_list(given: Any) -> list[str]:
    return [given] if isinstance(given, str) else list(given)
