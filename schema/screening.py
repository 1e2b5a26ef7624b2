"""What is known of which sentences give which secrets away, and the question that a model is asked about that."""

import hashlib
from typing import NamedTuple

from untold.schema.records import Frozen, Ids, Situation


def digest(*parts: str | None) -> str:
    return hashlib.sha256("\0".join(part or "" for part in parts).encode(errors="replace")).hexdigest()[:20]


def secret_key(situation: Situation) -> str:
    """It changes with the statement, so that a secret which has been reworded is screened anew."""
    return digest(situation.id, situation.statement)[:10]


class Tag(NamedTuple):
    """The characters of a text from `start` up to `end` give this situation away."""

    start: int
    end: int
    situation: str


class Screening(Frozen):
    """What a model has said of one text. It is found by the text's words, so it needs no tick and outlasts an undo."""

    key: str  # The `digest` of the text's words and of whom they describe.
    tags: tuple[Tag, ...] = ()
    against: Ids = ()  # The `secret_key` of each secret that it has been screened against.
    failed: Ids = ()  # The situations for which a reply was of no use. The whole text counts as giving them away.
    complete: bool = False  # Its writer tagged it, and knew no other secret.
    description: str | None = None  # Of imported prose: the public description that was drawn from it.


class NumberedLine(Frozen):
    number: int
    text: str


class TextToScreen(Frozen):
    label: str
    lines: tuple[NumberedLine, ...]
    only: tuple[int, ...] = ()  # The numbers of the secrets to screen it against, if not all of them.


class NoteToDescribe(Frozen):
    name: str
    text: str


class ScreeningQuestion(Frozen):
    """Secrets and notes are numbered from 1, and lines run on from one text to the next."""

    secrets: Ids
    texts: tuple[TextToScreen, ...]
    notes: tuple[NoteToDescribe, ...] = ()
