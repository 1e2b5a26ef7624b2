"""Answers to the small questions that a weak reader is asked."""


class SmallQuestions:
    pass
