"""A story's plan: as the planner holds it, as a model proposes it, and as a writer edits it."""

from itertools import count
from typing import Annotated, Literal

from pydantic import Field

from untold.schema.fields import Lowered, Name, Names, Text, Written
from untold.schema.proposals import Proposed, ProposedSecret, at_most
from untold.schema.records import Beat, Bond, Frozen, Ids, Stage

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
            *(f"  Edit: {edit}" for edit in self.edits),
            *(f"  Dropped {reason}." for reason in self.dropped),
        ]


class Plot(Frozen):
    story: str
    theme: str = ""
    elements: Ids = ()  # What the premise, the plot points and the ending ask for. No edit may drop one.
    beats: tuple[Beat, ...] = ()
    written: int = 0  # The story's scenes so far. The beats for those are fixed.
    rounds: tuple[Round, ...] = ()

    @property
    def ahead(self) -> tuple[Beat, ...]:
        return tuple(beat for beat in self.beats if beat.number > self.written)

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
    rounds: Annotated[int, Field(ge=0, le=10)] = 3
    points: Annotated[tuple[Text, ...], Field(max_length=30)] = ()
    ending: Text = ""
    suspense: bool = False
    backstory: bool = False


Numbers = Annotated[tuple[int, ...], at_most(5)]


class ProposedPart(Proposed):
    person: int
    conflict: str = ""
    need: str = ""


class ProposedTie(Proposed):
    person: int
    other: int
    kind: Bond
    hidden: str = ""


class ProposedCast(Proposed):
    elements: Annotated[tuple[str, ...], at_most(6)] = ()
    theme: str = ""
    people: Annotated[tuple[ProposedPart, ...], at_most(6)] = ()
    ties: Annotated[tuple[ProposedTie, ...], at_most(6)] = ()


class ProposedBeat(Proposed):
    what: str = ""
    people: Numbers = ()
    feels: str = ""
    opens: Numbers = ()
    discloses: Numbers = ()
    relies: Numbers = ()
    elements: Numbers = ()


class ProposedBeats(Proposed):
    beats: Annotated[tuple[ProposedBeat, ...], at_most(10)]


class ProposedIssue(Proposed):
    kind: str
    beat: int
    why: str = ""


class ProposedIssues(Proposed):
    issues: Annotated[tuple[ProposedIssue, ...], at_most(2)]


class ProposedEdit(ProposedBeat):
    issue: int
    operation: str
    beat: int
    to: int = 0
    secret: Annotated[tuple[ProposedSecret, ...], at_most(1)] = ()


class ProposedEdits(Proposed):
    edits: Annotated[tuple[ProposedEdit, ...], at_most(8)]


class ProposedChain(Proposed):
    who: int
    because: Annotated[tuple[str, ...], at_most(3)]


class ProposedBackstory(Proposed):
    unexplained: str = ""
    chains: Annotated[tuple[ProposedChain, ...], at_most(3)]


class ProposedRewording(Proposed):
    beat: int
    what: str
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
    at: Name | None = None
    feels: Text = ""
    opens: Names = ()
    discloses: Names = ()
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
    theme: Text = ""
    elements: tuple[Text, ...] = ()
    characters: tuple[PartEntry, ...] = ()
    beats: Annotated[tuple[BeatEntry, ...], Field(min_length=2, max_length=10_000)]


class PlanReport(Frozen):
    world: str
    plan: PlanFile
    written: int
    first: int  # The number of the first beat's scene.
    rounds: tuple[Round, ...]
    faults: tuple[Issue, ...]
