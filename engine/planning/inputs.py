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
    so_far: Ids  # A line for each scene.
    last_page: str
    terse: bool  # The planner is a weak one, and is asked for little.
    viewpoints: Ids
    unpaid: Ids  # What written scenes have planted, and none has yet brought back.
    people: tuple[Entity, ...]
    places: Ids
    common: Ids
    secrets: Ids
    beats: Ids


class TellingInputs(PlanInputs):
    template: ClassVar[str] = "telling"
    tellings: Ids = ()
    scenes: int
    words: int
    told_in: int  # The words of a draft.
    chapters: int
    options: PlanOptions
    wanted: Ids  # The names of people whom it must bring in.
    may_add_people: bool
    leads: tuple[Lead, ...]
    note: str


class TreatmentInputs(TellingInputs):
    template: ClassVar[str] = "treatment"


class BackstoryInputs(PlanInputs):
    template: ClassVar[str] = "plan_backstory"


class BeatsInputs(PlanInputs):
    template: ClassVar[str] = "plan_beats"
    stages: tuple[Stage, ...]
    options: PlanOptions
    words: int
    chapter: tuple[int, int] | None  # Which, and of how many.
    note: str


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


class EditorInputs(PlanInputs):
    template: ClassVar[str] = "plan_editor"
    issues: tuple[tuple[int, Issue, Operation], ...]  # Each with its beat's number, and the usual answer to it.
    room: int


class BeatSpoiler(Frozen):
    beat: int
    person: str  # Its viewpoint, or with `said`, whoever would say what they can't know.
    sentence: str
    secrets: Ids
    said: bool


class RewordInputs(PlanInputs):
    template: ClassVar[str] = "plan_reword"
    spoilers: tuple[BeatSpoiler, ...]
