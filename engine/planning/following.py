"""Keeps a plan and its story in step."""

from dataclasses import replace

from untold.engine.planning.check import situations_of
from untold.engine.planning.mending import mended
from untold.engine.store.history.replaying import StoredOrder
from untold.engine.store.history.timeline import Timeline
from untold.engine.store.stored import Editor
from untold.engine.store.view import View
from untold.engine.world.snapshot import Snapshot
from untold.schema.changes import Pending
from untold.schema.plots import Plot
from untold.schema.records import Beat, Plan, Plant, Scene, Story, Treatment, plant_id, story_of
from untold.schema.settings import Rules

KEPT_ROUNDS, MOST_DEPARTURES, SCENE_CHARACTERS = 20, 6, 6000
_CORRECTIONS = ("record", "correction")


def plan_change(view: View, snapshot: Snapshot, story: Story, plot: Plot, summary: str, label: str) -> Pending:
    """Swap the story's plan for this one, together with whatever else has been put in `snapshot`."""
    records = view.plan_records(story.id)
    for record in (view.story(story.id), *records):
        snapshot.load(record)
    for record in records:
        snapshot.drop(record)
    rounds = tuple(round.model_dump_json() for round in plot.rounds[-KEPT_ROUNDS:])
    snapshot.put(Plan(id=story.id, rounds=rounds, **plot.model_dump(include=set(Treatment.model_fields))))
    for beat in plot.beats:
        snapshot.put(beat)
        for text in (*beat.plants, *beat.deadlines):
            snapshot.put(Plant(id=plant_id(story.id, text), story=story.id, text=text, deadline=text in beat.deadlines))
    old_end = max((record.number for record in records if isinstance(record, Beat)), default=0)
    snapshot.put(_fitted(story, plot, old_end))
    StoredOrder(view, Rules()).absorb(snapshot)  # A plan may give someone a new goal, which no rule bears on.
    return Pending("plan", summary, snapshot.take(), label, relied=frozenset([story.key]))


def _fitted(story: Story, plot: Plot, old_end: int) -> Story:
    """It ends where its plan does, unless it has been made longer since. Whoever is on a card is in its cast."""
    end = plot.beats[-1].number if plot.beats else 0
    moved = plot.complete and (end != old_end or old_end <= plot.written)
    cast = (*story.cast, *(id for beat in plot.ahead for id in beat.characters)) if story.cast else ()
    return story.model_copy(
        update={"target": end if moved else max(end, story.target), "cast": tuple(dict.fromkeys(cast))}
    )


def mend_rest(editor: Editor, story: Story, rules: Rules, scene: str) -> list[str]:
    """After a scene, the rest of the plan is played again from what really happened. Gives a note on each mend."""
    plot = editor.plot(story.id)
    if not plot.ahead:
        return []
    snapshot, notes = editor.snapshot(situations_of(plot), story.cast or None), list[str]()
    if written := next((beat for beat in plot.beats if beat.number == plot.written), None):
        plot, notes = _with_missed(plot, written, snapshot)
    plot, mends = mended(plot, snapshot, rules, story.leave_open)
    if notes := notes + mends:
        change = plan_change(editor, snapshot, editor.story(story.id), plot, f'Mended the plan of "{story.title}"', "")
        editor.apply(replace(change, scene=scene))
    return notes


def _with_missed(plot: Plot, written: Beat, snapshot: Snapshot) -> tuple[Plot, list[str]]:
    """What a scene should have disclosed is now a secret that has been opened.

    If its viewpoint should have learned it, their next card has them do so, since the later ones take that for granted.
    """
    meant, viewpoint = (*written.discloses, *written.learns), written.viewpoint
    plot = plot.with_beat(written.model_copy(update={"opens": tuple(dict.fromkeys((*written.opens, *meant)))}))
    following = next(
        (beat for beat in plot.ahead if viewpoint and beat.viewpoint == viewpoint and not beat.dictated), None
    )
    if not viewpoint or not following:
        return plot, []
    missed = [
        id
        for id in meant
        if snapshot.situations[id].truth not in ("false", "past") and not snapshot.stance(viewpoint, id)
    ]
    missed = [id for id in missed if id not in (*following.discloses, *following.learns)]
    relies = tuple(id for id in following.relies if id not in missed)
    plot = plot.with_beat(following.model_copy(update={"learns": (*following.learns, *missed), "relies": relies}))
    name = snapshot.name(viewpoint)
    return plot, [f"{following.name}: {name} now learns here that {snapshot.situations[id].statement}" for id in missed]


def departures(view: View, plot: Plot) -> list[str]:
    """How the story and its world have left the plan since its planner last saw them."""
    if not plot.aligned:
        return []
    since = [change for change in Timeline(view).standing() if change.tick > plot.aligned]
    found = [f"The author has changed the world: {change.summary}." for change in since if change.kind in _CORRECTIONS]
    edited = {change.scene for change in since if change.kind in ("edit", "rewrite")}
    written = {change.scene for change in since if change.kind == "scene"}
    ids = [id for id in edited | written if id and story_of(id) == plot.story]
    for scene in view.records(f"scene:{id}" for id in ids):
        if isinstance(scene, Scene) and (scene.departs or scene.id in edited):
            found.append(f"{scene.heading} isn't as it was planned. It reads: {scene.text[-SCENE_CHARACTERS:]}")
    return found[-MOST_DEPARTURES:]
