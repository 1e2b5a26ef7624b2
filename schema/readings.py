"""A text on its way through the reading step and the gate."""

from dataclasses import dataclass

from untold.schema.proposals import ProposedReading
from untold.schema.records import Ids, Record, Situation, Stance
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
    narrator: str = ""  # Who its "I" is.
    spoken_of: Ids = ()  # Those whom it is about, under whatever name.
    lead_in: str = ""  # The end of the text that it continues.
    topic: str = ""  # It is no scene, but notes about this.


@dataclass(frozen=True)
class Reading:
    """A proposal, with the ids that its small indexes stand for. There is none from a reader who fell for the decoy."""

    proposal: ProposedReading | None
    people: Ids = ()
    situations: Ids = ()
    judged: bool = True  # False for the proposal of a stand-in, which misses much.


@dataclass(frozen=True)
class Verdict:
    steps: tuple[Step, ...] = ()
    new: tuple[Record, ...] = ()
    settled: tuple[tuple[str, bool], ...] = ()  # Each open situation that the text proves or disproves.
    surprised: tuple[tuple[str, str], ...] = ()  # Each situation that is news to someone, and to whom.
    aired: tuple[tuple[str, str], ...] = ()  # Each situation that the text conveys, with whose view of it that is.
    faults: tuple[Fault, ...] = ()
    dropped: tuple[str, ...] = ()
    summary: str = ""
    happened: bool = False
    fulfils: bool = False
    judged: bool = False

    @property
    def situations(self) -> set[str]:
        """Those of the world's that it needs, to be applied."""
        return {
            *(id for id, _ in (*self.aired, *self.settled)),
            *(step.situation for step in self.steps if isinstance(step, Disclosing)),
            *(each.situation for each in self.new if isinstance(each, Stance)),
            *(id for each in self.new if isinstance(each, Situation) for id in (each.id, *each.contradicts)),
        }
