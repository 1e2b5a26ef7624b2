"""A story's plan: as the planner holds it, as a model proposes it, and as a writer edits it."""

from itertools import count
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from untold.schema.fields import Lowered, Name, Names, Prose, Text, Written
from untold.schema.proposals import Proposed, ProposedPlace, ProposedSecret, at_most
from untold.schema.records import Beat, Bond, Frozen, Ids, Stage, Treatment

MOST_SCENE_WORDS = 2500

Operation = Literal["revise", "bridge", "suspense", "foreshadow", "twist"]

# The critics in their order, each with the kinds of issue that it may raise and the operation that answers each.
CRITICS: dict[str, dict[str, Operation]] = {
    "theme": {"vague": "revise", "too direct": "bridge"},
    "character": {"weak motive": "bridge", "one-dimensional": "bridge", "abrupt arc": "bridge"},
    "plot": {
        "discontinuity": "bridge",
        "no suspense": "suspense",
        "no foreshadowing": "foreshadow",
        "no turning point": "twist",
        "relations contradict": "revise",
        "implausible": "revise",
        "unclear": "revise",
        "slack": "revise",
    },
}


class Issue(Frozen):
    """What a critic, or the check, finds at a beat."""

    critic: str
    kind: str
    beat: str
    message: str
    situation: str = ""


class Round(Frozen):
    issues: tuple[Issue, ...] = ()
    edits: tuple[str, ...] = ()
    dropped: tuple[str, ...] = ()

    def lines(self, number: int) -> list[str]:
        return [
            f"Round {number}." if self.issues else f"Round {number}: no issues.",
            *(f"  {issue.critic.title()}, at {issue.beat} ({issue.kind}): {issue.message}" for issue in self.issues),
            *self.outcome(),
        ]

    def outcome(self) -> list[str]:
        return [*(f"  Edit: {edit}" for edit in self.edits), *(f"  Dropped {reason}." for reason in self.dropped)]


class Plot(Treatment):
    story: str
    beats: tuple[Beat, ...] = ()
    written: int = 0  # The story's scenes so far. The beats for those are fixed.
    rounds: tuple[Round, ...] = ()

    @property
    def ahead(self) -> tuple[Beat, ...]:
        return tuple(beat for beat in self.beats if beat.number > self.written)

    @property
    def complete(self) -> bool:
        """Whether its beats reach the ending. A long story's are planned a chapter at a time."""
        return bool(self.beats) and self.beats[-1].stage == "ending"

    @property
    def asked(self) -> bool:
        """Whether its author asked for a plan, and it is still to be finished."""
        return self.options != "{}" and not self.complete

    def beat(self, name: str) -> Beat:
        return next(beat for beat in self.beats if beat.name == name)

    def with_beat(self, changed: Beat) -> "Plot":
        return self.with_beats([changed if beat.name == changed.name else beat for beat in self.beats])

    def with_beats(self, beats: list[Beat]) -> "Plot":
        """The beats in this order, each numbered with its scene."""
        first = self.beats[0].number if self.beats else self.written + 1
        numbered = (beat.model_copy(update={"number": number}) for number, beat in enumerate(beats, first))
        return self.model_copy(update={"beats": tuple(numbered)})

    def new_beat(self, taken: Ids = (), **fields: object) -> Beat:
        names = {*taken, *(beat.name for beat in self.beats)}
        candidates = (f"b{number}" for number in count(1))
        name = next(candidate for candidate in candidates if candidate not in names)
        return Beat.model_validate(
            {"id": f"{self.story}/{name}", "story": self.story, "name": name, "number": 0, **fields}
        )


class PlanOptions(Written):
    rounds: Annotated[int, Field(ge=0, le=10)] = 1
    points: Annotated[tuple[Text, ...], Field(max_length=30)] = ()
    ending: Text = ""
    suspense: bool = False
    backstory: bool = False


Numbers = Annotated[tuple[int, ...], at_most(8)]


def _listed(value: object) -> object:
    """A model may give one name where it was asked for a list."""
    return [value] if isinstance(value, str) else value


Strings = Annotated[tuple[str, ...], BeforeValidator(_listed), at_most(10)]


class ProposedPart(Proposed):
    name: str
    pronouns: str = ""
    description: str = ""
    goal: str = ""
    conflict: str = ""
    need: str = ""


class ProposedTie(Proposed):
    person: str
    other: str
    kind: Bond


class ProposedHidden(Proposed):
    statement: str
    kind: str = ""
    by: Strings = ()
    known_to: Strings = ()
    hidden_from: Strings = ()
    lie: str = ""
    believed_by: Strings = ()


class ProposedTreatment(Proposed):
    """The first keys are only there to be thought through."""

    choice: str = ""
    grants: Strings = ()
    cures: str = ""
    treatment: str
    chapters: Annotated[tuple[str, ...], at_most(40)] = ()
    title: str = ""
    theme: str = ""
    elements: Strings = ()
    premise_spoils: bool = True
    setting: str = ""
    voice: str = ""
    people: Annotated[tuple[ProposedPart, ...], at_most(12)]
    viewpoints: Strings = ()
    ties: Annotated[tuple[ProposedTie, ...], at_most(8)] = ()
    places: Annotated[tuple[ProposedPlace, ...], at_most(8)] = ()
    threads: Numbers = ()
    facts: Annotated[tuple[str, ...], at_most(16)] = ()
    secrets: Annotated[tuple[ProposedHidden, ...], at_most(8)] = ()


class ProposedBeat(Proposed):
    when: str = ""
    date: str = ""
    place: str = ""
    people: Numbers = ()
    what: str = ""
    outcome: str = ""
    feels: str = ""
    plants: Strings = ()
    deadlines: Strings = ()
    pays_off: Strings = ()
    opens: Numbers = ()
    discloses: Numbers = ()
    learns: Numbers = ()
    relies: Numbers = ()
    elements: Numbers = ()
    stage: str = ""
    in_summary: bool = False
    words: int = 0


class ProposedBeats(Proposed):
    working: str = ""  # Only there to be thought through.
    title: str = ""
    beats: Annotated[tuple[ProposedBeat, ...], at_most(18)]


class ProposedIssue(Proposed):
    kind: str
    beat: int
    why: str = ""


class ProposedIssues(Proposed):
    issues: Annotated[tuple[ProposedIssue, ...], at_most(8)]


class _Target(Proposed):
    issue: int
    operation: str
    beat: int
    to: int = 0


class ProposedEdit(ProposedBeat, _Target):
    """Its target's keys come first."""

    clears: Strings = ()
    secret: Annotated[tuple[ProposedSecret, ...], at_most(1)] = ()


class ProposedEdits(Proposed):
    edits: Annotated[tuple[ProposedEdit, ...], at_most(12)]


class ProposedChain(Proposed):
    who: int
    because: Annotated[tuple[str, ...], at_most(3)]


class ProposedBackstory(Proposed):
    unexplained: str = ""
    chains: Annotated[tuple[ProposedChain, ...], at_most(3)]


class ProposedRewording(Proposed):
    beat: int
    what: str
    outcome: str = ""
    comes_out: bool = False
    still_gives_away: bool = False


class ProposedRewordings(Proposed):
    beats: tuple[ProposedRewording, ...]


class ProposedChoice(Proposed):
    best: int


class BeatEntry(Written):
    id: Name
    stage: Annotated[Stage, Lowered] = "rising"
    what: Text = ""
    characters: Names
    viewpoint: Name | None = None
    at: Name | None = None
    when: Text = ""
    date: Text = ""
    chapter: Text = ""
    outcome: Text = ""
    words: Annotated[int, Field(ge=0, le=MOST_SCENE_WORDS)] = 0
    in_summary: bool = False
    plants: Names = ()
    deadlines: Names = ()
    pays_off: Names = ()
    feels: Text = ""
    opens: Names = ()
    discloses: Names = ()
    learns: Names = ()
    relies: Names = ()
    elements: tuple[Text, ...] = ()
    causes: Names = ()
    foreshadows: Names = ()
    builds_suspense: Names = ()


class PartEntry(Written):
    name: Name
    conflict: Text = ""
    need: Text = ""
    goal: Text = ""
    secret: Name | None = None
    conflicts_with: Names = ()
    cooperates_with: Names = ()
    feels_for: Names = ()
    conceals_from: Names = ()


class PlanFile(Written):
    story: Name | None = None
    treatment: Prose = ""
    outline: tuple[Text, ...] = ()
    theme: Text = ""
    elements: tuple[Text, ...] = ()
    characters: tuple[PartEntry, ...] = ()
    beats: Annotated[tuple[BeatEntry, ...], Field(max_length=10_000)] = ()


class PlanReport(Frozen):
    world: str
    plan: PlanFile
    written: int
    first: int  # The number of the first beat's scene.
    rounds: tuple[Round, ...]
    faults: tuple[Issue, ...]
