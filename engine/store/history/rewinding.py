"""Winds a world back to look at it, or takes a story's last scene back so that it can be written again."""

from untold.engine.store.history.imports import as_corrections
from untold.engine.store.history.timeline import Timeline
from untold.engine.store.stored import Editor
from untold.engine.store.view import View
from untold.schema.changes import Change, Edits, Pending
from untold.schema.errors import ConflictError, InputError, WouldLoseError
from untold.schema.names import bulleted
from untold.schema.records import Correction, Scene


def rewind(editor: Editor, timeline: Timeline, to_tick: int, from_tick: int) -> None:
    """Make an editor that shows the world at `from_tick` show it at `to_tick`. Its work must be rolled back."""
    if later := timeline.changes[to_tick:from_tick]:
        edits = timeline.reversal(tuple(change.tick for change in later), timeline.subjects(later, "touched"))
        editor.apply(Pending("undo", "Rewound", edits))


def unedited(view: View, scenes: list[Scene]) -> dict[str, str]:
    """The text that each scene first had, by its id, for those that their author has edited since."""
    timeline = Timeline(view)
    edited = {change.scene for change in timeline.standing() if change.kind == "edit"}
    originals = {}
    for scene in (scene for scene in scenes if scene.id in edited):
        for version in view.versions([scene.subject], timeline.written(scene.id).tick):
            if isinstance(version.record, Scene) and version.record.text != scene.text:
                originals[scene.id] = version.record.text
    return originals


def refuse_if_authored(view: View, story: str) -> None:
    """For a story whose last scene is about to be replaced."""
    last = view.scenes(story, 1)
    losses = [f"Your edit to {scene.heading}" for scene in last if unedited(view, last)]
    losses += [f"{scene.heading}, which you wrote" for scene in last if scene.source or not scene.model]
    if losses:
        raise WouldLoseError(
            f"That would take back:{bulleted(losses, 2)}\nNothing was changed.", "take_back", losses=losses
        )


def take_back(view: View, story: str, expected: str | None = None, since: str | None = None) -> Pending:
    """The reversal of a story's last scene, or of all from the scene `since`, and of any edits to them.

    With `since`, the author's corrections that rest on them are taken back too, and wait to be made again.
    """
    last = view.last_scene(view.story(story).id)
    if not last:
        raise InputError(f'"{story}" has no scene to rewrite yet.', "continue_story", story=story)
    if expected and last.id != expected:
        raise ConflictError(f'"{story}" has been continued meanwhile.')
    timeline = Timeline(view)
    scenes = {scene.id for scene in view.scenes(last.story) if scene.id >= since} if since else {last.id}
    written = timeline.written(min(scenes))
    own = [change for change in timeline.standing() if change.scene in scenes and change.tick >= written.tick]
    if since:
        edits = _with_corrections(view, timeline, own, last.story)
    else:
        touched = timeline.subjects(own, "touched")
        edits = timeline.reversal(tuple(range(written.tick, view.tick + 1)), touched)
        timeline.refuse_if_built_on(written.summary, written.tick, touched, edits, {change.write for change in own})
    summary = f"Took back {written.summary}"
    if len(scenes) > 1:
        summary += ", and those after it"
    return Pending("edit", summary, edits, scene=written.scene)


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
