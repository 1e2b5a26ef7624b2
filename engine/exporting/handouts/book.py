"""A handout as a book."""

from untold.engine.exporting.books import Book, Section, scene_section
from untold.engine.world.text.safety import plain
from untold.schema.sight import Certainty, Figure, Handout

HEADINGS: dict[Certainty, str] = {
    "sure": "You are sure that",
    "suspects": "You suspect that",
    "rejects": "You don't believe that",
}


def handout_book(handout: Handout) -> Book:
    lists: dict[str, list[str]] = {"You want": [handout.goal] if handout.goal else []}
    for certainty, heading in HEADINGS.items():
        lists[heading] = [thought.statement for thought in handout.thoughts if thought.certainty == certainty]
    lists["People you have met"] = list(map(_entry, handout.people))
    lists["Places and things"] = list(map(_entry, handout.things))
    sections = [Section(heading, 2, items=tuple(map(plain, items))) for heading, items in lists.items() if items]
    if handout.memories:
        sections.append(Section("As you saw it", 2))
        sections += [scene_section(memory.heading, memory.text, 3, memory.form) for memory in handout.memories]
    return Book(plain(handout.name), "en", tuple(sections))


def _entry(figure: Figure) -> str:
    return f"{figure.name}. {figure.description}".strip()
