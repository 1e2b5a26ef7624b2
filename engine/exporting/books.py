"""A story or a handout as a book: headings and paragraphs, ready for any format."""

import re
from dataclasses import dataclass
from itertools import groupby

from untold.engine.sight.handout import Handout
from untold.engine.world.text.safety import plain
from untold.schema.records import Form, Scene
from untold.schema.results import StoryText
from untold.schema.staging import Certainty, Figure

HEADINGS: dict[Certainty, str] = {
    "sure": "You are sure that",
    "suspects": "You suspect that",
    "rejects": "You don't believe that",
}


@dataclass(frozen=True)
class Section:
    heading: str
    level: int  # From 2, since the title is 1.
    paragraphs: tuple[str, ...] = ()  # In these, asterisks and underscores are emphasis.
    items: tuple[str, ...] = ()
    script: str = ""


@dataclass(frozen=True)
class Book:
    title: str
    language: str
    sections: tuple[Section, ...]


def story_book(story: StoryText) -> Book:
    chapters = len({scene.chapter for scene in story.text}) > 1
    sections = []
    for number, group in groupby(story.text, key=lambda scene: scene.chapter):
        scenes = list(group)
        sections += [Section(plain(scenes[0].title) or f"Chapter {number}", 2)] * chapters
        sections += [_scene(scene, 2 + chapters, story.form) for scene in scenes]
    return Book(plain(story.title), _code(story.language), tuple(sections))


def handout_book(handout: Handout, forms: dict[str, Form]) -> Book:
    """`forms` has each story's."""
    lists = {"You want": [handout.goal] * bool(handout.goal)}
    lists |= {
        heading: [text for text, sure in handout.thoughts.values() if sure == key] for key, heading in HEADINGS.items()
    }
    lists["People you have met"] = [_entry(each) for id, each in handout.people.items() if id not in handout.eyes]
    lists["Places and things"] = list(map(_entry, handout.things.values()))
    sections = [Section(heading, 2, items=tuple(map(plain, items))) for heading, items in lists.items() if items]
    if handout.scenes:
        sections += [Section("As you saw it", 2), *(_scene(scene, 3, forms[scene.story]) for scene in handout.scenes)]
    return Book(plain(handout.name), "en", tuple(sections))


def _scene(scene: Scene, level: int, form: Form) -> Section:
    if form == "screenplay":
        return Section(scene.heading, level, script=plain(scene.text))
    return Section(scene.heading, level, tuple(line.strip() for line in plain(scene.text).splitlines() if line.strip()))


def _entry(figure: Figure) -> str:
    return f"{figure.name}. {figure.description}".strip()


def _code(language: str) -> str:
    """A language given by name is left undetermined."""
    return (
        language
        if re.fullmatch(r"[a-z]{2,3}(-[A-Za-z]{2,4})?", language)
        else "en"
        if language.lower() in ("", "english")
        else "und"
    )
