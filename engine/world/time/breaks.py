"""Finds the scenes that no longer fit, after the past has been changed beneath them."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from untold.engine.world.snapshot import Snapshot
from untold.engine.world.time.chronicle import Chronicle
from untold.engine.world.time.order import end_of
from untold.schema.happenings import happening_of
from untold.schema.records import Scene, Stance, StoredStep, as_typed
from untold.schema.results import Break
from untold.schema.steps import Disclosing, Speech, Tell, against, learners


def find_breaks(before: Snapshot, chronicle: Chronicle, scenes: Sequence[Scene]) -> tuple[Break, ...]:
    """`before` is the chronicle's snapshot as it was at first. Both are at the end of the story."""
    if not scenes:
        return ()
    shift = _Shift(_Past(before), _Past(chronicle.snapshot))
    steps: dict[str | None, list[StoredStep]] = defaultdict(list)
    for step in chronicle.steps:
        steps[step.scene] += [step] if step.id in chronicle.rewound else []
    breaks = []
    for scene in scenes:
        reasons = list(shift.deaths(scene))
        for step in steps[scene.id] if not reasons else ():
            reasons += shift.in_step(step, chronicle.rewound[step.id])
        reasons += shift.in_mind(scene) if not reasons else []
        breaks += [Break(scene=as_typed(scene.id), reason=reason) for reason in reasons]
    return tuple(dict.fromkeys(breaks))


class _Past:
    """What a cell held at any moment: what the next step to change it found there, or else what it holds today."""

    def __init__(self, today: Snapshot) -> None:
        self.today = today
        self._found: dict[str, list[tuple[str, dict[str, Any] | None]]] = defaultdict(list)
        for step in sorted(today.every(StoredStep), key=lambda step: step.sequence):
            for key, cell in json.loads(step.before).items():
                self._found[key].append((step.sequence, cell))

    def field(self, key: str, field: str, moment: str) -> Any:
        for sequence, cell in self._found.get(key, ()):
            if sequence >= moment and (cell is None or field in cell):
                return cell[field] if cell else None
        return getattr(self.today.records.get(key), field, None)

    def stance(self, character: str, situation: str, moment: str) -> str | None:
        key = f"situation:{situation}"
        if self.field(key, "public", moment) and self.field(key, "truth", moment) in ("true", "open"):
            return "knows"
        stance: str | None = self.field(Stance.unsourced(character, situation, "knows", 1).key, "stance", moment)
        return stance

    def holds(self, character: str, situation: str, moment: str) -> bool:
        return self.stance(character, situation, moment) not in (None, "disbelieves")


class _Shift:
    """Each method gives the reasons of one kind why a scene no longer fits."""

    def __init__(self, was: _Past, now: _Past) -> None:
        self._was = was
        self._now = now
        self._snapshot = now.today

    def deaths(self, scene: Scene) -> Iterator[str]:
        for id in scene.present:
            was, now = (past.field(f"entity:{id}", "status", scene.sequence) for past in (self._was, self._now))
            if (was, now) == ("alive", "dead"):
                yield f"{self._snapshot.name(id)} is in it, and is now dead by then."

    def in_step(self, step: StoredStep, old: StoredStep) -> Iterator[str]:
        happening, then, now = happening_of(step), old.sequence, step.sequence
        if step.skipped and not old.skipped:
            yield step.skipped
        if step.skipped or not isinstance(happening, Disclosing):
            return
        situation, statement = happening.situation, self._snapshot.situations[happening.situation].statement
        if situation not in self._was.today.situations:
            return
        if isinstance(happening, Speech):
            speaker = happening.speaker
            if self._was.stance(speaker, situation, then) and not self._now.stance(speaker, situation, now):
                verb = "passes on" if isinstance(happening, Tell) else "denies"
                yield f"{self._snapshot.name(speaker)} {verb} what they no longer learn: {statement}"
        for id in () if against(happening) else learners(happening):
            if self._now.holds(id, situation, now) and not self._was.holds(id, situation, then):
                yield f"{self._snapshot.name(id)} learns what they now know already: {statement}"

    def in_mind(self, scene: Scene) -> Iterator[str]:
        viewpoint, end = scene.viewpoint, end_of(scene.sequence)
        for id in scene.shown if viewpoint in self._snapshot.entities else ():
            assert viewpoint
            known = id in self._snapshot.situations and id in self._was.today.situations
            if known and self._was.stance(viewpoint, id, end) and not self._now.stance(viewpoint, id, end):
                statement = self._snapshot.situations[id].statement
                yield f"{self._snapshot.name(viewpoint)} has in mind what they no longer learn: {statement}"
