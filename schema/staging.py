"""A scene before it is written: what the engine intends, and the part of that which the writer may see."""

from typing import Literal

from untold.schema.records import Beat, Form, Frozen, Ids, Move, Pacing, Role, Stance
from untold.schema.steps import Disclosing


class Staging(Frozen):
    number: int
    pacing: Pacing
    role: Role
    move: Move
    focus: str
    viewpoint: str  # Empty for an omniscient narrator.
    present: Ids
    seeker: str  # Whose gap the scene is about.
    keeper: str = ""  # Who could close it.
    location: str = ""
    steps: tuple[Disclosing, ...] = ()
    ends: bool = False
    why: str = ""
    beat: Beat | None = None


Certainty = Literal["sure", "suspects", "rejects"]


def certainty_of(stance: Stance) -> Certainty:
    """A stance as it feels from the inside, where a false belief is just like knowledge."""
    return "rejects" if not stance.holds else "suspects" if stance.stance == "suspects" else "sure"


class Thought(Frozen):
    statement: str
    certainty: Certainty
    unknown_to: Ids = ()


class Mindset(Frozen):
    name: str
    goal: str
    mood: str
    thoughts: tuple[Thought, ...]


class Figure(Frozen):
    name: str
    description: str
    traits: Ids
    intention: str = ""


class Viewpoint(Frozen):
    """The part of a brief that is for playing one character."""

    mind: Mindset
    people: tuple[Figure, ...]


class Happening(Frozen):
    """A disclosure as those present will meet it. Nothing says whether it is true."""

    statement: str
    line: str  # The statement as its speaker would put it.
    against: bool
    speaker: str
    to: str
    hidden: str
    manner: Literal["says", "admits", "is pressed", "proves", "finds"]
    clue: str


class Brief(Frozen):
    """All that the writer of a scene is shown. Only `briefing` makes one, behind the firewall."""

    setting: str
    style: str
    language: str
    words: tuple[int, int]
    role: Role
    ends: bool
    place: str
    atmosphere: str
    viewpoint: str
    people: tuple[Figure, ...]
    minds: tuple[Mindset, ...]
    silent: Ids
    earlier: Ids
    ending: str
    happenings: tuple[Happening, ...]
    quiet: Literal["", "evaded", "evading", "setback", "reckon"]
    seeker: str
    keeper: str
    topic: str
    matter: str
    note: str
    form: Form
    voice: str
    direction: str
    undercurrent: str
    shown: Ids


FaultKind = Literal["leak", "contradiction", "dead", "place", "voiced", "repetition", "scaffolding", "short"]


class Fault(Frozen):
    kind: FaultKind
    sentence: int = 0
    quote: str = ""
    character: str = ""
    situation: str = ""
    against: str = ""  # Another sentence that it can't hold together with.


class Redraft(Frozen):
    """Why the writer is asked again: fixed codes, with the sentences at fault where those give nothing away."""

    faults: tuple[Fault, ...] = ()
    so_far: str = ""  # The draft to carry on from, when its move hasn't happened yet.
