"""The lossless archive: a zip of a world's whole history."""

import io
import json
import zipfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from pydantic import ValidationError

from untold.engine.files.zips import opened_zip
from untold.engine.store.migration import PRIVATE_PROSE_FORMAT, migrated
from untold.engine.store.rebuilding import STEPS_FORMAT, with_steps
from untold.schema.changes import FORMAT, Change, History, Version, newer_format
from untold.schema.continuity import Finding
from untold.schema.errors import InputError
from untold.schema.fields import Name
from untold.schema.links import references
from untold.schema.records import Frozen
from untold.schema.screening import Screening

MANIFEST = "untold.json"
MOST_UNPACKED, MOST_MANIFEST = 2**30, 2**16


class Manifest(Frozen):
    format: int
    name: Name


def pack(world_name: str, history: History) -> bytes:
    buffer = io.BytesIO()
    members: dict[str, Sequence[Frozen]] = {
        "changes.jsonl": history.changes,
        "records.jsonl": history.versions,
        "screenings.jsonl": sorted(history.screenings, key=lambda screening: screening.key),
        "findings.jsonl": history.findings,
    }
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(MANIFEST, Manifest(format=FORMAT, name=world_name).model_dump_json())
        for member, items in members.items():
            archive.writestr(member, "".join(f"{item.model_dump_json()}\n" for item in items))
    return buffer.getvalue()


def unpack(path: Path) -> tuple[str, History]:
    """The whole archive is read and checked before anything can be written."""
    with opened_zip(path, "an Untold archive", MOST_UNPACKED) as archive:
        if MANIFEST not in archive.namelist():
            raise InputError(f"{path} isn't an Untold archive. If it holds notes, unzip it and import the folder.")
        if archive.getinfo(MANIFEST).file_size > MOST_MANIFEST:
            raise InputError(f"{path} has a manifest past the limit of {MOST_MANIFEST // 2**10} KB.")
        try:
            return _contents(archive, path)
        except (ValidationError, json.JSONDecodeError) as error:
            raise ValueError("a record in it is malformed") from error


def _contents(archive: zipfile.ZipFile, path: Path) -> tuple[str, History]:
    fields = json.loads(archive.read(MANIFEST))
    if fields["format"] > FORMAT:
        raise InputError(newer_format(str(path), fields["format"]))
    screenings = _lines(archive, "screenings.jsonl") if fields["format"] >= 3 else ()
    findings = _lines(archive, "findings.jsonl") if fields["format"] >= 5 else ()
    history = History(
        changes=tuple(map(Change.model_validate, _lines(archive, "changes.jsonl"))),
        versions=tuple(map(Version.model_validate, _lines(archive, "records.jsonl"))),
        screenings=tuple(map(Screening.model_validate, screenings)),
        findings=tuple(map(Finding.model_validate, findings)),
    )
    _check(history)
    if fields["format"] < PRIVATE_PROSE_FORMAT:
        history = migrated(history)
    return Manifest(**fields).name, with_steps(history) if fields["format"] < STEPS_FORMAT else history


def _lines(archive: zipfile.ZipFile, member: str) -> Iterator[object]:
    """Keys with an empty string are dropped, as they are in the graph. Before format 3, that stood for None."""

    def given(fields: dict[str, object]) -> dict[str, object]:
        return {key: value for key, value in fields.items() if value != ""}

    with archive.open(member) as lines:
        yield from (json.loads(line, object_hook=given) for line in lines)


def _check(history: History) -> None:
    last = len(history.changes)
    if [change.tick for change in history.changes] != list(range(1, last + 1)):
        raise ValueError("changes are missing")
    if any(not 1 <= version.since < (version.until or last + 1) <= last + 1 for version in history.versions):
        raise ValueError("a record is dated outside its history")
    current = [version.record for version in history.versions if version.until is None]
    keys = {record.key for record in current}
    if len(keys) < len(current) or any(key not in keys for record in current for key in references(record)):
        raise ValueError("records are missing or doubled")
