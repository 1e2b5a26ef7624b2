"""A story as Fountain. Prose goes in as action."""

from untold.engine.world.text.safety import plain
from untold.engine.world.text.screenplay import as_fountain
from untold.schema.results import StoryText


def fountain(story: StoryText) -> str:
    scenes = [
        each.text if story.form == "screenplay" else as_fountain(each.text, f".{each.location or each.heading}".upper())
        for each in story.text
    ]
    return plain("\n\n".join([f"Title: {story.title}", *scenes]) + "\n")
