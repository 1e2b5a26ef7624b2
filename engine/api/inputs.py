"""Turns what a person typed or piped in into the API's arguments."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, BinaryIO, TypeVar

from pydantic import BaseModel, ValidationError

from untold.engine.files.documents import MOST_BYTES, as_text
from untold.engine.manuscript.cutting.opening import typed_manuscript
from untold.schema.errors import InputError
from untold.schema.fields import first_problem
from untold.schema.manuscripts import Manuscript

M = TypeVar("M", bound=BaseModel)


def checked(model: type[M], fields: Mapping[str, Any], what: str = "An option is wrong") -> M:
    """Options from their fields. A wrong one is an `InputError` in plain words, with its `place` in the details."""
    try:
        return model.model_validate(fields)
    except ValidationError as error:
        place, cause = first_problem(error)
        where = f" ({'.'.join(map(str, place))})" if place else ""
        raise InputError(f"{what}{where}: {cause}", place=place) from error


def piped_manuscript(stream: BinaryIO) -> Manuscript:
    remarks: list[str] = []
    text = as_text(stream.read(MOST_BYTES), "The text", remarks.append)
    return replace(typed_manuscript(text), remarks=tuple(remarks))
