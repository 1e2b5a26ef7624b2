"""Plays a world's steps forward and back. Its stances are always what the steps give in story order.

Each step keeps the cells that it changed as they were, so today's world is all that need be stored whole.
"""

import json
from bisect import bisect_left, insort
from collections.abc import Callable, Iterable
from operator import attrgetter
from typing import Any

from untold.engine.world.beliefs.events import Events, Occasion, only_truth_is_known
from untold.engine.world.snapshot import Snapshot
from untold.engine.world.time.cells import changed_cells, is_readers, life, put_cells, strands, strands_of_cells
from untold.engine.world.time.order import END, Order, Spot, just_before
from untold.schema.errors import InputError
from untold.schema.happenings import Happening, as_stored, happening_of
from untold.schema.records import Record, Scene, StoredStep
from untold.schema.settings import Rules
from untold.schema.steps import Witness

_SEQUENCE = attrgetter("sequence")


def step_of(happening: Happening, spot: Spot, tick: int, number: int, **fields: Any) -> StoredStep:
    """A step that is yet to be played."""
    sequence = spot.sequence(tick, number)
    return StoredStep(id=f"{tick}.{number}", sequence=sequence, date=spot.date, **as_stored(happening), **fields)


def strands_of(step: StoredStep, snapshot: Snapshot) -> tuple[set[str], set[str]]:
    happening = happening_of(step)
    made_true = happening.witness if isinstance(happening, Witness) else step.situation
    return strands(happening, snapshot.situations.get(made_true) if made_true else None)


class Chronicle(Order):
    """Works on the snapshot that it is given, which must hold every later step on the strands that it is to change."""

    def __init__(self, snapshot: Snapshot, rules: Rules) -> None:
        self.snapshot = snapshot
        self.rules = rules
        self.rewound: dict[str, StoredStep] = {}  # As they were at first, by id.
        self._played = sorted(snapshot.every(StoredStep), key=_SEQUENCE)
        self._ahead: list[StoredStep] = []
        self._new: dict[str, bool] = {}  # For each new step, whether it is an error if it is impossible.
        self._events = Events(snapshot, rules)

    @property
    def steps(self) -> list[StoredStep]:
        return [*self._played, *self._ahead]

    @property
    def relied(self) -> frozenset[str]:
        """The strands of all that has been played again."""
        return frozenset(strand for step in self.rewound.values() for strand in (*step.changes, *step.reads))

    def begin_change(self) -> None:
        """For one that is used for several changes: what has been added so far now counts as old."""
        self.rewound, self._new = {}, {}

    def last_before(self, moment: str) -> StoredStep | None:
        for steps in (self._ahead, self._played):
            if index := bisect_left(steps, moment, key=_SEQUENCE):
                return steps[index - 1]
        return None

    def scenes(self) -> list[Scene]:
        return sorted(self.snapshot.every(Scene), key=attrgetter("id"))

    def go_to(self, moment: str = END) -> None:
        """Make the snapshot show the world at a moment. It must be brought back to the end before it is stored."""
        undone = []
        while self._played and self._played[-1].sequence > moment:
            undone.append(step := self._played.pop())
            if step.id not in self._new:
                self.rewound.setdefault(step.id, step)
            put_cells(self.snapshot, json.loads(step.before))
        self._ahead[:0] = reversed(undone)
        due = bisect_left(self._ahead, f"{moment} ", key=_SEQUENCE)
        steps, self._ahead = self._ahead[:due], self._ahead[due:]
        self._played += map(self.tried, steps)
        if self.rewound and steps and moment == END:  # What a Reader knew may have turned out otherwise.
            for situation in self.snapshot.situations.keys() & {key.partition(":")[2] for key in self.relied}:
                only_truth_is_known(self.snapshot, situation)

    def add(self, step: StoredStep, strict: bool = True) -> None:
        """It is played when its moment is next passed. If it is impossible, that is an error only if `strict`."""
        if self._played and self._played[-1].sequence > step.sequence:
            self.go_to(step.sequence)
        insort(self._ahead, step, key=_SEQUENCE)
        self._new[step.id] = strict

    def remove(self, steps: Iterable[StoredStep]) -> None:
        gone = {step.id: step for step in steps}
        earliest = min(map(_SEQUENCE, gone.values()), default=END)
        if self._played and self._played[-1].sequence >= earliest:
            self.go_to(just_before(earliest))
        self._ahead = [step for step in self._ahead if step.id not in gone]
        for step in gone.values():
            self.snapshot.drop(self.snapshot.records[step.key])

    def rewrite(self, rewritten: Callable[[StoredStep], StoredStep | None]) -> None:
        """Change what happens in the steps ahead, or with None remove them. Their places stay as they are."""
        steps = [(step, rewritten(step)) for step in self._ahead]
        self._ahead = [new for _, new in steps if new]
        for step, new in steps:
            if not new and step.key in self.snapshot.records:
                self.snapshot.drop(self.snapshot.records[step.key])

    def tried(self, step: StoredStep) -> StoredStep:
        """Play a step on the world as it now stands. Gives it with what came of that."""
        snapshot, skipped = self.snapshot, ""
        occasion = Occasion(
            step.tick,
            step.number,
            step.sequence,
            step.scene,
            step.situation,
            step.insisted,
            step.disclosures,
            step.crowd,
        )
        with snapshot.watching() as old:
            try:
                self._events.play_on(occasion, happening_of(step))
            except InputError as error:
                if self._new.get(step.id):
                    raise
                skipped = error.message
        for key, was in old.items():
            if skipped or (step.id not in self._new and is_readers(was or snapshot.records.get(key), snapshot)):
                self._restore(key, was)
        before, _ = changed_cells(old, snapshot)
        changes, reads = strands_of(step, snapshot)
        played = step.model_copy(
            update={
                "skipped": skipped,
                "before": json.dumps(before, ensure_ascii=False, sort_keys=True),
                "disclosures": tuple(occasion.disclosures) or step.disclosures,
                "crowd": occasion.crowd,
                "changes": tuple(sorted(changes.union(strands_of_cells(before)))),
                "reads": tuple(sorted(reads.union(map(life, occasion.lives)))),
            }
        )
        snapshot.put(played)
        return played

    def _restore(self, key: str, was: Record | None) -> None:
        if was:
            self.snapshot.put(was)
        elif now := self.snapshot.records.get(key):
            self.snapshot.drop(now)
