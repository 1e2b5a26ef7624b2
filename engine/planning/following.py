"""Keeps a plan and its story in step."""

from dataclasses import replace

from untold.engine.planning.check import situations_of
from untold.engine.planning.mending import mended
from untold.engine.store.history.replaying import StoredOrder
from untold.engine.store.stored import Editor
from untold.engine.store.view import View
from untold.engine.world.snapshot import Snapshot
from untold.schema.changes import Pending
from untold.schema.plots import Plot
from untold.schema.records import Beat, Plan, Story
from untold.schema.settings import Rules


def plan_change(view: View, snapshot: Snapshot, story: Story, plot: Plot, summary: str, label: str) -> Pending:
    """Swap the story's plan for this one, together with whatever else has been put in `snapshot`."""
    records = view.plan_records(story.id)
    for record in (story, *records):
        snapshot.load(record)
    old_beats = [record for record in records if isinstance(record, Beat)]
    for beat in old_beats:
        snapshot.drop(beat)
    rounds = tuple(round.model_dump_json() for round in plot.rounds)
    snapshot.put(Plan(id=story.id, theme=plot.theme, elements=plot.elements, rounds=rounds))
    for beat in plot.beats:
        snapshot.put(beat)
    old_end = max((beat.number for beat in old_beats), default=0)
    if plot.beats[-1].number != old_end or old_end <= plot.written:
        snapshot.put(story.model_copy(update={"target": plot.beats[-1].number}))
    StoredOrder(view, Rules()).absorb(snapshot)  # A plan may give someone a new goal, which no rule bears on.
    return Pending("plan", summary, snapshot.take(), label, relied=frozenset([story.key]))


def mend_rest(editor: Editor, story: Story, rules: Rules, scene: str) -> list[str]:
    """After a scene, the rest of the plan is played again from what really happened. Gives a note on each mend."""
    plot = editor.plot(story.id)
    if not plot.ahead:
        return []
    snapshot = editor.snapshot(situations_of(plot), story.cast or None)
    # What the scene should have disclosed is now a secret that has been opened.
    written = next((beat for beat in plot.beats if beat.number == plot.written), None)
    if written:
        opened = tuple(dict.fromkeys((*written.opens, *written.discloses)))
        plot = plot.with_beat(written.model_copy(update={"opens": opened}))
    plot, notes = mended(plot, snapshot, rules)
    if notes:
        change = plan_change(editor, snapshot, story, plot, f'Mended the plan of "{story.title}"', "")
        editor.apply(replace(change, scene=scene))
    return notes
