"""What a WHEN means in story time, and the world as it stood then, with all that has been corrected since."""

import re
from collections.abc import Callable, Iterable

from untold.engine.store.history.replaying import StoredOrder
from untold.engine.store.history.timeline import Timeline
from untold.engine.store.stored import Editor
from untold.engine.store.view import View
from untold.engine.world.snapshot import Snapshot
from untold.engine.world.time.dates import is_real, looks_like_a_date
from untold.engine.world.time.order import OPENING, end_of
from untold.engine.world.time.stretches import drop_unless_needed
from untold.schema.changes import Pending
from untold.schema.errors import InputError
from untold.schema.names import fold
from untold.schema.records import StoredStep
from untold.schema.settings import Rules

_STEP = re.compile(r"\d+\.\d+")


class Moments:
    def __init__(self, view: View, rules: Rules, remark: Callable[[str], None]) -> None:
        self._view = view
        self._remark = remark
        self.order = StoredOrder(view, rules)

    def in_story(self, when: str | int) -> str:
        """The moment just after a tick, a label, a scene, a step, a date or "opening"."""
        return self._moment(str(when).strip(), Timeline(self._view))

    def step(self, id: str) -> StoredStep:
        """By TICK.N, or by a tick that has only one."""
        id = id.strip()
        steps = self._view.steps_of(int(id)) if id.isdecimal() else self._view.records([f"step:{id}"])
        if len(steps) > 1:
            raise InputError(f"Tick {id} has {len(steps):,} steps. Give one of them, as in {id}.1.", "see_timeline")
        if not steps or not isinstance(steps[0], StoredStep):
            raise InputError(f'There is no step "{id}".', "see_timeline")
        return steps[0]

    def wind(self, editor: Editor, when: str | int | None, as_told: bool = False, bare: bool = False) -> int:
        """The tick at which the editor shows a moment. It may be wound back for that, so it must be rolled back.

        A tick is always as recorded then. With `as_told`, so are a label and a scene. With `bare`, the people
        and situations that the story hasn't yet brought in are left out, and not only the later scenes.
        """
        if when is None:
            return editor.tick
        when = str(when).strip()
        if when.isdecimal() and int(when) <= editor.tick:
            return int(when)
        timeline = Timeline(editor)
        named = timeline.named(when)
        if named and (as_told or not any(change.retroactive for change in timeline.changes)):
            self._say_other_uses(when, timeline)
            return named.tick  # Where all was recorded in story order, the two clocks agree.
        self.wind_to(editor, self._moment(when, timeline), bare)
        return editor.tick

    def wind_to(self, editor: Editor, moment: str, bare: bool = False) -> bool:
        """False if nothing comes after that moment."""
        if not self.order.is_past(moment):
            return False
        chronicle = self.order.chronicle(moment, changes=None)
        chronicle.go_to(moment)
        _drop_what_is_to_come(editor, chronicle.snapshot, chronicle.rewound.values(), bare)
        editor.apply(Pending("undo", "Rewound", chronicle.snapshot.take()))
        return True

    def _moment(self, when: str, timeline: Timeline) -> str:
        named = timeline.named(when)
        if not named and fold(when) in ("opening", "the opening"):
            return OPENING
        if not named and _STEP.fullmatch(when):
            return self.step(when).sequence
        in_calendar = is_real(self.order.latest().minute)
        is_tick = when.isdecimal() and (int(when) <= self._view.tick or not in_calendar)
        if named or is_tick or not looks_like_a_date(when):
            self._say_other_uses(when, timeline)
            rows = self._view.run("read/step_at_tick", tick=timeline.tick(when))
            return end_of(rows[0]["sequence"]) if rows else OPENING
        start, moment = self.order.until(when)
        if is_real(start) and not in_calendar:
            raise InputError(f'Nothing in this world has a real date, so "{when}" is no moment of it.', "see_timeline")
        return moment

    def _say_other_uses(self, when: str, timeline: Timeline) -> None:
        if said := timeline.other_uses(when):
            self._remark(said)


def _drop_what_is_to_come(view: View, snapshot: Snapshot, later: Iterable[StoredStep], bare: bool) -> None:
    """The later steps go, and so does what they bring in."""
    steps = list(later)
    keys = {key for step in steps for key in step.brings if bare or key.startswith("scene:")}
    for step in steps:
        snapshot.drop(step)
    if not keys:
        return
    wound_back = snapshot.edited
    for version in view.versions(None if bare else keys, view.tick):
        if version.record.key not in wound_back:
            snapshot.load(version.record)
    drop_unless_needed(snapshot, keys)
