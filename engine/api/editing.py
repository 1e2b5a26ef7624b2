"""The edits that can be made to a world in one call."""

from collections.abc import Mapping
from typing import Any

from untold.engine.correcting.making import make
from untold.engine.files.worldfiles import checked
from untold.engine.store.stored import StoredWorld
from untold.schema.edits import Addable, Addition, Alteration, Amendment, Edit, Merging, Recording, Removal, Renaming
from untold.schema.results import Recorded
from untold.schema.settings import Rules
from untold.schema.steps import Step

When = str | int | None  # A tick, a label, "STORY:SCENE", a step's id, a date or "opening". None is now.
Fields = Mapping[str, Any] | None  # Keys and values, as a world file has them.


def _text(when: When) -> str | None:
    return None if when is None else str(when)


class Editing:
    """Each is one change, which `undo` takes back. A fact is named by its id, or by a few of its words.

    `after` or `date` puts it in the past. `insist` overrules a clash. With `expected_tick`, it is refused if anyone has
    changed the world since that tick.
    """

    def __init__(self, store: StoredWorld, rules: Rules) -> None:
        self._stored = store
        self._rules = rules

    @property
    def tick(self) -> int:
        return self._stored.read(lambda view: view.tick)

    def record(
        self,
        step: Step,
        label: str | None = None,
        *,
        after: When = None,
        insist: bool = False,
        expected_tick: int | None = None,
    ) -> Recorded:
        """Play one step of history."""
        return self._make(Recording(step=step, after=_text(after), insist=insist), label, expected_tick)

    def add(
        self,
        kind: Addable,
        name: str,
        fields: Fields = None,
        *,
        after: When = None,
        date: str | None = None,
        label: str | None = None,
        expected_tick: int | None = None,
    ) -> Recorded:
        """A fact's `name` is its statement. With no moment, it has been so from the opening."""
        given = {"kind": kind, "name": name, "fields": dict(fields or {}), "after": _text(after), "date": date}
        return self._make(checked(Addition, given, "That can't be added"), label, expected_tick)

    def set(
        self,
        name: str,
        fields: Mapping[str, Any],
        *,
        after: When = None,
        date: str | None = None,
        insist: bool = False,
        label: str | None = None,
        expected_tick: int | None = None,
    ) -> Recorded:
        """Change an entity or a fact. A list replaces the one that it had."""
        edit = Alteration(name=name, fields=dict(fields), after=_text(after), date=date, insist=insist)
        return self._make(edit, label, expected_tick)

    def rename(
        self, name: str, new: str, *, prose: bool = False, label: str | None = None, expected_tick: int | None = None
    ) -> Recorded:
        """A fact gets a new statement, or with one word a new id. With `prose`, scenes and notes are changed too."""
        return self._make(Renaming(name=name, new=new, prose=prose), label, expected_tick)

    def merge(
        self,
        name: str,
        into: str,
        *,
        prose: bool = False,
        insist: bool = False,
        label: str | None = None,
        expected_tick: int | None = None,
    ) -> Recorded:
        """Make two entities or two facts one, as if they always had been."""
        return self._make(Merging(name=name, into=into, prose=prose, insist=insist), label, expected_tick)

    def remove(
        self, name: str, *, insist: bool = False, label: str | None = None, expected_tick: int | None = None
    ) -> Recorded:
        """If anything rests on it, `WouldLoseError` lists that first."""
        return self._make(Removal(name=name, insist=insist), label, expected_tick)

    def amend(
        self,
        step: str,
        fields: Fields = None,
        *,
        after: When = None,
        remove: bool = False,
        insist: bool = False,
        label: str | None = None,
        expected_tick: int | None = None,
    ) -> Recorded:
        """Change, move or remove a step, by its id in the `timeline`. A scene moves with its first step."""
        edit = Amendment(step=str(step), fields=dict(fields or {}), after=_text(after), remove=remove, insist=insist)
        return self._make(edit, label, expected_tick)

    def _make(self, edit: Edit, label: str | None, expected_tick: int | None) -> Recorded:
        return self._stored.commit(lambda editor: make(editor, edit, self._rules, label or "", expected_tick))
