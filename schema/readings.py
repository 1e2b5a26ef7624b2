"""A text on its way through the reading step and the gate."""

from dataclasses import dataclass

from untold.schema.proposals import ProposedReading
from untold.schema.records import Ids, Record
from untold.schema.staging import Fault
from untold.schema.steps import Disclosing, Step


@dataclass(frozen=True)
class Passage:
    text: str
    present: Ids
    viewpoint: str = ""
    planned: tuple[Disclosing, ...] = ()
    situations: Ids = ()  # Those that it might touch, likeliest first.
    condition: str = ""
    authored: bool = False  # A person wrote it, not the engine.


@dataclass(frozen=True)
class Reading:
    """A proposal, with the ids that its small indexes stand for. There is none from a reader who fell for the decoy."""

    proposal: ProposedReading | None
    people: Ids = ()
    situations: Ids = ()


@dataclass(frozen=True)
class Verdict:
    steps: tuple[Step, ...] = ()
    new: tuple[Record, ...] = ()
    aired: tuple[tuple[str, str], ...] = ()  # Each situation that the text conveys, with whose view of it that is.
    faults: tuple[Fault, ...] = ()
    dropped: tuple[str, ...] = ()
    summary: str = ""
    happened: bool = False
    fulfils: bool = False
    judged: bool = False
