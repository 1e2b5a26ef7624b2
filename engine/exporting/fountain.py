"""A story as Fountain. A screenplay goes out as it was written, and prose as action."""

from untold.engine.world.text.fountain import action
from untold.engine.world.text.safety import plain
from untold.schema.records import Scene
from untold.schema.results import StoryText


def fountain(story: StoryText) -> str:
    scenes = [scene.text if story.form == "screenplay" else _as_action(scene) for scene in story.text]
    return plain("\n\n".join([f"Title: {story.title}", *scenes]) + "\n")


def _as_action(scene: Scene) -> str:
    paragraphs = [action(line.strip()) for line in scene.text.splitlines() if line.strip()]
    heading = [] if scene.continues else [f".{scene.location or 'Somewhere'}".upper()]
    return "\n\n".join([*heading, *paragraphs])
