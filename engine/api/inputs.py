"""Turns what a person typed or piped in into the API's arguments."""

from dataclasses import replace
from typing import BinaryIO

from untold.engine.files.documents import MOST_BYTES, as_text
from untold.engine.manuscript.cutting.opening import typed_manuscript
from untold.schema.manuscripts import Manuscript


def piped_manuscript(stream: BinaryIO) -> Manuscript:
    remarks: list[str] = []
    text = as_text(stream.read(MOST_BYTES), "The text", remarks.append)
    return replace(typed_manuscript(text), remarks=tuple(remarks))
