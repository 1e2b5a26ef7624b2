"""The field types of everything that a person writes by hand."""

import re
import unicodedata
from functools import cache
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator

from untold.schema.names import fold, hint


def _tidy(text: str) -> str:
    line = " ".join(unicodedata.normalize("NFC", text).split())
    return line if line.isprintable() else "".join(char for char in line if unicodedata.category(char) != "Cc")


def _number(value: object) -> object:
    return value.replace(",", ".") if isinstance(value, str) and re.fullmatch(r"\d+,\d+", value) else value


Lowered = BeforeValidator(lambda value: fold(str(value)).rstrip(".") if isinstance(value, str | bool) else value)
Text = Annotated[str, Field(max_length=20_000), AfterValidator(_tidy)]
Prose = Annotated[
    str, Field(max_length=1_000_000), AfterValidator(lambda text: "\n".join(map(_tidy, text.strip().splitlines())))
]
Name = Annotated[str, Field(max_length=200, pattern=r"\S"), AfterValidator(_tidy)]
Names = Annotated[
    tuple[Name, ...],
    BeforeValidator(
        lambda value: [value] if isinstance(value, str) else value, json_schema_input_type=tuple[str, ...] | str
    ),
]
Share = Annotated[float, Field(ge=0, le=1), BeforeValidator(_number)]


class Written(BaseModel):
    """Keys match in any letter case, a key left blank counts as absent, and an unknown key is an error with a hint."""

    model_config = ConfigDict(
        frozen=True, defer_build=True, validate_by_name=True, serialize_by_alias=True, coerce_numbers_to_str=True
    )

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        known, accepted = _keys_of(cls)
        tidied = {}
        for key, value in data.items():
            name = str(key).strip().lower()
            if name not in accepted:
                if value is None:
                    advice = " If it is the rest of a text with a comma in it, put that text in quotes."
                else:
                    advice = hint(name, known) or f" The keys here are: {', '.join(known)}."
                raise ValueError(f'Unknown key "{key}".{advice}')
            if value is not None:
                tidied[name] = value
        return tidied


@cache
def _keys_of(model: type[Written]) -> tuple[list[str], set[str]]:
    """As a person writes them, and all that are taken."""
    known = [field.alias or name for name, field in model.model_fields.items()]
    return known, {*known, *model.model_fields}


Place = tuple[str | int, ...]

_PLAIN = {
    "missing": "This is required.",
    "string_pattern_mismatch": "This can't be blank.",
    "model_type": "Expected keys and values here.",
    "dict_type": "Expected keys and values here.",
    "tuple_type": "Expected a list here.",
    "string_type": "Expected text here. If it holds a colon or brackets, put it in quotes.",
}


def first_problem(error: ValidationError) -> tuple[Place, str]:
    """Where the first problem is, and its cause in plain words."""
    problem = error.errors()[0]
    cause = _PLAIN.get(problem["type"]) or problem["msg"].removeprefix("Value error, ")
    if problem["type"] not in _PLAIN and isinstance(problem["input"], str | int | float):
        cause += f", not {str(problem['input'])[:60]}."
    return problem["loc"], cause if cause[-1] in ".?" else f"{cause}."
