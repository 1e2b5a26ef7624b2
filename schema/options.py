"""What a writer can ask of a new story, or of one scene."""

import math
import secrets
from typing import Annotated, Self

from pydantic import Field, model_validator

from untold.schema.fields import Name, Names, Prose, Text, Written
from untold.schema.plots import MOST_SCENE_WORDS, PlanOptions
from untold.schema.records import Form

SCENES, SCENE_LIMIT = 12, 40
LONGEST_USUAL_SCENE = 1500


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
    plan: PlanOptions | None = None  # With none it is planned all the same, unless the model is a weak one.
    no_plan: bool = False

    @model_validator(mode="after")
    def _planned_or_not(self) -> Self:
        if self.no_plan and self.plan:
            raise ValueError("A story with no plan can't take a plan's options.")
        return self

    @property
    def plain(self) -> bool:
        """Only the plain loop has moves to choose among."""
        return self.no_plan or (self.choose and not self.plan)

    @property
    def target(self) -> int:
        """How many scenes; with `until`, how many at most."""
        if self.scenes:
            return self.scenes
        if self.words:  # A longer story has both more scenes and longer ones.
            return max(1, min(round(max(math.sqrt(self.words / 80), self.words / LONGEST_USUAL_SCENE)), 10_000))
        return SCENE_LIMIT if self.until else SCENES

    @property
    def scene_words(self) -> tuple[int, int]:
        if not self.words:
            return 150, 400
        per_scene = min(max(self.words // self.target, 50), MOST_SCENE_WORDS)
        return round(per_scene * 0.85), round(per_scene * 1.15)


class SceneOptions(Written):
    """The author's own account of the next scene. Its people are those whom it names, unless `cast` is given."""

    what: Annotated[Prose, Field(min_length=1, max_length=20_000)]
    words: Annotated[int, Field(ge=50, le=50_000)] | None = None
    cast: Names = ()
    pov: Text = ""
    place: Name | None = None
    date: Text = ""
    chapter: Annotated[Text, Field(max_length=200)] = ""  # The title of a chapter that it begins.
