"""Reads in the place of a model that has failed at a whole reading."""

from functools import cached_property

from untold.engine.llm.asking import Asker
from untold.engine.reading.weak.interview import interview
from untold.engine.reading.weak.plain import plain_cast, plain_reading
from untold.engine.reading.weak.questions import Questioner
from untold.engine.reading.weak.standin import Entailment, stand_in
from untold.engine.world.snapshot import Snapshot
from untold.schema.progress import Listener, Notice
from untold.schema.proposals import ProposedSetup
from untold.schema.readings import Passage, Reading


class WeakReader:
    """`asker` is None for a model that is known to be too weak to be asked anything."""

    def __init__(self, asker: Asker | None, listen: Listener, entailment: Entailment | None = None) -> None:
        self._asker = asker
        self._listen = listen
        self._entailment = entailment

    def cast(self, passage: Passage, snapshot: Snapshot) -> ProposedSetup:
        """Who is in a writer's text."""
        return plain_cast(passage, snapshot)

    def read(self, passage: Passage, snapshot: Snapshot) -> Reading:
        """By small questions if the model can answer them, and otherwise without it."""
        plain = plain_reading(passage, snapshot)
        if _shows_plan(plain, passage):
            return plain
        if self._questioner:
            return interview(passage, snapshot, self._questioner)
        if self._entailment and passage.authored:
            return stand_in(passage, snapshot, self._entailment)
        return plain

    @cached_property
    def _questioner(self) -> Questioner | None:
        if not self._asker:
            return None
        questioner = Questioner(self._asker)
        if questioner.passes_controls():
            return questioner
        self._listen(Notice(f"{self._asker.model.name} can't answer small questions either, so it isn't asked any."))
        return None


def _shows_plan(reading: Reading, passage: Passage) -> bool:
    """Whether every planned disclosure is plainly made. The plan then says who hears it better than a model can."""
    found = {reading.situations[claim.statement - 1] for claim in reading.proposal.events}
    return bool(passage.planned) and all(step.situation in found for step in passage.planned)
