"""Loads as much of a stored world as it takes to play some of its steps again."""

import json
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property

from untold.engine.store.view import View
from untold.engine.world.snapshot import Snapshot
from untold.engine.world.time.absorbing import absorbed
from untold.engine.world.time.cells import changed_cells, read_by_others, strands_of_cells
from untold.engine.world.time.chronicle import Chronicle, strands_of
from untold.engine.world.time.order import END, Order, Spot
from untold.schema.records import Scene, StoredStep
from untold.schema.settings import Rules


class StoredOrder(Order):
    """Good until the view's world is next changed."""

    def __init__(self, view: View, rules: Rules) -> None:
        self._view = view
        self._rules = rules
        self._last: dict[str, StoredStep | None] = {}

    def last_before(self, moment: str) -> StoredStep | None:
        if moment not in self._last:
            rows = self._view.run("read/last_step", moment=moment)
            fields = {key: value for row in rows for key, value in row["step"].items() if value is not None}
            self._last[moment] = StoredStep(**fields) if fields else None
        return self._last[moment]

    def scenes(self) -> list[Scene]:
        return self._scenes

    @cached_property
    def _scenes(self) -> list[Scene]:
        return [Scene(**row["record"]) for row in self._view.run("read/scenes")]

    def is_past(self, moment: str) -> bool:
        last = self.last_before(END)
        return last is not None and last.sequence > moment

    def chronicle(
        self,
        since: str,
        situations: Iterable[str] = (),
        changes: Collection[str] | None = (),
        reads: Iterable[str] = (),
        people: Sequence[str] | None = None,
        also: Iterable[StoredStep] = (),
    ) -> Chronicle:
        """One that can change these situations and strands after a moment, and read those. None is all of them.

        `people` are those whose ties are needed, besides those of the steps. `also` are steps that it must have.
        """
        strands = {*(f"situation:{id}" for id in situations), *(changes or ()), *reads}
        steps: list[StoredStep] = []
        if changes is None:
            steps = self._all_after(since)
            strands.update(strand for step in steps for strand in step.changes)
        elif self.is_past(since):
            steps, strands = self._dependants(since, strands, set(changes))
        steps += also
        tied = None if people is None else sorted({*people, *_ids(strands, "trust", "state")})
        snapshot = self._view.snapshot(_ids(strands, "situation"), tied)
        keys = {key for step in steps for key in json.loads(step.before) if key.startswith("disclosure:")}
        for record in (*steps, *(self._view.records(keys) if keys else ())):
            snapshot.load(record)
        return Chronicle(snapshot, self._rules)

    def chronicle_for(
        self,
        steps: Sequence[StoredStep],
        known: Snapshot,
        since: str,
        rivals: Iterable[str] = (),
        old: StoredStep | None = None,
    ) -> Chronicle:
        """One in which these can be added, and an `old` one removed. `known` has the situations that they name.

        `rivals` are those of any that isn't stored yet.
        """
        changes, reads = {f"situation:{id}" for id in rivals}, set[str]()
        for step in (*steps, old) if old else steps:
            changed, read = strands_of(step, known)
            changes.update(changed, step.changes)
            reads.update(read, step.reads)
        return self.chronicle(since, (), changes, reads, (), [old] if old else [])

    def absorb(self, snapshot: Snapshot, spot: Spot | None = None) -> Chronicle:
        """Make steps of a snapshot's edits to cells: all of them at a spot, or only those that earlier steps bear on.

        Later steps aren't played again, so at a spot in the past the edits must be to what is new.
        """
        in_play = None
        if not spot:
            were, are = changed_cells(snapshot.edited, snapshot)
            strands = sorted({*strands_of_cells(were), *strands_of_cells(are)})
            rivals = [
                rival.key for id in snapshot.situations if f"situation:{id}" in strands for rival in snapshot.rivals(id)
            ]
            rows = self._view.run("read/in_play", strands=[*strands, *rivals]) if strands else []
            in_play = {row["strand"] for row in rows}
        steps = absorbed(snapshot, snapshot.edited, spot or self.latest(), in_play) if spot or in_play else []
        chronicle = Chronicle(snapshot, self._rules)
        for step in steps:
            chronicle.add(step)
        chronicle.go_to()
        return chronicle

    def _all_after(self, since: str) -> list[StoredStep]:
        (row,) = self._view.run("read/dependants", since=since, situations=[], needed=None, dirty=[], loaded=[])
        return [StoredStep(**fields) for fields in row["steps"]]

    def _dependants(self, since: str, needed: set[str], dirty: set[str]) -> tuple[list[StoredStep], set[str]]:
        """Also every strand that is involved. A strand is dirty if it may now come out otherwise.

        A step on no dirty strand is loaded only for the state that it leaves, so what reads it isn't looked for.
        """
        steps: dict[str, StoredStep] = {}
        new_needs, new_dirt = needed | dirty, read_by_others(dirty)
        needed, dirty = set(), set(dirty)
        while True:
            situations = _ids(new_needs, "situation")
            asked = {"needed": sorted(new_needs), "dirty": sorted(new_dirt), "loaded": list(steps)}
            (row,) = self._view.run("read/dependants", since=since, situations=situations, **asked)
            needed.update(new_needs, row["rivals"])
            steps |= {fields["id"]: StoredStep(**fields) for fields in row["steps"]}
            was_dirty = set(dirty)
            for step in sorted(steps.values(), key=lambda step: step.sequence):
                if not dirty.isdisjoint((*step.changes, *step.reads)):
                    dirty.update(step.changes)
            involved = {strand for step in steps.values() for strand in (*step.changes, *step.reads)}
            # Every change of life came at the first asking, and no step changes what is only named.
            new_needs = {strand for strand in involved - needed if not strand.startswith(("life:", "named:"))}
            new_dirt = read_by_others(dirty - was_dirty)
            if not new_needs and not new_dirt:
                return list(steps.values()), needed


def _ids(strands: Iterable[str], *kinds: str) -> list[str]:
    """What strands of these kinds are about. Of a trust, that is the one who trusts."""
    parts = (strand.partition(":") for strand in strands)
    return sorted({ids.partition("\n")[0] for kind, _, ids in parts if kind in kinds})
