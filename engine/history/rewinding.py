"""Takes a story's last scene back, so that it can be written again."""

from untold.engine.history.timeline import Timeline
from untold.engine.store.view import View
from untold.schema.changes import Pending
from untold.schema.errors import ConflictError, InputError


def take_back(view: View, story: str, expected: str = "") -> Pending:
    """The reversal of a story's last scene, and of any edits to it."""
    if not (last := view.scenes(view.story(story).id, 1)):
        raise InputError(f'"{story}" has no scene to rewrite yet. Write one with `untold continue`.')
    if expected and last[0].id != expected:
        raise ConflictError(f'"{story}" has been continued meanwhile.')
    timeline = Timeline(view)
    written = timeline.written(last[0].id)
    own = [each for each in timeline.standing() if each.scene == written.scene and each.tick >= written.tick]
    touched = timeline.subjects(own, "touched")
    edits = timeline.reversal(tuple(range(written.tick, view.tick + 1)), touched)
    timeline.refuse_if_built_on(written.summary, written.tick, touched, edits, but=written.scene)
    return Pending("edit", f"Took back {written.summary}", edits, scene=written.scene)
