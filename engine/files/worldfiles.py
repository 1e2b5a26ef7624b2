"""Reads a world file. An error names the file, the place and the cause."""

import hashlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from untold.engine.files.documents import Remark, line_of, load, read_text
from untold.schema.changes import FORMAT, newer_format
from untold.schema.errors import InputError
from untold.schema.fields import Place, first_problem
from untold.schema.records import EntityKind
from untold.schema.steps import Step
from untold.schema.worldfile import PlacedError, WorldFile

M = TypeVar("M", bound=BaseModel)

# What tells where an entry stood: the file's own YAML or JSON, or a row or note for each entry.
Origin = str | dict[Place, str]


@dataclass(frozen=True)
class Loaded:
    path: Path
    file: WorldFile
    origin: Origin
    mentions: tuple[tuple[str, EntityKind], ...] | None = None  # Only another tool's file may name what it lacks.
    remarks: tuple[str, ...] = ()
    has_prose: bool = False  # Another tool's free text, which became private notes.
    lenient: bool = False  # An entry that is wrong is skipped, where in a table or a world file it is an error.
    partial: bool = False  # Some of it couldn't be read, so what it lacks hasn't been deleted.

    @property
    def foreign(self) -> bool:
        return self.mentions is not None

    @property
    def source(self) -> str:
        return source_of(self.path)


def source_of(path: Path) -> str:
    """Tells one file from another, without putting a path in the world."""
    return hashlib.sha256(bytes(path.resolve())).hexdigest()[:16]


def as_world_file(document: object, text: str, path: Path) -> Loaded:
    if not isinstance(document, dict) or not document:
        raise InputError(f"{path} isn't a world file. That has keys such as `characters` and `situations`.")
    if str(format := document.get("format", "")).isdecimal() and int(format) > FORMAT:
        raise InputError(newer_format(str(path), int(format)))
    return Loaded(path, validated(WorldFile, document, path, text), text)


def read_as(model: type[M], path: Path, remark: Remark) -> tuple[M, str]:
    text = read_text(path, remark)
    return validated(model, load(text, path), path, text), text


def validated(model: type[M], document: object, path: Path, origin: Origin = "") -> M:
    with placed(path, origin):
        try:
            return model.model_validate(document)
        except ValidationError as error:
            place, cause = first_problem(error)
            if place and place[0] == "history":
                # After a step's index, pydantic names which kind of step it is. That is no key of the file.
                place = (*place[:2], *place[3:])
            raise PlacedError(place, cause) from error


def checked(model: type[M], fields: Mapping[str, Any], what: str = "An option is wrong") -> M:
    """Options from their fields. A wrong one is an `InputError` in plain words, with its `place` in the details."""
    try:
        return model.model_validate(fields)
    except ValidationError as error:
        place, cause = first_problem(error)
        where = f" ({'.'.join(map(str, place))})" if place else ""
        raise InputError(f"{what}{where}: {cause}", place=place) from error


def read_step(step: str | dict[str, object], more: Mapping[str, object] | None = None) -> Step:
    """One step of history, as fields or as it would stand in a world file, with any `more` fields."""
    try:
        fields = load(step, Path("The step")) if isinstance(step, str) else step
        fields = {**fields, **more} if more and isinstance(fields, dict) else fields
        return WorldFile.model_validate({"history": [fields]}).history[0]
    except ValidationError as error:
        place, cause = first_problem(error)
        # The place is "history", the step's index, its kind, and then its key.
        raise InputError(f"{place[3]}: {cause}" if len(place) > 3 else cause) from error


@contextmanager
def placed(path: Path, origin: Origin) -> Iterator[None]:
    try:
        yield
    except PlacedError as error:
        message = f"{place_in(path, origin, error.place)}: {error} Nothing was imported."
        raise InputError(message, error.remedy, **error.details, path=path, place=error.place) from error


def place_in(path: Path, origin: Origin, place: Place) -> str:
    """Such as "world.yaml, line 4 (situations > entry 1 > knows)", or "cast.csv, row 3 (importance)"."""
    if isinstance(origin, dict):
        spot, keys = origin.get(place[:2]), place[2:]  # A section and an index make one row or note.
    else:
        line = line_of(origin, place)
        spot, keys = f"line {line}" if line else None, place
    where = f"{path}, {spot}" if spot else str(path)
    trail = " > ".join(f"entry {key + 1}" if isinstance(key, int) else key for key in keys)
    return f"{where} ({trail})" if trail else where
