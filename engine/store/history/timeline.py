"""Which changes stand, which are undone, and how to reverse one."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import groupby
from typing import Any

from untold.engine.store.view import View
from untold.engine.world.time.cells import read_by_others
from untold.engine.world.time.dates import looks_like_a_date
from untold.schema.changes import Change, ChangeKind, Edits, Pending
from untold.schema.errors import ConflictError, InputError
from untold.schema.names import bulleted, fold, hint, listed, unknown
from untold.schema.records import Scene, story_of
from untold.schema.results import LogEntry, StoryText

_NAMED = 8
_ENDS_IN_A_TIME = re.compile(r"(?:^|[ T])\d\d?:\d\d$")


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
        scenes = [change for change in self.changes if change.kind == "scene"]
        return scenes[-1].summary if scenes else self.changes[0].summary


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
            if changes[0].kind == "undo":
                source, target = self._standing, self._undone
            else:
                source, target = self._undone, self._standing
            if changes[0].reverses in source:
                target[changes[0].reverses] = replace(source.pop(changes[0].reverses), ticks=ticks)
            else:
                self._standing[id] = Write(changes, ticks)

    def log(self) -> list[LogEntry]:
        fields = {"tick", "time", "kind", "summary", "label"}
        return [
            LogEntry(**change.model_dump(include=fields), undone=change.write in self._undone)
            for change in self.changes
        ]

    def standing(self) -> list[Change]:
        return [change for change in self.changes if change.write in self._standing]

    def labels(self) -> dict[int, str]:
        """By tick."""
        return {change.tick: change.label for change in self.standing() if change.label}

    def subjects(self, changes: Sequence[Change], *fields: str) -> set[str]:
        """What these changes touched, relied on or referred to."""
        ticks = {change.tick for change in changes}
        writes = {change.write for change in changes}
        whole = [change for id in writes for change in self._whole(id) if change.tick in ticks]
        return {key for change in whole for field in fields for key in getattr(change, field)}

    def tick(self, when: str | int) -> int:
        """The tick of a WHEN that is no date."""
        when = str(when).strip()
        if found := self.named(when):
            return found.tick
        if when.isdecimal():
            if int(when) <= self._view.tick:
                return int(when)
            raise InputError(f"There is no tick {when} yet. The world is at {self._view.tick}.", "see_log")
        labels = {change.label for change in self.standing() if change.label}
        if looks_like_a_date(when) and not hint(when, labels, 0.85):
            raise InputError(f'This goes by ticks, so "{when}" must be a tick, a label or STORY:SCENE.', "see_log")
        advice = hint(when, labels) or " Give a tick, a label or STORY:SCENE."
        raise InputError(f'There is no label "{when}".{advice}', "see_log")

    def named(self, when: str) -> Change | None:
        """The last change with a label, with STORY:LABEL the last in that story, or the one that wrote STORY:SCENE.

        A number is a tick if there is such a tick. A label that is a number is then named as "Chapter 2" or "label 2".
        """
        if when.isdecimal() and int(when) <= self._view.tick:
            return None
        if found := self.labelled(when):
            return found[-1]
        story, _, number = when.rpartition(":")
        if story and (number.strip().isdecimal() or fold(number) == "closing") and not _ENDS_IN_A_TIME.search(when):
            return self.written(numbered(story_text(self._view, story), number).id)
        for colon in re.finditer(":", when):
            if (told := self._view.story_titled(when[: colon.start()])) and (
                found := self.labelled(when[colon.end() :])
            ):
                own = [change for change in found if change.scene and story_of(change.scene) == told.id]
                if not own:
                    raise InputError(f'"{told.id}" has no label "{when[colon.end() :].strip()}".', "see_log")
                return own[-1]
        return None

    def labelled(self, label: str) -> list[Change]:
        labelled = [change for change in self.standing() if change.label]
        bare = re.sub(r"^(?:chapter|label) ", "", fold(label))
        exact = [change for change in labelled if fold(change.label) == fold(label)]
        return exact or [change for change in labelled if label and fold(_head_of(change.label)) in (fold(label), bare)]

    def other_uses(self, label: str) -> str | None:
        """What to tell the author of a label that was used before, in another story or for another moment."""
        uses = self.labelled(label.strip()) if self.named(label.strip()) else []
        stories = [story_of(change.scene) if change.scene else None for change in uses]
        if others := [story for story in dict.fromkeys(stories) if story and story != stories[-1]]:
            choices = listed(f'"{story}:{label}"' for story in others)
            place = f'in "{stories[-1]}"' if stories[-1] else f"at tick {uses[-1].tick}"
            return f'"{label}" now means its last use, {place}. For an earlier one, give {choices}.'
        if all(stories):  # One story's own label comes again whenever its text is read again.
            return None
        between = {change.label for change in self.standing() if uses and uses[0].tick < change.tick < uses[-1].tick}
        marks = [change for change in uses if fold(change.summary) == fold(change.label) and not change.scene]
        if between - {"", *(change.label for change in uses)} or len(marks) > 1 or len(set(stories)) > 1:
            return (
                f'"{label}" now means its last use, at tick {uses[-1].tick}. It was first used at tick {uses[0].tick}.'
            )
        return None

    def written(self, scene: str) -> Change:
        return [change for change in self.standing() if change.kind == "scene" and change.scene == scene][-1]

    def undo(self, when: str | int | None = None, label: str = "") -> Pending:
        if not self._standing:
            raise InputError("There is nothing to undo.")
        id = next(reversed(self._standing)) if when is None else self.changes[max(self.tick(when), 1) - 1].write
        if id not in self._standing:
            raise InputError(f"The change at {when} is an undo or a redo, or has been undone already.")
        write = self._standing[id]
        edits = self.reversal(write.ticks, self.subjects(write.changes, "touched"))
        relied = self.subjects(write.changes, "relied")
        self.refuse_if_built_on(
            write.summary, write.ticks[-1], self.subjects(write.changes, "touched"), edits, relied=relied
        )
        undoing = self._pending("undo", f"Undid: {write.summary}", write, edits, label)
        return replace(undoing, retroactive=bool(self._since(write.ticks[-1])))

    def redo(self, label: str = "") -> Pending:
        if not self._undone:
            raise InputError("There is nothing to redo.")
        write = self._undone[next(reversed(self._undone))]
        touched = self.subjects(write.changes, "touched")
        needs = touched | self.subjects(write.changes, "relied")
        # Earlier writes that were redone aren't conflicts.
        newer = [other for other in self._since(write.ticks[-1]) if other.changes[0].tick > write.changes[0].tick]
        referred = self.subjects(write.changes, "refers")
        gone = referred - {version.record.key for version in self._view.versions(referred, self._view.tick)}
        edits = self.reversal(write.ticks, touched)
        dropped = {record.key for record in edits.drop}
        later = [other for other in newer if self.subjects(other.changes, "touched") & needs]
        later += [other for other in newer if self.subjects(other.changes, "refers") & dropped]
        later += [other for other in newer if self.subjects(other.changes, "touched") & gone]
        later += [other for other in newer if self.subjects(other.changes, "relied") & read_by_others(touched)]
        if later := list(dict.fromkeys(later)):
            raise ConflictError(f"Can't redo {write.summary}, since the world has moved on:{_named(later)}")
        redoing = self._pending("redo", f"Redid: {write.summary}", write, edits, label)
        return replace(redoing, retroactive=bool(newer))

    def reversal(self, ticks: tuple[int, ...], subjects: set[str]) -> Edits:
        """The edits that put back whatever these consecutive ticks changed."""
        versions = self._view.versions(subjects, changed=ticks)
        before = {version.record.key: version.record for version in versions if version.held_at(ticks[0] - 1)}
        after = [version.record for version in versions if version.held_at(ticks[-1])]
        made = [record for record in after if record.key not in before]
        return Edits(put=tuple(before.values()), drop=tuple(made))

    def building_on(self, tick: int, touched: set[str], edits: Edits, relied: Collection[str] = ()) -> list[Write]:
        """The writes since a tick that need what was touched, or have changed the past that was relied on."""
        gone = {record.key for record in edits.drop}

        def builds_on_it(write: Write) -> bool:
            needs_state = self.subjects(write.changes, "touched", "relied") & touched
            beneath = [change for change in write.changes if change.retroactive]
            shifted = not self.subjects(beneath, "touched").isdisjoint(relied)
            return bool(needs_state or shifted or self.subjects(write.changes, "refers") & gone)

        return list(filter(builds_on_it, self._since(tick)))

    def refuse_if_built_on(
        self,
        summary: str,
        tick: int,
        touched: set[str],
        edits: Edits,
        but: Collection[str] = (),
        relied: Collection[str] = (),
    ) -> None:
        """`but` has the writes that are being taken back too."""
        later = [write for write in self.building_on(tick, touched, edits, relied) if write.id not in but]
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


def _head_of(label: str) -> str:
    """What is enough to name a label, as "Chapter 9" is for "Chapter 9: The Will"."""
    return re.split(r"[:.—–]| - ", label)[0]


def _named(writes: list[Write]) -> str:
    return bulleted([f"{write.summary} (change {write.changes[0].tick})" for write in writes], _NAMED)


def moment(view: View, when: str | int | None) -> int:
    if isinstance(when, int) and 0 <= when <= view.tick:
        return when
    return view.tick if when is None else Timeline(view).tick(when)


def numbered(story: StoryText, number: str | int) -> Scene:
    """A story's scene, by its number or as 'closing'."""
    scenes = {"closing" if scene.role == "closing" else str(scene.number): scene for scene in story.text}
    if (name := fold(str(number))) not in scenes:
        raise unknown(f'scene of "{story.id}" numbered', name, scenes)
    return scenes[name]


def story_text(view: View, name: str, at: str | int | None = None) -> StoryText:
    story = view.story(name)
    info = next(info for info in view.stories() if info.id == story.id)
    if at is None:
        return StoryText(
            **info.model_dump(), form=story.form, language=story.language, text=tuple(view.scenes(story.id))
        )
    records = view.whole(moment(view, at)).records.values()
    scenes = [record for record in records if isinstance(record, Scene) and record.story == story.id]
    scenes.sort(key=lambda scene: scene.id)
    then: dict[str, Any] = {"scenes": scenes[-1].number if scenes else 0, "finished": bool(scenes and scenes[-1].ends)}
    return StoryText(**info.model_dump() | then, form=story.form, language=story.language, text=tuple(scenes))
