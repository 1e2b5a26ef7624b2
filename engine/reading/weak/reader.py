"""Reads in the place of a model that has failed at a whole reading."""

from untold.engine.llm.asking import Asker
from untold.engine.reading.weak.plain import plain_cast, plain_reading
from untold.engine.reading.weak.standin import Entailment, stand_in
from untold.engine.world.snapshot import Snapshot
from untold.schema.progress import Listener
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
        if self._entailment and passage.authored:
            return stand_in(passage, snapshot, self._entailment)
        return plain_reading(passage, snapshot)
