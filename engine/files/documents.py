"""Reads text, YAML and JSON that a person wrote, within stated limits, and remembers the line of everything in it."""

import io
import json
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

import yaml

from untold.schema.errors import InputError
from untold.schema.fields import Place

MOST_BYTES = 64 * 2**20
MOST_DEPTH = 40
MOST_ALIASED = 1_000_000  # Values that YAML aliases may stand for, in all.

Remark = Callable[[str], None]  # Is told what a reader had to assume.

_Loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


def read_bytes(path: Path, most: int = MOST_BYTES) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(most + 1) if path.stat().st_size <= most else None  # A pipe has no size.
    except OSError as error:
        raise InputError(f"Can't read {path}: {error.strerror}.") from error
    if data is None or len(data) > most:
        raise InputError(f"{path} is larger than the limit of {most // 2**20} MB. Split it into several files.")
    return data


def read_text(path: Path, remark: Remark, most: int = MOST_BYTES) -> str:
    return as_text(read_bytes(path, most), path.name, remark)


def as_text(data: bytes, name: str, remark: Remark) -> str:
    """The one way that bytes become text. Its lines end in \\n, and it has no byte-order marks and no NULs."""
    import chardet

    # With an ending added, a last letter such as "é" can't pass for the start of a UTF-8 character.
    sample, era = data + b"\n\n\n\n", chardet.EncodingEra.MODERN_WEB
    encoding = chardet.detect(sample, encoding_era=era, max_bytes=len(sample), prefer_superset=True)["encoding"]
    if not encoding:
        raise InputError(f"{name} isn't text. Is it damaged, or of another kind than its name says?")
    try:
        text = io.TextIOWrapper(io.BytesIO(data), encoding=encoding).read()
    except UnicodeError as error:
        raise InputError(f"{name} is in {encoding}, but damaged. Open it, and save it again as UTF-8.") from error
    if not encoding.lower().startswith("utf") and not text.isascii():
        remark(f"{name} isn't Unicode, and was read as {encoding}. If its letters look wrong, save it as UTF-8.")
    return text.replace("\ufeff", "").replace("\0", "")


def front_matter(markdown: str) -> tuple[str, str]:
    """The YAML at the top of a note, and the rest."""
    found = re.match(r"\s*---[ \t]*\n(.*?)^(?:---|\.\.\.)[ \t]*$", markdown, re.S | re.M)
    is_yaml = found and re.match(r"\s*(?:#.*\n\s*)*(?:\S[^:\n]{0,40}:(?:\s|$)|\Z)", found[1])
    return (found[1], markdown[found.end() :]) if found and is_yaml else ("", markdown)


def load(text: str, path: Path, as_json: bool = False) -> object:
    """Every YAML scalar stays text, so a character called No or 007 keeps that name."""
    text = text.replace("\xa0", " ")  # As pasted from a web page.
    try:
        if as_json or path.suffix.lower() in (".json", ".lorebook"):
            return json.loads(text, object_pairs_hook=_unique)
        return _Builder(text).document()
    except json.JSONDecodeError as error:
        raise InputError(f"{path}, line {error.lineno}: this isn't valid JSON ({error.msg}).") from error
    except yaml.reader.ReaderError as error:
        raise InputError(f"{path} holds a control character ({error.reason}). Save it as plain text.") from error
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        advice = ""
        if error.context or "mapping" in str(error.problem):
            advice = " Indent with spaces, and put text that holds a colon in quotes."
        raise InputError(f"{path}{line}: {error.problem}.{advice}") from error
    except RecursionError as error:
        raise InputError(f"{path} is nested more than {MOST_DEPTH} deep.") from error
    except ValueError as error:
        raise InputError(f"{path}: {error}.") from error


def line_of(text: str, place: Place) -> int | None:
    """The line of the innermost part of a place that the document has."""
    builder = _Builder(text, lines={})
    with suppress(yaml.YAMLError):
        builder.document()
    lines = builder.lines or {}
    return next((lines[place[:end]] for end in range(len(place), 0, -1) if place[:end] in lines), None)


def _unique(pairs: list[tuple[str, object]]) -> dict[str, object]:
    found: dict[str, object] = {}
    for key, value in pairs:
        if key in found:
            raise ValueError(f'the key "{key}" is given twice')
        found[key] = value
    return found


class _Builder:
    """Builds values from parser events. PyYAML's own loader has no limits, and lets a repeated key win silently."""

    def __init__(self, text: str, lines: dict[Place, int] | None = None) -> None:
        self._events: Iterator[yaml.Event] = yaml.parse(text, Loader=_Loader)
        self._anchors: dict[str, tuple[object, int]] = {}
        self._values = self._aliased = 0
        self.lines = lines

    def document(self) -> object:
        found = []
        for event in self._events:
            if isinstance(event, yaml.NodeEvent) and (value := self._value(event, ())) is not None:
                found.append(value)
                if len(found) > 1:
                    raise _problem("a second document starts here, and a file holds only one", event)
        return found[0] if found else None

    def _value(self, event: yaml.Event, place: Place) -> object:
        if len(place) > MOST_DEPTH:
            raise _problem(f"this is nested more than {MOST_DEPTH} deep", event)
        if self.lines is not None and event.start_mark:
            self.lines.setdefault(place, event.start_mark.line + 1)
        start = self._values
        self._values += 1
        value: object
        if isinstance(event, yaml.AliasEvent):
            return self._alias(event)
        if isinstance(event, yaml.ScalarEvent):
            value = None if not event.style and event.value in ("", "~", "null") else event.value
        elif isinstance(event, yaml.SequenceStartEvent):
            items = [self._value(child, (*place, index)) for index, child in enumerate(self._children())]
            value = [item for item in items if item is not None]
        else:
            value = self._mapping(place)
        if anchor := getattr(event, "anchor", None):
            self._anchors[anchor] = value, self._values - start
        return value

    def _mapping(self, place: Place) -> dict[str, object]:
        found: dict[str, object] = {}
        for event in self._children():
            if not isinstance(event, yaml.ScalarEvent):
                raise _problem("a key must be plain text", event)
            if event.value in found:
                raise _problem(f'the key "{event.value}" is given twice', event)
            found[event.value] = self._value(next(self._events), (*place, event.value.lower()))
        merged = found.pop("<<", None)
        return {**merged, **found} if isinstance(merged, dict) else found

    def _alias(self, event: yaml.AliasEvent) -> object:
        if event.anchor not in self._anchors:
            raise _problem(f"*{event.anchor} refers to nothing. Put text that starts with * in quotes", event)
        value, size = self._anchors[event.anchor]
        self._values += size
        self._aliased += size
        if self._aliased > MOST_ALIASED:
            raise _problem(f"its aliases stand for more than {MOST_ALIASED:,} values", event)
        return value

    def _children(self) -> Iterator[yaml.Event]:
        while not isinstance(event := next(self._events), yaml.CollectionEndEvent):
            yield event


def _problem(cause: str, event: yaml.Event) -> yaml.MarkedYAMLError:
    return yaml.MarkedYAMLError(problem=cause, problem_mark=event.start_mark)  # type: ignore[arg-type]
