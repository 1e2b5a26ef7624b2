"""The atlas: a world's history as one page. Time in it is a row of frames, each the world just after a change."""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from untold.engine.exporting.pages.rendering import Json, atlas_page, changes
from untold.engine.store.history.rewinding import rewind
from untold.engine.store.history.timeline import Timeline, moment
from untold.engine.store.stored import Editor, StoredWorld
from untold.engine.store.view import View
from untold.engine.world.snapshot import Snapshot
from untold.schema.changes import Change, History, Version, along, by_key
from untold.schema.errors import InputError
from untold.schema.records import Beat, Scene, Situation, Stance, Story
from untold.schema.settings import Rules

MOST_SITUATIONS = 25_000
MOST_STEPS = 150  # Frames that are no scene. Past that, only labels get one.
WEIGHED_FRAMES, WEIGHED_THREADS = 40, 150


def check_size(view: View) -> None:
    if view.run("worlds/size")[0]["situations"] > MOST_SITUATIONS:
        raise InputError(f"An atlas can hold {MOST_SITUATIONS:,} situations.", "open_browser")


def atlas(store: StoredWorld, rules: Rules, at: str | int | None) -> bytes:
    """The author's, which shows everything."""

    def gather(view: View) -> tuple[History, list[Change]]:
        check_size(view)
        tick = moment(view, at)
        return view.history().up_to(tick), [change for change in Timeline(view).standing() if change.tick <= tick]

    history, standing = store.read(gather)
    now = Snapshot((version.record for version in history.versions if version.until is None), len(history.changes))
    frames = _frames(now, standing)
    data = _whole(now, history, frames)
    weights = _weights(store, now, [frame.tick for frame in frames], rules)
    data["weighed"] = sorted(weights)
    for id, fact in zip(now.situations, data["facts"], strict=True):
        if any(id in weighed for weighed in weights.values()):
            fact["weights"] = [weights[frame].get(id, 0) for frame in data["weighed"]]
    return atlas_page({**data, "world": store.name})


def _frames(now: Snapshot, standing: list[Change]) -> list[Change]:
    steps = [change for change in standing if change.kind not in ("scene", "story", "plan")]
    if len(steps) > MOST_STEPS:
        last_by_label = {change.label: change for change in steps if change.label}
        steps = list(last_by_label.values())[-MOST_STEPS:]
    scenes = {
        change.scene: change for change in standing if change.kind == "scene" and f"scene:{change.scene}" in now.records
    }
    frames = sorted({*standing[:1], *steps, *scenes.values()}, key=lambda change: change.tick)
    today = Change(tick=now.tick, write="", time="", kind="record", summary="Now")
    return frames if frames and frames[-1].tick == now.tick else [*frames, today]


def _whole(now: Snapshot, history: History, frames: list[Change]) -> Json:
    ticks, versions = [frame.tick for frame in frames], by_key(history.versions)
    people = sorted((*now.of_kind("character"), *now.of_kind("reader")), key=lambda person: (person.kind, person.name))
    person_index, fact_index = _indexes(person.id for person in people), _indexes(now.situations)
    stories = [record for record in now.records.values() if isinstance(record, Story)]
    readers = {story.reader: f"Reader of {story.title}" if len(stories) > 1 else "Reader" for story in stories}
    stances = []
    for record_versions in versions.values():
        first = record_versions[0].record
        if isinstance(first, Stance) and first.character in person_index and first.situation in fact_index:
            runs = _runs(record_versions, ticks, lambda stance: stance.stance)
            stances.append([person_index[first.character], fact_index[first.situation], runs])
    return {
        "frames": [_frame(change, now, fact_index) for change in frames],
        "people": [
            {
                "name": readers.get(person.id, person.name),
                "about": person.description,
                "reader": person.kind == "reader",
            }
            for person in people
        ],
        "facts": [
            {
                "text": situation.statement,
                "rank": situation.importance,
                "about": [person_index[id] for id in (*situation.involves, *situation.concerns) if id in person_index],
                "truth": _runs(versions[situation.key], ticks, _truth),
            }
            for situation in now.situations.values()
        ],
        "stances": stances,
        "plots": [{"title": story.title, "beats": _beats(now, story)} for story in stories],
    }


def _truth(situation: Situation) -> str:
    return "public" if situation.common else situation.truth


def _frame(change: Change, now: Snapshot, fact_index: dict[str, int]) -> Json:
    scene = now.records.get(f"scene:{change.scene}")
    if change.kind != "scene" or not isinstance(scene, Scene):
        summary = "The opening" if change.tick == 1 else change.summary.removeprefix("History: ")
        return {"label": summary if change.label in ("", summary) else f"{change.label}: {summary}"}
    setting = [now.name(id) for id in (scene.location, *scene.present) if id in now.entities]
    focus = fact_index.get(scene.focus) if scene.focus else None
    return _scene(scene, now) | {"setting": setting, "focus": focus, "role": scene.role}


def _scene(scene: Scene, now: Snapshot) -> Json:
    story: Any = now.records[f"story:{scene.story}"]
    label = f"{scene.title}, {scene.heading.lower()}" if scene.title else scene.heading
    return {"label": label, "story": story.title, "text": scene.text, "script": story.form == "screenplay"}


def _beats(now: Snapshot, story: Story) -> list[Json]:
    beats = [record for record in now.records.values() if isinstance(record, Beat) and record.story == story.id]
    beats.sort(key=lambda beat: beat.number)
    index = _indexes(beat.name for beat in beats)
    return [
        {
            **beat.model_dump(include={"number", "stage", "description"}),
            "links": [
                [kind.replace("_", " "), index[name]]
                for kind in ("causes", "foreshadows", "builds_suspense")
                for name in getattr(beat, kind)
                if name in index
            ],
        }
        for beat in beats
    ]


def _weights(store: StoredWorld, now: Snapshot, ticks: list[int], rules: Rules) -> dict[int, dict[str, float]]:
    """Each thread's weight, at some of the frames.

    The gap query is asked again as the world is wound back, in a transaction that is rolled back.
    """
    step = math.ceil(len(ticks) / WEIGHED_FRAMES)
    frames = sorted({0, *range(len(ticks) - 1, -1, -step)})
    foci = [record.focus for record in now.records.values() if isinstance(record, Scene) and record.focus]

    def weigh(editor: Editor) -> dict[int, dict[str, float]]:
        weights = {}
        timeline, tick = Timeline(editor), editor.tick
        ids: list[str] = []
        for frame in reversed(frames):
            rewind(editor, timeline, ticks[frame], tick)
            tick = ticks[frame]
            if not ids:
                heaviest = [thread.id for thread in editor.threads(rules, limit=WEIGHED_THREADS // 3)]
                ids = list(dict.fromkeys((*heaviest, *foci, *now.situations)))[:WEIGHED_THREADS]
            weights[frame] = {thread.id: round(thread.weight, 3) for thread in editor.threads(rules, only=ids)}
        return weights

    return store.suppose(weigh)


def _runs(versions: list[Version], ticks: Sequence[int], value: Callable[[Any], str]) -> list[tuple[int, str]]:
    return changes([value(record) if record else None for record in along(versions, ticks)])


def _indexes(ids: Iterable[str]) -> dict[str, int]:
    return {id: index for index, id in enumerate(ids)}
