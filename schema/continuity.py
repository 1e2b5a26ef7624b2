"""What a continuity check asks of a model, and what it finds."""

from typing import Annotated, Literal, NamedTuple, get_args

from untold.schema.proposals import Proposed, at_most
from untold.schema.records import Frozen, Ids

Kind = Literal["leak", "detail", "time", "object", "state", "rule", "dead", "place", "contradiction"]
RemarkKind = Literal["plant", "person"]
REMARKS = get_args(RemarkKind)
Sureness = Literal["certain", "likely", "unconfirmed"]
FindingMark = Literal["open", "ignored", "meant"]


def place(chapter: str, line: int) -> str:
    return f"{chapter}, line {line}" if chapter else f"Line {line}"


class Line(NamedTuple):
    """A sentence: which unit of a book it is in, from 0, and its number there, from 1. Lines sort in reading order."""

    unit: int
    number: int


class Jotting(Proposed):
    """One fact that a sentence gives or takes for granted."""

    sentence: int
    about: str
    aspect: str
    fact: str
    value: str = ""
    changed: bool = False


class ProposedJottings(Proposed):
    notes: Annotated[tuple[Jotting, ...], at_most(80)]


class ProposedSlip(Proposed):
    why: str
    sentence: int
    against: int
    kind: Kind


class ProposedSlips(Proposed):
    faults: Annotated[tuple[ProposedSlip, ...], at_most(20)]
    explained_by: Annotated[tuple[int, ...], at_most(20)] = ()


class Ruling(Proposed):
    item: int
    reason: str = ""
    verdict: Literal["certain", "likely", "no"]
    mend: str = ""


class ProposedRulings(Proposed):
    rulings: tuple[Ruling, ...]


class Finding(Frozen):
    """`evidence` is what it goes against, with where that is. A remark has none."""

    id: str
    kind: str
    chapter: str = ""
    line: int
    quote: str
    evidence: str = ""
    message: str
    sure: Sureness = "unconfirmed"
    mend: str = ""  # The sentence as it might stand instead.
    mark: FindingMark = "open"
    book: str = ""  # Its title.
    file: str = ""
    people: Ids = ()  # Those of the world whom it is about.
    facts: Ids = ()

    @property
    def is_remark(self) -> bool:
        return self.kind in REMARKS

    @property
    def place(self) -> str:
        return place(self.chapter, self.line)

    @property
    def tag(self) -> str:
        """As in "leak 0a1b2c3d, certain"."""
        notes = ["" if self.is_remark else self.sure, "" if self.mark == "open" else self.mark]
        return ", ".join(filter(None, [f"{self.kind} {self.id}", *notes]))


class Cost(Frozen):
    calls: int
    prompt_tokens: int
