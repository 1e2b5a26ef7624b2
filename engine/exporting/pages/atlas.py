"""The data of the author's atlas. Time in it is a row of frames, each a moment of the story."""

from collections.abc import Iterable, Mapping, Sequence

from untold.engine.exporting.pages.rendering import Json, paragraphs, runs, title_of
from untold.engine.exporting.pages.survey import Survey
from untold.engine.store.history.rewinding import rewind
from untold.engine.store.history.timeline import Timeline
from untold.engine.store.stored import Editor
from untold.engine.store.view import View
from untold.engine.world.phrases import happened
from untold.engine.world.snapshot import Snapshot
from untold.engine.world.time.stretches import Stretch, stretches, thinned
from untold.schema.errors import InputError
from untold.schema.records import Beat, Entity, Scene, StoredStep, Story
from untold.schema.settings import Rules

MOST_SITUATIONS = 25_000
MOST_MOMENTS = 150  # Frames that are no scene.


def check_size(view: View) -> None:
    if view.run("worlds/size")[0]["situations"] > MOST_SITUATIONS:
        raise InputError(f"An atlas can hold {MOST_SITUATIONS:,} situations.", "open_browser")


def atlas(editor: Editor, tick: int, rules: Rules) -> Json:
    """It shows everything. The editor is wound back to make it, so it must be rolled back."""
    check_size(editor)
    history, timeline = editor.history().up_to(tick), Timeline(editor)
    rewind(editor, timeline, tick, editor.tick)
    now = Snapshot((version.record for version in history.versions if version.until is None), tick)
    row = thinned(stretches(now.every(StoredStep), timeline.labels()), MOST_MOMENTS)
    survey = Survey(now, row)
    survey.look_back(editor, rules)
    survey.follow_readers(history)
    people = sorted((*now.of_kind("character"), *now.of_kind("reader")), key=lambda person: (person.kind, person.name))
    person_index, fact_index = _indexes(person.id for person in people), _indexes(now.situations)
    stories = sorted(now.every(Story), key=lambda story: story.id)
    readers = {story.reader: f"Reader of {story.title}" if len(stories) > 1 else "Reader" for story in stories}
    return {
        "title": title_of(editor.world_name),
        "frames": [_frame(stretch, now, person_index, fact_index) for stretch in row],
        "steps": [
            {"frame": frame, **happened(step, now).model_dump(include={"summary", "skipped"}, exclude_none=True)}
            for frame, stretch in enumerate(row)
            for step in stretch.steps
        ],
        "people": [_person(person, readers.get(person.id), survey) for person in people],
        "facts": [
            {
                "key": id,
                "text": situation.statement,
                "rank": situation.importance,
                "about": _among((*situation.involves, *situation.concerns), person_index),
                "rivals": _among((rival.id for rival in now.rivals(id)), fact_index),
                "truth": survey.truths[id].runs(),
                "weight": runs(survey.weights(id)),
                "thread": runs(survey.gaps(id)),
            }
            for id, situation in now.situations.items()
        ],
        "stances": [
            [person_index[character], fact_index[id], cells]
            for (character, id), cells in survey.cells()
            if character in person_index and id in fact_index
        ],
        "links": list(survey.links),
        "weighed": sorted(survey.threads),
        "plots": [{"title": story.title, "beats": _beats(now, story, row)} for story in stories],
    }


def _person(person: Entity, reader: str | None, survey: Survey) -> Json:
    return {
        "name": reader or person.name,
        "aliases": (*person.aliases, *person.formerly),
        "about": paragraphs(person.description),
        "reader": bool(reader),
        "dead": survey.deaths[person.id].runs(),
        "goal": survey.goals[person.id].runs(),
    }


def _frame(stretch: Stretch, now: Snapshot, people: Mapping[str, int], facts: Mapping[str, int]) -> Json:
    frame = {"when": stretch.when, "date": stretch.date, "named": stretch.is_named}
    scene = now.records.get(f"scene:{stretch.scene}")
    if not isinstance(scene, Scene):
        return frame | {"name": stretch.label or (f"Step {stretch.when}" if stretch.steps else "The opening")}
    story = next(story for story in now.every(Story) if story.id == scene.story)
    return frame | {
        "name": f"{scene.title}, {scene.heading.lower()}" if scene.title else scene.heading,
        "story": story.title,
        "order": scene.id,
        "flashback": scene.flashback,
        "place": now.name(scene.location) if scene.location in now.entities else "",
        "present": _among(scene.present, people),
        "focus": facts.get(scene.focus or ""),
        "text": paragraphs(scene.text, story.form),
        "script": story.form == "screenplay",
    }


def _beats(now: Snapshot, story: Story, row: Sequence[Stretch]) -> list[Json]:
    """Its cards. A scene that had none stands for one, and leads to the next such scene on its thread."""
    frames = {stretch.scene: frame for frame, stretch in enumerate(row)}
    cards = {beat.number: beat for beat in now.every(Beat) if beat.story == story.id}
    told = sorted((scene for scene in now.every(Scene) if scene.story == story.id), key=lambda scene: scene.id)
    scenes = {scene.number: scene for scene in reversed(told)}  # A closing gives way to the scene that it follows.
    numbers = {beat.name: beat.number for beat in cards.values()}
    beats = []
    for number in sorted({*cards, *scenes}):
        scene, card = scenes.get(number), cards.get(number)
        beat: Json = {"number": number, "frame": frames.get(scene.id) if scene else None}
        if card:
            edges = ("causes", "foreshadows", "builds_suspense")
            links = [
                (edge.replace("_", " "), numbers[to]) for edge in edges for to in getattr(card, edge) if to in numbers
            ]
            beat |= {"stage": card.stage, "text": card.description, "chapter": card.title, "links": links}
        elif scene:
            focus = now.situations.get(scene.focus or "")
            later = [other.number for other in told if other.number > number and focus and other.focus == focus.id]
            text, links = scene.summary or (focus.statement if focus else ""), [("is taken up in", to) for to in later]
            beat |= {"stage": scene.role, "text": text, "chapter": scene.title, "links": links[:1]}
        beats.append(beat)
    return beats


def _indexes(ids: Iterable[str]) -> dict[str, int]:
    return {id: index for index, id in enumerate(ids)}


def _among(ids: Iterable[str], indexes: Mapping[str, int]) -> list[int]:
    return [indexes[id] for id in dict.fromkeys(ids) if id in indexes]
