"""A text on its way through the reading step and the gate."""

from dataclasses import dataclass
from typing import Literal

from untold.schema.proposals import ProposedReading, Spoiler
from untold.schema.records import Entity, Form, Frozen, Ids, Record, Situation, Stance
from untold.schema.screening import Screening, ScreeningQuestion
from untold.schema.steps import Disclosing, Step

FaultKind = Literal["leak", "contradiction", "dead", "place", "voiced", "repetition", "scaffolding", "short", "form"]

_EXPLANATIONS: dict[FaultKind, str] = {
    "leak": "someone knew what they couldn't",
    "contradiction": "it contradicted the world",
    "dead": "someone dead took part",
    "place": "someone was in two places",
    "voiced": "it spoke for a player",
    "repetition": "it repeated an earlier scene",
    "scaffolding": "it held notes or labels, not only prose",
    "short": "it was too short, or cut off",
    "form": "it was prose, and not a screenplay",
}


class Fault(Frozen):
    kind: FaultKind
    sentence: int | None = None
    quote: str = ""
    character: str | None = None
    situation: str | None = None
    against: str = ""  # Another sentence that it can't hold together with.
    seen_by: str | None = None  # The viewpoint of that sentence's scene.

    @property
    def explanation(self) -> str:
        return f"{_EXPLANATIONS[self.kind]} ({self.quote})" if self.quote else _EXPLANATIONS[self.kind]


@dataclass(frozen=True)
class Passage:
    text: str
    present: Ids
    viewpoint: str | None = None
    planned: tuple[Disclosing, ...] = ()
    situations: Ids = ()  # Those that it might touch, likeliest first.
    condition: str = ""
    once_held: frozenset[tuple[str, str]] = frozenset()  # Who was familiar with which situation, before it ended.
    outcome: str = ""  # What its card has different after it.
    form: Form = "prose"
    authored: bool = False  # A person wrote it, not the engine.
    invent: bool = True  # It may bring new facts and names into the world.
    narrator: str | None = None  # Who its "I" is.
    spoken_of: Ids = ()  # Those whom it is about, under whatever name.
    date: str = ""  # When it is set, and on which minute of story time.
    minute: int | None = None
    flashback: bool = False
    party: Ids = ()  # Whom it means by "the party".
    lead_in: str = ""  # The end of the text that it continues.
    topic: str | None = None  # It is no scene, but notes about this.
    screening: ScreeningQuestion | None = None  # Other texts, which ride on its reading to save a call.


@dataclass(frozen=True)
class Reading:
    """A proposal, with the ids that its small indexes stand for."""

    proposal: ProposedReading
    people: Ids
    situations: tuple[str | None, ...]  # None stands for the decoy.
    judged: bool = True  # False for a weak reader's, which misses much.
    confirmed: frozenset[tuple[int, str]] = frozenset()  # Sentences that bear on a claim though they share no words.


@dataclass(frozen=True)
class Recollection:
    """What one person could see and hear in a scene."""

    character: str
    text: str
    noticed: Ids


@dataclass(frozen=True)
class Verdict:
    entities: tuple[Entity, ...] = ()  # The people and places of a writer's text that are new, or have new names.
    steps: tuple[Step, ...] = ()
    new: tuple[Record, ...] = ()
    settled: tuple[tuple[str, bool], ...] = ()  # Each open situation that the text proves or disproves.
    aired: tuple[tuple[str, str], ...] = ()  # Each situation that the text conveys, with whose view of it that is.
    faults: tuple[Fault, ...] = ()
    dropped: tuple[str, ...] = ()
    summary: str = ""
    recollections: tuple[Recollection, ...] = ()
    screenings: tuple[Screening, ...] = ()  # Of the text itself, and of what the reader wrote.
    screened: tuple[Spoiler, ...] | None = None  # The answer to the passage's `screening`, if one was given.
    happened: bool = False
    fulfils: bool = False
    as_planned: bool = True  # It ends as its card does.
    judged: bool = False

    @property
    def situations(self) -> set[str]:
        """Those of the world's that it needs, to be applied."""
        needed = {situation for situation, _ in (*self.aired, *self.settled)}
        needed |= {step.situation for step in self.steps if isinstance(step, Disclosing)}
        for record in self.new:
            if isinstance(record, Stance):
                needed.add(record.situation)
            elif isinstance(record, Situation):
                needed |= {record.id, *record.contradicts}
        return needed
