"""Winds a world back to look at it, or takes a story's last scene back so that it can be written again."""

from untold.engine.store.history.timeline import Timeline
from untold.engine.store.stored import Editor
from untold.engine.store.view import View
from untold.schema.changes import Pending
from untold.schema.errors import ConflictError, InputError


def rewind(editor: Editor, timeline: Timeline, to_tick: int, from_tick: int) -> None:
    """For a transaction that is rolled back, and that so far shows the world as of `from_tick`."""
    if later := timeline.changes[to_tick:from_tick]:
        edits = timeline.reversal(tuple(change.tick for change in later), timeline.subjects(later, "touched"))
        editor.apply(Pending("undo", "Rewound", edits))


def take_back(view: View, story: str, expected: str | None = None, since: str | None = None) -> Pending:
    """The reversal of a story's last scene, or of all from the scene `since`, and of any edits to them."""
    if not (last := view.scenes(view.story(story).id, 1)):
        raise InputError(f'"{story}" has no scene to rewrite yet.', "continue_story", story=story)
    if expected and last[0].id != expected:
        raise ConflictError(f'"{story}" has been continued meanwhile.')
    timeline = Timeline(view)
    scenes = {each.id for each in view.scenes(last[0].story) if each.id >= since} if since else {last[0].id}
    written = timeline.written(min(scenes))
    own = [each for each in timeline.standing() if each.scene in scenes and each.tick >= written.tick]
    touched = timeline.subjects(own, "touched")
    edits = timeline.reversal(tuple(range(written.tick, view.tick + 1)), touched)
    timeline.refuse_if_built_on(written.summary, written.tick, touched, edits, but=scenes)
    summary = f"Took back {written.summary}{', and those after it' * (len(scenes) > 1)}"
    return Pending("edit", summary, edits, scene=written.scene)
