"""Scenes that are kept outside canon, and committed later if nothing that they rest on has moved."""

from dataclasses import dataclass, replace
from functools import cache

from pydantic import TypeAdapter

from untold.engine.reading.path import Admitted, Outcome, apply_text
from untold.engine.store.history.timeline import Timeline
from untold.engine.store.stored import Editor, Sketch, StoredWorld, now
from untold.engine.store.view import View
from untold.engine.world.time.order import at_tick
from untold.schema.changes import Pending
from untold.schema.errors import ConflictError, InputError
from untold.schema.names import bulleted
from untold.schema.records import StoredStep
from untold.schema.results import SavedDraft
from untold.schema.settings import Rules


@dataclass(frozen=True)
class _Made:
    """One of a sitting's changes. A scene has its reading too, since it must be played again where it lands."""

    change: Pending
    text: Admitted | None


@dataclass(frozen=True)
class _Draft:
    story: str
    time: str
    tick: int  # The world's, when the sitting began.
    made: tuple[_Made, ...]

    @property
    def ground(self) -> set[str]:
        subjects = {key for made in self.made for key in (*made.change.edits.subjects, *made.change.relied)}
        scenes = [made.text.scene for made in self.made if made.text and made.text.scene]
        subjects.update(f"entity:{id}" for scene in scenes for id in scene.present)
        return {key for key in subjects if not key.startswith(("step:", "disclosure:"))}


@cache
def _adapter() -> TypeAdapter[_Draft]:
    return TypeAdapter(_Draft)


def save(store: StoredWorld, sketch: Sketch, story: str, tick: int, admitted: list[Admitted]) -> int:
    """Gives the draft's number."""
    texts = {text.scene.id: text for text in admitted if text.scene}
    made = tuple(_Made(change, texts[change.scene or ""] if change.kind == "scene" else None) for change in sketch.made)
    json = _adapter().dump_json(_Draft(story, now(), tick, made)).decode()
    return int(store.commit(lambda editor: editor.run("worlds/keep_draft", json=json))[0]["number"])


def listing(view: View) -> list[SavedDraft]:
    return [_described(view, number, draft) for number, draft in _all(view).items()]


def find(view: View, number: int | None) -> SavedDraft:
    """No number is needed where there is only one."""
    return _described(view, *_numbered(view, number))


def _numbered(view: View, number: int | None) -> tuple[int, _Draft]:
    drafts = _all(view)
    if number is None and len(drafts) == 1:
        (number,) = drafts
    if not drafts:
        raise InputError("This world has no drafts.")
    if number is None or number not in drafts:
        raise InputError("Say which draft." if number is None else f"There is no draft {number}.", "see_drafts")
    return number, drafts[number]


def discard(editor: Editor, number: int | None) -> SavedDraft:
    found = find(editor, number)
    editor.run("worlds/drop_draft", number=found.number)
    return found


def accept(editor: Editor, number: int | None, rules: Rules, label: str) -> tuple[SavedDraft, list[Outcome]]:
    number, draft = _numbered(editor, number)
    found = _described(editor, number, draft)
    if found.moved:
        raise ConflictError(f"Draft {found.number} rests on what has changed since:{bulleted(found.moved, 5)}")
    outcomes = []
    for made in draft.made:
        if made.text:
            outcomes.append(apply_text(editor, replace(made.text, read_at=None, label=label), rules))
        else:
            put = (
                at_tick(new, editor.tick + 1) if isinstance(new, StoredStep) else new for new in made.change.edits.put
            )
            editor.apply(replace(made.change, edits=replace(made.change.edits, put=tuple(put)), label=label))
    editor.run("worlds/drop_draft", number=found.number)
    return found, outcomes


def _all(view: View) -> dict[int, _Draft]:
    return {row["number"]: _adapter().validate_json(row["json"]) for row in view.run("read/drafts")}


def _described(view: View, number: int, draft: _Draft) -> SavedDraft:
    scenes = tuple(made.text.scene for made in draft.made if made.text and made.text.scene)
    return SavedDraft(number=number, story=draft.story, time=draft.time, scenes=scenes, moved=_moved(view, draft))


def _moved(view: View, draft: _Draft) -> tuple[str, ...]:
    """The changes that have left its ground other than it was. One that has been undone doesn't count."""
    then, today = ({version.record for version in view.versions(draft.ground, at)} for at in (draft.tick, view.tick))
    subjects, timeline = {record.subject for record in then ^ today}, Timeline(view)
    since = timeline.changes[draft.tick :] if subjects else []
    return tuple(change.summary for change in since if subjects & timeline.subjects([change], "touched"))
