"""Small questions, each a forced choice. A model that says yes to everything can still often pick one of several."""

import re
from collections.abc import Sequence
from functools import cache
from string import ascii_uppercase
from typing import ClassVar, Literal

from pydantic import Field, create_model

from untold.engine.llm.asking import Asker
from untold.engine.llm.model import Inputs
from untold.engine.world.text.sentences import Sentence, sentences
from untold.schema.errors import ReplyError
from untold.schema.proposals import Proposed

Kind = Literal[
    "statement",
    "shown",
    "sentence",
    "speaker",
    "denial",
    "narration",
    "whereabouts",
    "newcomer",
    "before",
    "possible",
    "clash",
    "dead",
]

NONE = "none"
ANSWER_TOKENS = 30


class Question(Inputs):
    """The options are statements, sentences, names, or keys that the template puts into words."""

    template: ClassVar[str] = "question"
    kind: Kind
    lines: Sequence[Sentence]
    options: Sequence[str]
    statement: str = ""
    person: str = ""
    speaker: str = ""
    quote: str = ""

    @property
    def numbered(self) -> bool:
        """Whether it shows a whole stretch, as opposed to a few sentences."""
        return self.kind not in ("before", "possible", "clash", "dead")

    @property
    def labels(self) -> tuple[str, ...]:
        if self.kind == "sentence":
            return tuple(str(number) for number in range(1, len(self.options) + 1))
        return tuple(self.options if self.kind == "shown" else ascii_uppercase[: len(self.options)])


class Questioner:
    def __init__(self, asker: Asker) -> None:
        self._asker = asker

    def choose(self, question: Question) -> int | None:
        """The index of the option that the model picks, or None if its reply is no option."""
        try:
            reply = self._asker.proposal(question, _shape(question.labels), ANSWER_TOKENS, 0.0, 0)
        except ReplyError:
            return None
        # A server that doesn't enforce the schema may give "(b)" or "B. Ada leaves."
        label = re.match(r"\W*(\w+)", reply.model_dump()["answer"].upper())
        labels = [option.upper() for option in question.labels]
        return labels.index(label[1]) if label and label[1] in labels else None

    def passes_controls(self) -> bool:
        return all(self.choose(question) == right for question, right in _controls())


@cache
def _shape(labels: tuple[str, ...]) -> type[Proposed]:
    answer = Field(json_schema_extra={"enum": list(labels)})
    return create_model("Answer", __base__=Proposed, answer=(str, answer))


def _controls() -> list[tuple[Question, int]]:
    """No one letter passes them, and nor does agreeing with whatever shares a word with the text."""
    lines = sentences('Ines put down her fork. "What became of the boat?"\n"I sold it, to pay the rent," said Rafe.')
    right, wrong = "Rafe has sold the boat.", ("Ines has burned the boat.", "Rafe has bought a horse.")
    return [
        (Question(kind="statement", lines=lines, options=(*wrong, NONE)), 2),
        (Question(kind="statement", lines=lines, options=(wrong[0], right, NONE)), 1),
        (Question(kind="sentence", lines=lines, options=[line.text for line in lines], statement=right), 2),
        (Question(kind="shown", lines=lines, options=("yes", "no"), statement=wrong[0]), 1),
    ]
