"""What each of the planner's prompts is filled in from. The planner may see everything."""

from typing import ClassVar

from untold.engine.llm.model import Inputs
from untold.schema.plots import Issue, Operation, PlanOptions, Plot
from untold.schema.records import Beat, Entity, Frozen, Ids, Scene, Stage, Story
from untold.schema.results import Lead
from untold.schema.staging import Staging


class PremiseInputs(Inputs):
    template: ClassVar[str] = "premise"
    premise: str
    language: str
    secrets: int
    known: tuple[Entity, ...]


class ComplicationInputs(Inputs):
    template: ClassVar[str] = "complication"
    setting: str
    language: str
    people: tuple[Entity, ...]
    facts: Ids
    lead: Lead | None
    major: bool
    note: str
    premise: str


class ChoiceInputs(Inputs):
    template: ClassVar[str] = "choice"
    story: Story
    recent: tuple[Scene, ...]
    candidates: tuple[Staging, ...]


class PlanInputs(Inputs):
    story: Story
    plot: Plot
    so_far: str
    people: tuple[Entity, ...]
    places: Ids
    common: Ids
    secrets: Ids
    beats: Ids


class PlanCastInputs(PlanInputs):
    template: ClassVar[str] = "plan_cast"


class BackstoryInputs(PlanInputs):
    template: ClassVar[str] = "plan_backstory"


class BeatsInputs(PlanInputs):
    template: ClassVar[str] = "plan_beats"
    stages: tuple[Stage, ...]
    options: PlanOptions


class SplitInputs(PlanInputs):
    template: ClassVar[str] = "plan_split"
    count: int
    whole: Beat


class SuspenseInputs(PlanInputs):
    template: ClassVar[str] = "plan_suspense"
    count: int
    climax: Beat


class CriticInputs(PlanInputs):
    template: ClassVar[str] = "plan_critic"
    critic: str


class EditorInputs(PlanInputs):
    template: ClassVar[str] = "plan_editor"
    issues: tuple[tuple[int, Issue, Operation], ...]  # Each with its beat's number, and the usual answer to it.
    room: int


class BeatSpoiler(Frozen):
    beat: int
    viewpoint: str
    sentence: str
    secrets: Ids


class RewordInputs(PlanInputs):
    template: ClassVar[str] = "plan_reword"
    spoilers: tuple[BeatSpoiler, ...]
