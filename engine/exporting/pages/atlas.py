"""The atlas: a world's history as one page. Time in it is a row of frames, each the world just after a change."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby
from typing import Any

from untold.engine.exporting.pages.rendering import render
from untold.engine.sight.handout import Handout, handout, shared_certainty
from untold.engine.store.history.timeline import Timeline, moment
from untold.engine.store.stored import StoredWorld
from untold.engine.store.view import View
from untold.engine.world.snapshot import Snapshot
from untold.engine.world.text.safety import plain
from untold.engine.world.text.words import mentions
from untold.schema.changes import Change, Edits, History, Pending, Version
from untold.schema.errors import InputError
from untold.schema.records import Beat, Record, Scene, Situation, Stance, Story
from untold.schema.settings import Rules

Json = dict[str, Any]

MOST_SITUATIONS = 25_000
MOST_STEPS = 150  # Frames that are no scene. Past that, only labels get one.
WEIGHED_FRAMES, WEIGHED_THREADS = 40, 150


def atlas(store: StoredWorld, rules: Rules, at: str | int | None, seen_by: str) -> bytes:
    def gather(view: View) -> tuple[History, list[Change]]:
        if view.run("worlds/size")[0]["situations"] > MOST_SITUATIONS:
            raise InputError(f"An atlas can hold {MOST_SITUATIONS:,} situations. See this world with `untold browser`.")
        tick = moment(view, at)
        return view.history().up_to(tick), [each for each in Timeline(view).standing() if each.tick <= tick]

    history, standing = store.read(gather)
    now = Snapshot((each.record for each in history.versions if each.until is None), len(history.changes))
    if seen_by:
        data = _through(handout(now, seen_by), now, history, standing)
    else:
        data = _whole(now, history, frames := _frames(now, standing))
        _weigh(data, store, now, [each.tick for each in frames], rules)
    return render("atlas.html", atlas=_plain({**data, "world": store.name})).encode()


def _frames(now: Snapshot, standing: list[Change]) -> list[Change]:
    steps = [each for each in standing if each.kind not in ("scene", "story", "plan")]
    if len(steps) > MOST_STEPS:
        steps = list({each.label: each for each in steps if each.label}.values())[-MOST_STEPS:]
    scenes = {each.scene: each for each in standing if each.kind == "scene" and f"scene:{each.scene}" in now.records}
    frames = sorted({*standing[:1], *steps, *scenes.values()}, key=lambda each: each.tick)
    today = Change(tick=now.tick, write="", time="", kind="record", summary="Now")
    return frames if frames and frames[-1].tick == now.tick else [*frames, today]


def _whole(now: Snapshot, history: History, frames: list[Change]) -> Json:
    ticks, versions = [each.tick for each in frames], _by_key(history.versions)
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
    return _scene(scene, now) | {"setting": setting, "focus": fact.get(scene.focus), "role": scene.role}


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

    def rewind(view: View) -> Iterator[Pending]:
        timeline, tick, ids = Timeline(view), view.tick, list[str]()
        for frame in reversed(frames):
            undone = timeline.changes[ticks[frame] : tick]
            edits = (
                timeline.reversal(tuple(each.tick for each in undone), timeline.subjects(undone, "touched"))
                if undone
                else Edits()
            )
            yield from [Pending("undo", "Rewound", edits)] * bool(edits)
            tick = ticks[frame]
            heaviest = () if ids else view.threads(rules, limit=WEIGHED_THREADS // 3)
            ids = (
                ids or list(dict.fromkeys((*(each.id for each in heaviest), *foci, *now.situations)))[:WEIGHED_THREADS]
            )
            weights[frame] = {each.id: round(each.weight, 3) for each in view.threads(rules, only=ids)}

    store.suppose(rewind, lambda _: None)
    data["weighed"] = frames
    for id, fact in zip(now.situations, data["facts"], strict=True):
        if any(id in each for each in weights.values()):
            fact["weights"] = [weights[frame].get(id, 0) for frame in frames]


def _through(theirs: Handout, now: Snapshot, history: History, standing: list[Change]) -> Json:
    """Only what the handout has. A frame is one of their scenes, or a moment at which their own mind changed."""
    versions = _by_key(history.versions)
    scenes = {
        each.tick: scene
        for each in standing
        for scene in theirs.scenes
        if (each.kind, each.scene) == ("scene", scene.id)
    }
    ticks = sorted({now.tick, *(each.tick for each in standing)})

    def minds(id: str) -> list[str]:
        common = _along(versions[f"situation:{id}"], ticks)
        keys = (Stance.unsourced(each, id, "knows", 1).key for each in theirs.eyes)
        held: Any = zip(*(_along(versions.get(key, []), ticks) for key in keys), strict=True)
        return [
            "sure" if isinstance(each, Situation) and each.common else shared_certainty(list(some)) or ""
            for each, some in zip(common, held, strict=True)
        ]

    certainties = [minds(id) for id in theirs.thoughts]
    states = list(zip(ticks, zip(*certainties, strict=True) if certainties else [()] * len(ticks), strict=True))
    kept = [at for at, (tick, state) in enumerate(states) if not at or tick in scenes or state != states[at - 1][1]]
    people = [each for id, each in theirs.people.items() if each.name != theirs.name]
    names = [[each.name, *(part for part in each.name.split() if len(part) > 3)] for each in people]
    return {
        "as": theirs.name,
        "frames": [
            _scene(scenes[ticks[at]], now) if ticks[at] in scenes else {"label": "Later" if at else "The opening"}
            for at in kept
        ],
        "people": [
            {"name": theirs.name, "about": theirs.goal},
            *({"name": each.name, "about": each.description} for each in people),
        ],
        "facts": [
            {"text": text, "about": [index for index, some in enumerate(names, 1) if mentions(text, some)]}
            for text, _ in theirs.thoughts.values()
        ],
        "stances": [[0, index, _changes([each[at] for at in kept])] for index, each in enumerate(certainties)],
        "plots": [],
    }


def _by_key(versions: Iterable[Version]) -> dict[str, list[Version]]:
    found: dict[str, list[Version]] = {}
    for version in versions:
        found.setdefault(version.record.key, []).append(version)
    return found


def _along(versions: list[Version], ticks: Sequence[int]) -> list[Record | None]:
    """What a record was at each of these ticks."""
    found: list[Record | None] = [None] * len(ticks)
    for each in versions:
        start, end = bisect_left(ticks, each.since), bisect_left(ticks, each.until) if each.until else len(ticks)
        found[start:end] = [each.record] * (end - start)
    return found


def _runs(versions: list[Version], ticks: Sequence[int], value: Callable[[Any], str]) -> list[tuple[int, str]]:
    return _changes([value(each) if each else "" for each in _along(versions, ticks)])


def _changes(values: list[str]) -> list[tuple[int, str]]:
    """Each frame at which a value changes, with the new value."""
    return [next(run) for _, run in groupby(enumerate(values), key=lambda each: each[1])]


def _indexes(ids: Iterable[str]) -> dict[str, int]:
    return {id: index for index, id in enumerate(ids)}


def _plain(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _plain(each) for key, each in value.items()}
    return plain(value) if isinstance(value, str) else list(map(_plain, value)) if isinstance(value, list) else value
