"""A model as a judge. It is tested first, and a verdict that is malformed is missing: never a win or a tie."""

from importlib.resources import files
from typing import ClassVar

import yaml

from untold.engine.llm.asking import Asker
from untold.engine.llm.model import Inputs
from untold.engine.world.text.sentences import Sentence, sentences
from untold.schema.errors import ReplyError
from untold.schema.evaluations import ProposedComparison, ProposedConflicts
from untold.schema.names import fold
from untold.schema.progress import Listener, Notice

DIMENSIONS = tuple(ProposedComparison.model_fields)
LONG_RANGE = 5  # Sentences apart.

_SCORES = {"a": 1.0, "tie": 0.5, "b": 0.0}


class ConflictsInputs(Inputs):
    template: ClassVar[str] = "judge_conflicts"
    sentences: tuple[Sentence, ...]


class PairInputs(Inputs):
    template: ClassVar[str] = "judge_pair"
    premise: str
    first: str
    second: str


class Judge:
    def __init__(self, asker: Asker, listen: Listener) -> None:
        self._asker = asker
        self._listen = listen

    def exam(self) -> str:
        """Why it fails on a story with and without planted faults. Empty if it passes."""
        exam = yaml.safe_load(files(__package__).joinpath("exam.yaml").read_bytes())
        sound = faulty = exam["story"]
        for right, wrong in exam["faults"].items():
            faulty = faulty.replace(right, wrong)
        wrongs = exam["faults"].values()
        planted = {line.number for line in sentences(faulty) if any(wrong in line.text for wrong in wrongs)}
        cited = {number for pair in self.conflicts(faulty) or () for number in pair}
        caught = planted & cited
        if len(caught) < len(planted) - 1:
            return f"It found {len(caught)} of {len(planted)} planted conflicts."
        imagined = self.conflicts(sound)
        if imagined is None or len(imagined) > 1:
            return "It didn't pass a sound story."
        if self.compare(exam["premise"], sound, faulty).get("world_consistency") != 1:
            return "It didn't prefer the sound story to the faulty one in both orders."
        return ""

    def conflicts(self, text: str) -> set[tuple[int, int]] | None:
        """The numbers of each two sentences, far apart, that can't both hold."""
        lines = sentences(text)
        try:
            reply = self._asker.proposal(ConflictsInputs(sentences=tuple(lines)), ProposedConflicts, 900, 0.0, 0)
            pairs = {(min(pair.earlier, pair.later), max(pair.earlier, pair.later)) for pair in reply.conflicts}
            if any(not 1 <= number <= len(lines) for pair in pairs for number in pair):
                raise ReplyError("it cites a sentence that isn't there")
        except ReplyError as error:
            self._listen(Notice(f"A verdict is missing: {error}."))
            return None
        return {pair for pair in pairs if pair[1] - pair[0] >= LONG_RANGE}

    def compare(self, premise: str, story: str, rival: str) -> dict[str, float]:
        """The score of `story`, from 0 to 1, on each dimension that has a verdict in both orders."""
        first, second = self._verdicts(premise, story, rival), self._verdicts(premise, rival, story)
        return {name: (first[name] + 1 - second[name]) / 2 for name in DIMENSIONS if name in first and name in second}

    def _verdicts(self, premise: str, first: str, second: str) -> dict[str, float]:
        inputs = PairInputs(premise=premise, first=first, second=second)
        try:
            reply = self._asker.proposal(inputs, ProposedComparison, 300, 0.0, 0)
        except ReplyError as error:
            self._listen(Notice(f"A verdict is missing: {error}."))
            return {}
        return {key: _SCORES[fold(value)] for key, value in reply.model_dump().items() if fold(value) in _SCORES}
