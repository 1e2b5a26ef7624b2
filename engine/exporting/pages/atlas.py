"""The atlas: a world's history as one page. Time in it is a row of frames, each the world just after a change."""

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
from untold.schema.records import Beat, Scene, Stance, Story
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
    _weigh(data, store, now, [frame.tick for frame in frames], rules)
    return atlas_page({**data, "world": store.name})


def _frames(now: Snapshot, standing: list[Change]) -> list[Change]:
    steps = [each for each in standing if each.kind not in ("scene", "story", "plan")]
    if len(steps) > MOST_STEPS:
        steps = list({each.label: each for each in steps if each.label}.values())[-MOST_STEPS:]
    scenes = {each.scene: each for each in standing if each.kind == "scene" and f"scene:{each.scene}" in now.records}
    frames = sorted({*standing[:1], *steps, *scenes.values()}, key=lambda each: each.tick)
    today = Change(tick=now.tick, write="", time="", kind="record", summary="Now")
    return frames if frames and frames[-1].tick == now.tick else [*frames, today]


def _whole(now: Snapshot, history: History, frames: list[Change]) -> Json:
    ticks, versions = [each.tick for each in frames], by_key(history.versions)
    people = sorted((*now.of_kind("character"), *now.of_kind("reader")), key=lambda each: (each.kind, each.name))
    person, fact = _indexes(each.id for each in people), _indexes(now.situations)
    stories = [each for each in now.records.values() if isinstance(each, Story)]
    readers = {each.reader: f"Reader of {each.title}" if stories[1:] else "Reader" for each in stories}

    def truth(each: Any) -> str:
        return "public" if each.common else str(each.truth)

    return {
        "frames": [_frame(each, now, fact) for each in frames],
        "people": [
            {"name": readers.get(each.id, each.name), "about": each.description, "reader": each.kind == "reader"}
            for each in people
        ],
        "facts": [
            {
                "text": each.statement,
                "rank": each.importance,
                "about": [person[id] for id in (*each.involves, *each.concerns) if id in person],
                "truth": _runs(versions[each.key], ticks, truth),
            }
            for each in now.situations.values()
        ],
        "stances": [
            [person[first.character], fact[first.situation], _runs(some, ticks, lambda each: each.stance)]
            for some in versions.values()
            if isinstance(first := some[0].record, Stance) and first.character in person and first.situation in fact
        ],
        "plots": [{"title": story.title, "beats": _beats(now, story)} for story in stories],
    }


def _frame(change: Change, now: Snapshot, fact: dict[str, int]) -> Json:
    scene = now.records.get(f"scene:{change.scene}")
    if change.kind != "scene" or not isinstance(scene, Scene):
        summary = "The opening" if change.tick == 1 else change.summary.removeprefix("History: ")
        return {"label": summary if change.label in ("", summary) else f"{change.label}: {summary}"}
    setting = [now.name(id) for id in (scene.location, *scene.present) if id in now.entities]
    return _scene(scene, now) | {"setting": setting, "focus": fact.get(scene.focus or ""), "role": scene.role}


def _scene(scene: Scene, now: Snapshot) -> Json:
    story: Any = now.records[f"story:{scene.story}"]
    label = f"{scene.title}, {scene.heading.lower()}" if scene.title else scene.heading
    return {"label": label, "story": story.title, "text": scene.text, "script": story.form == "screenplay"}


def _beats(now: Snapshot, story: Story) -> list[Json]:
    beats = sorted(
        (each for each in now.records.values() if isinstance(each, Beat) and each.story == story.id),
        key=lambda each: each.number,
    )
    index = _indexes(each.name for each in beats)
    return [
        {
            **each.model_dump(include={"number", "stage", "description"}),
            "links": [
                [kind.replace("_", " "), index[name]]
                for kind in ("causes", "foreshadows", "builds_suspense")
                for name in getattr(each, kind)
                if name in index
            ],
        }
        for each in beats
    ]


def _weigh(data: Json, store: StoredWorld, now: Snapshot, ticks: list[int], rules: Rules) -> None:
    """The gap query is asked again as the world is wound back, in a transaction that is rolled back."""
    step = -(-len(ticks) // WEIGHED_FRAMES)
    frames, weights = sorted({0, *range(len(ticks) - 1, -1, -step)}), dict[int, dict[str, float]]()
    foci = [each.focus for each in now.records.values() if isinstance(each, Scene) and each.focus]

    def weigh(editor: Editor) -> None:
        timeline, tick = Timeline(editor), editor.tick
        ids: list[str] = []
        for frame in reversed(frames):
            rewind(editor, timeline, ticks[frame], tick)
            tick = ticks[frame]
            if not ids:
                heaviest = [thread.id for thread in editor.threads(rules, limit=WEIGHED_THREADS // 3)]
                ids = list(dict.fromkeys((*heaviest, *foci, *now.situations)))[:WEIGHED_THREADS]
            weights[frame] = {thread.id: round(thread.weight, 3) for thread in editor.threads(rules, only=ids)}

    store.suppose(weigh)
    data["weighed"] = frames
    for id, fact in zip(now.situations, data["facts"], strict=True):
        if any(id in each for each in weights.values()):
            fact["weights"] = [weights[frame].get(id, 0) for frame in frames]


def _runs(versions: list[Version], ticks: Sequence[int], value: Callable[[Any], str]) -> list[tuple[int, str]]:
    return changes([value(record) if record else "" for record in along(versions, ticks)])


def _indexes(ids: Iterable[str]) -> dict[str, int]:
    return {id: index for index, id in enumerate(ids)}
