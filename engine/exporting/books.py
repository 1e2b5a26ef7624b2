"""A story or a handout as a book: headings and paragraphs, ready for any format."""

import re
from dataclasses import dataclass
from itertools import groupby

from untold.engine.world.text.safety import plain
from untold.schema.records import Form, Scene
from untold.schema.results import StoryText


@dataclass(frozen=True)
class Section:
    heading: str  # Empty for text that stands under none.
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
    """Chapters have headings, and scenes only a break between them. A writer's own book keeps its own headings."""
    has_chapters = len({scene.chapter for scene in story.text}) > 1
    sections = []
    for number, group in groupby(story.text, key=lambda scene: scene.chapter):
        scenes = list(group)
        numbered = has_chapters and not scenes[0].source
        title = plain(scenes[0].title) or (f"Chapter {number}" if numbered else "")
        sections.append(scene_section(title, _joined(scenes, story.form), 2, story.form))
    return Book(plain(story.title), _code(story.language), tuple(sections))


def _joined(scenes: list[Scene], form: Form) -> str:
    pieces: list[str] = []
    for scene in scenes:
        if pieces and not scene.continues and form == "prose":
            pieces.append("* * *")
        pieces.append(scene.text)
    return "\n\n".join(pieces)


def scene_section(heading: str, text: str, level: int, form: Form) -> Section:
    if form == "screenplay":
        return Section(heading, level, script=plain(text))
    return Section(heading, level, tuple(line.strip() for line in plain(text).splitlines() if line.strip()))


def _code(language: str) -> str:
    """A language given by name is left undetermined."""
    if re.fullmatch(r"[a-z]{2,3}(-[A-Za-z]{2,4})?", language):
        return language
    return "en" if language.lower() in ("", "english") else "und"
