"""Winds a world back to look at it, or takes a book's later scenes back so that they can be read again."""

from collections.abc import Iterable

from untold.engine.store.history.imports import as_corrections
from untold.engine.store.history.timeline import Timeline
from untold.engine.store.stored import Editor
from untold.engine.store.view import View
from untold.schema.changes import Change, Edits, Pending
from untold.schema.errors import ConflictError, InputError, WouldLoseError
from untold.schema.names import bulleted, listed
from untold.schema.records import Correction, Scene, as_typed


def rewind(editor: Editor, timeline: Timeline, to_tick: int, from_tick: int) -> None:
    """Make an editor that shows the world at `from_tick` show it at `to_tick`. Its work must be rolled back."""
    if later := timeline.changes[to_tick:from_tick]:
        edits = timeline.reversal(tuple(change.tick for change in later), timeline.subjects(later, "touched"))
        editor.apply(Pending("undo", "Rewound", edits))


def unedited(view: View, scenes: list[Scene]) -> dict[str, str]:
    """The text that each scene first had, by its id, for those that have been edited or rewritten since."""
    timeline = Timeline(view)
    edited = {change.scene for change in timeline.standing() if change.kind in ("edit", "rewrite")}
    originals = {}
    for scene in (scene for scene in scenes if scene.id in edited):
        for version in view.versions([scene.subject], timeline.written(scene.id).tick):
            if isinstance(version.record, Scene) and version.record.text != scene.text:
                originals[scene.id] = version.record.text
    return originals


def refuse_if_locked(scenes: Iterable[Scene]) -> None:
    if locked := [as_typed(scene.id) for scene in scenes if scene.locked]:
        raise InputError(
            f"That would change {listed(locked, 3)}, which you have locked. Nothing was changed.", "unlock"
        )


def refuse_if_authored(view: View, scene: Scene) -> None:
    """For a scene that is about to be replaced."""
    kinds = [change.kind for change in Timeline(view).standing() if change.scene == scene.id]
    last = [kind for kind in kinds if kind in ("scene", "edit", "rewrite")][-1]
    if last == "edit":
        losses = [f"Your edit to {scene.heading}"]
    elif last == "scene" and (scene.source or not scene.model):
        losses = [f"{scene.heading}, which you wrote"]
    else:
        return
    raise WouldLoseError(
        f"That would take back:{bulleted(losses, 2)}\nNothing was changed.", "take_back", losses=losses
    )


def take_back(view: View, story: str, since: str) -> Pending:
    """The reversal of a story's scenes from the one `since` on, and of any edits to them.

    The author's corrections that rest on them are taken back too, and wait to be made again.
    """
    later = [scene for scene in view.scenes(story) if scene.id >= since]
    if not later:
        raise ConflictError(f'"{story}" has been changed meanwhile.')
    refuse_if_locked(later)
    timeline, scenes = Timeline(view), {scene.id for scene in later}
    written = timeline.written(min(scenes))
    own = [change for change in timeline.standing() if change.scene in scenes and change.tick >= written.tick]
    summary = f"Took back {written.summary}"
    if len(scenes) > 1:
        summary += ", and those after it"
    return Pending("edit", summary, _with_corrections(view, timeline, own, story), scene=written.scene)


def _with_corrections(view: View, timeline: Timeline, own: list[Change], story: str) -> Edits:
    """The reversal of some changes, and of the edits and imports that rest on them, which are left waiting."""
    first = own[0]
    later = [change for change in timeline.standing() if change.tick > first.tick]
    edited = [
        change for change in later if change.kind in ("record", "correction") and _has(timeline, change, "correction:")
    ]
    can_wait = [*edited, *(change for change in later if change.kind == "import")]
    # One with steps would otherwise come before the scenes that it followed.
    own = [*own, *(change for change in edited if _has(timeline, change, "step:"))]
    while True:
        touched, writes = timeline.subjects(own, "touched"), {change.write for change in own}
        edits = timeline.reversal(tuple(range(first.tick, view.tick + 1)), touched)
        resting = {write.id for write in timeline.building_on(first.tick, touched, edits)} - writes
        if not (more := [change for change in can_wait if change.write in resting]):
            break
        own += more
    timeline.refuse_if_built_on(first.summary, first.tick, touched, edits, writes)
    imports = [change for change in own if change.kind == "import"]
    restated = [
        made for change in imports for made in as_corrections(view, change, timeline.subjects([change], "touched"))
    ]
    waiting = {
        made.id: made.model_copy(update={"waits_for": story})
        for made in (*restated, *(kept for kept in view.corrections() if kept.key in touched))
    }
    put, drop = (
        tuple(record for record in records if not isinstance(record, Correction)) for records in (edits.put, edits.drop)
    )
    return Edits(put=(*put, *waiting.values()), drop=drop)


def _has(timeline: Timeline, change: Change, prefix: str) -> bool:
    return any(subject.startswith(prefix) for subject in timeline.subjects([change], "touched"))
