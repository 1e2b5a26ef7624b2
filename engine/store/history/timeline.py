"""Which changes stand, which are undone, and how to reverse one."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import groupby
from typing import Any

from untold.engine.store.view import View
from untold.schema.changes import Change, ChangeKind, Edits, Pending
from untold.schema.errors import ConflictError, InputError
from untold.schema.names import fold, hint, unknown
from untold.schema.records import Scene, scene_id
from untold.schema.results import LogEntry, StoryText

_NAMED = 8


@dataclass(frozen=True)
class Write:
    """The changes of one commit, and the ticks of whatever last made or unmade them."""

    changes: tuple[Change, ...]
    ticks: tuple[int, ...]

    @property
    def id(self) -> str:
        return self.changes[0].write

    @property
    def summary(self) -> str:
        return next((each for each in reversed(self.changes) if each.kind == "scene"), self.changes[0]).summary


class Timeline:
    def __init__(self, view: View) -> None:
        self._view = view
        self.changes = view.log()
        self._whole = cache(view.write)
        self._standing: dict[str, Write] = {}
        self._undone: dict[str, Write] = {}
        for id, group in groupby(self.changes, key=lambda change: change.write):
            changes = tuple(group)
            ticks = tuple(change.tick for change in changes)
            source, target = (
                (self._standing, self._undone) if changes[0].kind == "undo" else (self._undone, self._standing)
            )
            if changes[0].reverses in source:
                target[changes[0].reverses] = replace(source.pop(changes[0].reverses), ticks=ticks)
            else:
                self._standing[id] = Write(changes, ticks)

    def log(self) -> list[LogEntry]:
        fields = {"tick", "time", "kind", "summary", "label"}
        return [LogEntry(**each.model_dump(include=fields), undone=each.write in self._undone) for each in self.changes]

    def standing(self) -> list[Change]:
        return [change for change in self.changes if change.write in self._standing]

    def subjects(self, changes: Sequence[Change], *fields: str) -> set[str]:
        """What these changes touched, relied on or referred to."""
        ticks = {change.tick for change in changes}
        whole = [each for id in {change.write for change in changes} for each in self._whole(id) if each.tick in ticks]
        return {key for change in whole for field in fields for key in getattr(change, field)}

    def tick(self, when: str | int) -> int:
        """The moment just after a tick, the last change with a label, or STORY:SCENE."""
        when = str(when).strip()
        if labelled := [each for each in self.standing() if each.label and fold(each.label) == fold(when)]:
            return labelled[-1].tick
        # "Chapter 9" is enough for "Chapter 9: The Will".
        if headed := [
            each
            for each in self.standing()
            if fold(re.split(r"[:.—–]| - ", each.label)[0]) == fold(when) and not when.isdecimal() and when
        ]:
            return headed[-1].tick
        if when.isdecimal():
            if int(when) > self._view.tick:
                raise InputError(f"There is no tick {when} yet. The world is at {self._view.tick}.", "see_log")
            return int(when)
        story, _, number = when.rpartition(":")
        if story and (number.strip().isdecimal() or fold(number) == "closing"):
            return self.written(self.scene(story, number)).tick
        labels = {each.label for each in self.standing() if each.label}
        advice = hint(when, labels) or " Give a tick, a label or STORY:SCENE."
        raise InputError(f'There is no label "{when}".{advice}', "see_log")

    def scene(self, story: str, number: str | int) -> str:
        """The id of a story's scene, by its number or as 'closing'."""
        scenes = self._view.scenes(id := self._view.story(story).id)
        names = {"closing" if each.role == "closing" else str(each.number): each.id for each in scenes}
        if (name := fold(str(number))) not in names:
            raise unknown(f'scene of "{id}" numbered', name, names)
        return names[name] if name == "closing" else scene_id(id, int(name))

    def written(self, scene: str) -> Change:
        return [each for each in self.standing() if each.kind == "scene" and each.scene == scene][-1]

    def undo(self, when: str | int | None = None, label: str = "") -> Pending:
        if not self._standing:
            raise InputError("There is nothing to undo.")
        id = next(reversed(self._standing)) if when is None else self.changes[max(self.tick(when), 1) - 1].write
        if id not in self._standing:
            raise InputError(f"The change at {when} is an undo or a redo, or has been undone already.")
        write = self._standing[id]
        edits = self.reversal(write.ticks, self.subjects(write.changes, "touched"))
        self.refuse_if_built_on(write.summary, write.ticks[-1], self.subjects(write.changes, "touched"), edits)
        return self._pending("undo", f"Undid: {write.summary}", write, edits, label)

    def redo(self, label: str = "") -> Pending:
        if not self._undone:
            raise InputError("There is nothing to redo.")
        write = self._undone[next(reversed(self._undone))]
        needs = self.subjects(write.changes, "touched", "relied")
        # What was undone with it and has been redone since is its own ground, not a move.
        moves = [each for each in self._since(write.ticks[-1]) if each.changes[0].tick > write.changes[0].tick]
        later = [each for each in moves if self.subjects(each.changes, "touched") & needs]
        gone = self.subjects(write.changes, "refers") - {
            each.record.key for each in self._view.versions(self.subjects(write.changes, "refers"), self._view.tick)
        }
        later += [each for each in moves if self.subjects(each.changes, "touched") & gone]
        if later:
            raise ConflictError(f"Can't redo {write.summary}, since the world has moved on:{_named(later)}")
        edits = self.reversal(write.ticks, self.subjects(write.changes, "touched"))
        return self._pending("redo", f"Redid: {write.summary}", write, edits, label)

    def reversal(self, ticks: tuple[int, ...], subjects: set[str]) -> Edits:
        """The edits that put back whatever these consecutive ticks changed."""
        versions = self._view.versions(subjects, changed=ticks)
        before = {each.record.key: each.record for each in versions if each.held_at(ticks[0] - 1)}
        made = [each.record for each in versions if each.held_at(ticks[-1]) and each.record.key not in before]
        return Edits(put=tuple(before.values()), drop=tuple(made))

    def refuse_if_built_on(
        self, summary: str, tick: int, touched: set[str], edits: Edits, but: Collection[str] = ()
    ) -> None:
        gone = {record.key for record in edits.drop}
        later = [
            each
            for each in self._since(tick)
            if (
                self.subjects(each.changes, "touched", "relied") & touched
                or self.subjects(each.changes, "refers") & gone
            )
            and not all(change.scene in but for change in each.changes)
        ]
        if later:
            raise ConflictError(
                f"Can't take back {summary}, since later changes built on it:{_named(later)}\n"
                "Undo those first, or fork from before it. Nothing was changed."
            )

    def _since(self, tick: int) -> list[Write]:
        return [write for write in self._standing.values() if write.ticks[0] > tick]

    @staticmethod
    def _pending(kind: ChangeKind, summary: str, write: Write, edits: Edits, label: str) -> Pending:
        return Pending(kind, summary, edits, label, reverses=write.id)


def _named(writes: list[Write]) -> str:
    more = f"\n  - and {len(writes) - _NAMED} more" if len(writes) > _NAMED else ""
    return "".join(f"\n  - {write.summary} (change {write.changes[0].tick})" for write in writes[:_NAMED]) + more


def moment(view: View, when: str | int | None) -> int:
    return view.tick if when is None else Timeline(view).tick(when)


def story_text(view: View, name: str, at: str | int | None = None) -> StoryText:
    story = view.story(name)
    info = next(each for each in view.stories() if each.id == story.id)
    if at is None:
        return StoryText(
            **info.model_dump(), form=story.form, language=story.language, text=tuple(view.scenes(story.id))
        )
    records = view.whole(moment(view, at)).records.values()
    scenes = sorted(
        (each for each in records if isinstance(each, Scene) and each.story == story.id), key=lambda each: each.id
    )
    then: dict[str, Any] = {"scenes": scenes[-1].number if scenes else 0, "finished": bool(scenes and scenes[-1].ends)}
    return StoryText(**info.model_dump() | then, form=story.form, language=story.language, text=tuple(scenes))
