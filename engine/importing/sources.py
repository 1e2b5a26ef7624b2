"""Whatever can be imported: which reader a path calls for, and how the result fits a world."""

import re
from dataclasses import replace
from pathlib import Path

from untold.engine.files.documents import Remark, load, read_bytes, read_text
from untold.engine.files.tools import refuse_by_keys, refuse_by_suffix
from untold.engine.files.worldfiles import Loaded, as_world_file
from untold.engine.importing.lorebooks import embedded, is_lore, read_lore
from untold.engine.importing.tables import is_table, read_delimited, read_workbook
from untold.engine.importing.vault import read_vault
from untold.schema.errors import InputError

_SECTION = re.compile(r"""^[\s{"']*(?:characters|situations|locations|history)["']?:""", re.I | re.M)


def read_source(path: Path) -> Loaded:
    remarks: list[str] = []
    loaded = _read(path, remarks.append)
    return replace(loaded, remarks=(*remarks, *loaded.remarks))


def _read(path: Path, remark: Remark) -> Loaded:
    refuse_by_suffix(path)
    suffix = path.suffix.lower()
    if path.is_dir() or suffix in (".md", ".markdown"):
        return read_vault(path if path.stem else path.resolve())
    if suffix == ".xlsx":
        return read_workbook(path)
    if suffix == ".png":
        return read_lore(embedded(read_bytes(path), path, remark), path)
    if suffix == ".jsonl":
        raise InputError(
            f"{path} looks like a SillyTavern chat log, which is read and not imported.", "read_manuscript"
        )
    is_book = suffix in (".docx", ".epub", ".fountain")
    text = "" if is_book else read_text(path, remark)
    is_plain = suffix == ".txt" and not _SECTION.search(text)
    if suffix in (".csv", ".tsv") or (is_plain and is_table(text, path)):
        return read_delimited(text, path)
    if is_book or is_plain:
        raise InputError(f"{path} looks like a manuscript, which is read and not imported.", "read_manuscript")
    if text.lstrip().startswith("<"):
        raise InputError(f"{path} is XML or HTML. Export it from its own tool as a table or as Markdown notes.")
    document = load(text, path)
    refuse_by_keys(document, path)
    return read_lore(document, path) if is_lore(document) else as_world_file(document, text, path)


def by_world(files: list[Loaded], world_name: str | None) -> dict[str, list[Loaded]]:
    """Other tools' files name no world, so those given together share one: the first file's."""
    groups: dict[str, list[Loaded]] = {}
    # What only refers to people comes after what describes them.
    for loaded in sorted(files, key=lambda loaded: (loaded.foreign, not loaded.file.entities)):
        name = loaded.file.name or loaded.path.stem.removesuffix(".worldinfo")
        if loaded.foreign and groups:
            name = next(iter(groups))
        groups.setdefault(world_name or name, []).append(loaded)
    return groups
