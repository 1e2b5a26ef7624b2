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
        planted = {
            line.number for line in sentences(faulty) if any(each in line.text for each in exam["faults"].values())
        }
        found = planted.intersection(number for pair in self.conflicts(faulty) or () for number in pair)
        if len(found) < len(planted) - 1:
            return f"It found {len(found)} of {len(planted)} planted conflicts."
        if (imagined := self.conflicts(sound)) is None or len(imagined) > 1:
            return "It didn't pass a sound story."
        if self.compare(exam["premise"], sound, faulty).get("world_consistency") != 1:
            return "It didn't prefer the sound story to the faulty one in both orders."
        return ""

    def conflicts(self, text: str) -> set[tuple[int, int]] | None:
        """The numbers of each two sentences, far apart, that can't both hold."""
        lines = sentences(text)
        try:
            found = self._asker.proposal(
                ConflictsInputs(sentences=tuple(lines)), ProposedConflicts, 900, 0.0, 0
            ).conflicts
            pairs = {(min(each.earlier, each.later), max(each.earlier, each.later)) for each in found}
            if any(not 1 <= number <= len(lines) for pair in pairs for number in pair):
                raise ReplyError("it cites a sentence that isn't there")
        except ReplyError as error:
            self._listen(Notice(f"A verdict is missing: {error}."))
            return None
        return {pair for pair in pairs if pair[1] - pair[0] >= LONG_RANGE}

    def compare(self, premise: str, own: str, other: str) -> dict[str, float]:
        """The score of `own`, from 0 to 1, on each dimension that has a verdict in both orders."""
        first, second = self._verdicts(premise, own, other), self._verdicts(premise, other, own)
        return {each: (first[each] + 1 - second[each]) / 2 for each in DIMENSIONS if each in first and each in second}

    def _verdicts(self, premise: str, first: str, second: str) -> dict[str, float]:
        try:
            found = self._asker.proposal(
                PairInputs(premise=premise, first=first, second=second), ProposedComparison, 300, 0.0, 0
            )
        except ReplyError as error:
            self._listen(Notice(f"A verdict is missing: {error}."))
            return {}
        return {key: _SCORES[fold(value)] for key, value in found.model_dump().items() if fold(value) in _SCORES}
