"""Whatever can be imported: which reader a path calls for, and how the result fits a world."""

from dataclasses import replace
from pathlib import Path

from untold.engine.files.documents import load, read_bytes
from untold.engine.files.worldfiles import Loaded, as_world_file
from untold.engine.importing.lorebooks import embedded, is_lore, read_lore
from untold.engine.importing.tables import read_tables
from untold.engine.importing.vault import read_vault
from untold.engine.world.snapshot import Snapshot
from untold.schema.errors import InputError
from untold.schema.names import fold, hint, listed
from untold.schema.worldfile import KINDS, WorldFile


def read_source(path: Path) -> Loaded:
    suffix = path.suffix.lower()
    if path.is_dir() or suffix in (".md", ".markdown"):
        return read_vault(path.resolve() if not path.stem else path)
    if suffix in (".csv", ".tsv", ".xlsx"):
        return read_tables(path)
    if suffix in (".docx", ".epub", ".fountain"):
        raise InputError(f"{path} looks like a manuscript, which is read and not imported.", "read_manuscript")
    if suffix in (".xls", ".ods", ".numbers"):
        raise InputError(f"Can't read {path}. Save it as .xlsx or .csv.")
    data = read_bytes(path)
    document = embedded(data, path) if suffix == ".png" else load(data, path)
    return read_lore(document, path) if is_lore(document) else as_world_file(document, data, path)


def by_world(files: list[Loaded], world: str | None) -> dict[str, list[Loaded]]:
    """Other tools' files name no world, so those given together share one: the first file's."""
    groups: dict[str, list[Loaded]] = {}
    # What only refers to people comes after what describes them.
    for loaded in sorted(files, key=lambda each: (each.foreign, not each.file.entities)):
        own = loaded.file.name or loaded.path.stem.removesuffix(".worldinfo")
        groups.setdefault(world or (next(iter(groups), own) if loaded.foreign else own), []).append(loaded)
    return groups


def fitted(loaded: Loaded, world: Snapshot) -> Loaded:
    """Another tool's file with an entry for each name that it only mentions, and none that clashes with the world."""
    if not loaded.foreign:
        return loaded
    sections = {f"{kind}s": list(getattr(loaded.file, f"{kind}s")) for kind in KINDS}
    remarks, added = list(loaded.remarks), []
    for index, entry in enumerate(loaded.file.concepts):
        if (known := world.entities.get(fold(entry.name))) and known.kind != "concept":
            remarks.append(f'Skipped the entry "{entry.name}": the world has a {known.kind} of that name.')
            sections["concepts"][index] = {"name": known.name}
    own = {fold(name) for _, each in loaded.file.entities for name in (each.name, *each.aliases)}
    own |= {
        fold(alias) for each in world.entities.values() for alias in each.aliases if fold(alias) not in world.entities
    }
    people = [*(each.name for each in world.of_kind("character")), *(each.name for each in loaded.file.characters)]
    own |= {part for name in people for part in fold(name).split()[:1] + fold(name).split()[-1:]} - set(world.entities)
    for name, kind in (each for each in loaded.mentions or () if fold(each[0]) not in own):
        known = world.entities.get(fold(name))
        sections[f"{known.kind if known and known.kind != 'concept' else kind}s"].append({"name": name})
        added += [] if known else [name]
        if not known and kind == "character" and len(added) < 100 and (near := hint(name, people, 0.8)):
            remarks.append(f'"{name}" is taken for a new character.{near} Then make it an alias, and import again.')
    if added:
        remarks.append(f"Added by name alone, since they have no entry: {listed(added, 6)}.")
    file = WorldFile.model_validate({**loaded.file.model_dump(exclude_unset=True), **sections})
    return replace(loaded, file=file, remarks=tuple(remarks))
