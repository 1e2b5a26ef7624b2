"""Reads a world file. An error names the file, the place and the cause."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from untold.engine.exchange.documents import line_of, load, read_bytes
from untold.schema.changes import FORMAT, newer_format
from untold.schema.errors import InputError
from untold.schema.fields import first_problem
from untold.schema.steps import Step
from untold.schema.worldfile import PlacedError, WorldFile

M = TypeVar("M", bound=BaseModel)


@dataclass(frozen=True)
class Loaded:
    path: Path
    file: WorldFile
    data: bytes = b""

    @property
    def source(self) -> str:
        """Tells one file from another, without putting a path in the world."""
        return hashlib.sha256(bytes(self.path.resolve())).hexdigest()[:16]


def read_world_file(path: Path) -> Loaded:
    data = read_bytes(path)
    return as_world_file(load(data, path), data, path)


def as_world_file(document: object, data: bytes, path: Path) -> Loaded:
    if not isinstance(document, dict) or not document:
        raise InputError(f"{path} isn't a world file. That has keys such as `characters` and `situations`.")
    if str(format := document.get("format", "")).isdecimal() and int(format) > FORMAT:
        raise InputError(newer_format(str(path), int(format)))
    return Loaded(path, _validated(WorldFile, document, data, path), data)


def read_as(model: type[M], path: Path) -> tuple[M, bytes]:
    data = read_bytes(path)
    return _validated(model, load(data, path), data, path), data


def _validated(model: type[M], document: object, data: bytes, path: Path) -> M:
    with placed(path, data):
        try:
            return model.model_validate(document)
        except ValidationError as error:
            place, cause = first_problem(error)
            # A step's place holds its verb twice: once to say which kind of step it is.
            raise PlacedError((*place[:2], *place[3:]) if place[:1] == ("history",) else place, cause) from error


def read_step(step: str | dict[str, object]) -> Step:
    """One step of history, as fields or as it would stand in a world file."""
    try:
        fields = load(step.encode(), Path("The step")) if isinstance(step, str) else step
        return WorldFile.model_validate({"history": [fields]}).history[0]
    except ValidationError as error:
        place, cause = first_problem(error)
        raise InputError(f"{place[3]}: {cause}" if len(place) > 3 else cause) from error


@contextmanager
def placed(path: Path, data: bytes) -> Iterator[None]:
    try:
        yield
    except PlacedError as error:
        line = line_of(data, error.place)
        where = " > ".join(f"entry {part + 1}" if isinstance(part, int) else part for part in error.place)
        head = f"{path}{f', line {line}' if line else ''}{f' ({where})' if where else ''}"
        raise InputError(f"{head}: {error} Nothing was imported.") from error
