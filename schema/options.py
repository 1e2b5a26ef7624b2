"""What a writer can ask of a new story."""

import secrets
from typing import Annotated

from pydantic import Field

from untold.schema.fields import Names, Text, Written
from untold.schema.plots import PlanOptions
from untold.schema.records import Form

SCENES, SCENE_LIMIT = 12, 40
USUAL_WORDS, MOST_SCENE_WORDS = 275, 2500


class StoryOptions(Written):
    premise: Annotated[Text, Field(max_length=8000)] = ""
    story: Annotated[Text, Field(max_length=200)] = ""
    scenes: Annotated[int, Field(ge=1, le=10_000)] | None = None
    words: Annotated[int, Field(ge=50)] | None = None
    cast: Names = ()
    pov: Text = ""
    language: Annotated[Text, Field(max_length=60)] = ""
    style: Annotated[Text, Field(max_length=2000)] = ""
    until: Annotated[Text, Field(max_length=1000)] = ""
    seed: int = Field(ge=0, lt=2**62, default_factory=lambda: secrets.randbelow(10**6))
    invent: bool = True
    leave_open: bool = False
    form: Form = "prose"
    choose: bool = False
    opening: Annotated[str, Field(max_length=30_000)] = ""  # The writer's own first scene.
    examples: tuple[Annotated[str, Field(max_length=200_000)], ...] = ()  # The writer's own prose, for voice.
    plan: PlanOptions | None = None

    @property
    def target(self) -> int:
        """How many scenes; with `until`, how many at most."""
        if self.scenes:
            return self.scenes
        if self.words:
            return max(1, min(round(self.words / USUAL_WORDS), 10_000))
        return SCENE_LIMIT if self.until else SCENES

    @property
    def scene_words(self) -> tuple[int, int]:
        if not self.words:
            return 150, 400
        per_scene = min(max(self.words // self.target, 50), MOST_SCENE_WORDS)
        return round(per_scene * 0.85), round(per_scene * 1.15)
