"""Answers to the small questions that a weak reader is asked."""

from typing import ClassVar

from untold.engine.reading.weak.questions import NONE
from untold.engine.world.text.words import content

CONTROL = {"I sold it": "sold the boat"}  # The paraphrase in the control questions.
USUAL = {
    "denial": "affirms",
    "narration": "finds",
    "whereabouts": "there",
    "newcomer": "told",
    "before": "stays",
    "possible": "possible",
    "clash": "fits",
    "dead": "happening",
}


def yes_man(request):
    """Takes the first option, whatever the question."""
    return {"answer": request.inputs.labels[0]}


class SmallQuestions:
    # Its answers where they aren't the usual ones, by the kind of question or by that and the person asked about.
    answers: ClassVar = {}

    def question(self, request):
        question = request.inputs
        return {"answer": question.labels[list(question.options).index(self._answer(question))]}

    def _answer(self, question):
        texts = [line.text for line in question.lines]
        if question.kind == "statement":
            made = (option for option in question.options for text in texts if self._makes(text, option))
            return next(made, question.options[-1])  # That is "none", where it is offered.
        if question.kind == "shown":
            return "yes" if any(self._makes(text, question.statement) for text in texts) else "no"
        if question.kind == "sentence":
            return next(text for text in texts if self._makes(text, question.statement))
        usual = self.answers.get(question.kind) or USUAL.get(question.kind) or question.options[0]
        return self.answers.get((question.kind, question.person), usual)

    def _makes(self, text, statement):
        """By the statement's last three words, or by a paraphrase that it sees through."""
        paraphrases = {**self.sees_through, **CONTROL}
        seen_through = any(said in text and meant in statement for said, meant in paraphrases.items())
        return statement != NONE and (seen_through or content(*statement.split()[-3:]) <= content(text))
