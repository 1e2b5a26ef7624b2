"""Gives a place in story time to what has been put straight into a world, by a file or by an invention."""

from collections import defaultdict
from collections.abc import Collection

from untold.engine.world.snapshot import Snapshot
from untold.engine.world.time.cells import as_unhappened, changed_cells, put_cells, strands_of_cells
from untold.engine.world.time.chronicle import Chronicle, step_of
from untold.engine.world.time.order import OPENING, Spot
from untold.engine.world.time.replacing import replace_everywhere
from untold.schema.happenings import Cells, Fix
from untold.schema.links import references
from untold.schema.records import Entity, Record, Situation, StoredStep
from untold.schema.settings import Rules


def take_in(snapshot: Snapshot, rules: Rules, spot: Spot | None = None) -> Chronicle:
    """Bring a whole world's steps in line with the edits that have been put into it since its last `take`.

    With a spot, they all happen there. Otherwise they correct the opening, or happen now if steps have built on that.
    """
    old, chronicle = snapshot.edited, Chronicle(snapshot, rules)
    in_play = {strand for step in chronicle.steps for strand in (*step.changes, *step.reads)}
    if not spot and not chronicle.steps:
        return chronicle
    for step in absorbed(snapshot, old, spot or chronicle.latest(), None if spot else in_play):
        chronicle.add(step)
    named = {key for step in chronicle.steps for key in (*references(step), *step.brings)}
    for key, was in old.items():
        now = snapshot.records.get(key)
        if not now and key in named:
            replace_everywhere(chronicle, key, None)
        elif isinstance(was, Situation) and isinstance(now, Situation) and _rules_of(was) != _rules_of(now):
            chronicle.go_to(OPENING)
    chronicle.go_to()
    return chronicle


def _rules_of(situation: Situation) -> tuple[object, ...]:
    """What of a situation decides how steps play."""
    return situation.contradicts, situation.slot, situation.by, situation.kind


def absorbed(
    snapshot: Snapshot, old: dict[str, Record | None], spot: Spot, in_play: Collection[str] | None = None
) -> list[StoredStep]:
    """Take some edits to cells out again, and give the steps that make them at this spot. `old` is from before them.

    With `in_play`, only those on these strands are. No step has touched the others, so they are part of the opening.
    """

    def is_in_play(strand: str) -> bool:
        kind, _, id = strand.partition(":")
        rivals = snapshot.rivals(id) if kind == "situation" and id in snapshot.situations else []
        return in_play is None or strand in in_play or any(rival.key in in_play for rival in rivals)

    new = [snapshot.records[key] for key, was in old.items() if not was]
    brought = [record for record in new if isinstance(record, Entity | Situation) and is_in_play(record.key)]
    unhappened: dict[str, Record | None] = {record.key: as_unhappened(record) for record in brought}
    were, are = changed_cells(old | unhappened, snapshot)
    later = {
        key: cell
        for key, cell in are.items()
        if any(map(is_in_play, strands_of_cells({key: cell or were[key]}))) and _still_matters(key, snapshot)
    }
    put_cells(snapshot, {key: were[key] for key in later})
    fixes = as_fixes(later, were)
    brings = tuple(record.key for record in brought)
    return [
        step_of(fix, spot, snapshot.tick + 1, number, brings=brings if number == 1 else ())
        for number, fix in enumerate(fixes or ([Fix(cells={})] if brings else []), 1)
    ]


def as_fixes(cells: Cells, were: Cells | None = None, yields: bool = False) -> list[Fix]:
    """One for each strand, so that playing one again draws in no other. `were` says what a dropped cell was about."""
    by_strand: dict[str, Cells] = defaultdict(dict)
    for key, cell in sorted(cells.items()):
        by_strand[next(strands_of_cells({key: cell or (were or {}).get(key)}))][key] = cell
    fixes = []
    for strand, own in by_strand.items():
        kind, _, id = strand.partition(":")
        fixes.append(Fix(cells=own, situations=(id,) if kind == "situation" else (), yields=yields))
    return fixes


def _still_matters(key: str, snapshot: Snapshot) -> bool:
    """A stance or a tie may have gone because what it joins has."""
    kind, _, ids = key.partition(":")
    first, _, second = ids.partition("\n")
    return not second or (
        second in snapshot.entities and first in (snapshot.situations if kind == "stance" else snapshot.entities)
    )
