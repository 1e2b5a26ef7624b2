"""Whatever can be imported: which reader a path calls for, and how the result fits a world."""

from dataclasses import replace
from pathlib import Path

from untold.engine.files.documents import load, read_bytes
from untold.engine.files.worldfiles import Loaded, as_world_file
from untold.engine.importing.lorebooks import embedded, is_lore, read_lore
from untold.engine.importing.tables import read_tables
from untold.engine.importing.vault import read_vault
from untold.engine.world.names import Names
from untold.engine.world.snapshot import Snapshot
from untold.schema.errors import InputError
from untold.schema.names import fold, hint, listed
from untold.schema.records import Entity, EntityKind
from untold.schema.worldfile import KINDS, WorldFile

_MOST_HINTS = 100  # Each is a search through every name.
# A group stands wherever characters do, and a mention of no known kind may mean anything.
_MAY_MEAN: dict[EntityKind, tuple[EntityKind, ...]] = {"character": ("character", "group"), "concept": ()}


def read_source(path: Path) -> Loaded:
    suffix = path.suffix.lower()
    if path.is_dir() or suffix in (".md", ".markdown"):
        return read_vault(path if path.stem else path.resolve())
    if suffix in (".csv", ".tsv", ".xlsx"):
        return read_tables(path)
    if suffix in (".docx", ".epub", ".fountain"):
        raise InputError(f"{path} looks like a manuscript, which is read and not imported.", "read_manuscript")
    if suffix in (".xls", ".ods", ".numbers"):
        raise InputError(f"Can't read {path}. Save it as .xlsx or .csv.")
    data = read_bytes(path)
    document = embedded(data, path) if suffix == ".png" else load(data, path)
    return read_lore(document, path) if is_lore(document) else as_world_file(document, data, path)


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


def fitted(loaded: Loaded, snapshot: Snapshot) -> Loaded:
    """Another tool's file with an entry for each name that it only mentions, and none that clashes with the world."""
    if not loaded.foreign:
        return loaded
    sections = {f"{kind}s": list(getattr(loaded.file, f"{kind}s")) for kind in KINDS}
    remarks = list(loaded.remarks)
    for index, entry in enumerate(loaded.file.concepts):
        if (known := snapshot.entities.get(fold(entry.name))) and known.kind != "concept":
            remarks.append(f'Skipped the entry "{entry.name}": the world has a {known.kind} of that name.')
            sections["concepts"][index] = {"name": known.name}
    own = {fold(name) for _, entry in loaded.file.entities for name in (entry.name, *entry.aliases)}
    names = _names_with(loaded.file, snapshot)
    people = [person.name for person in snapshot.of_kind("character")]
    people += [entry.name for entry in loaded.file.characters]
    added: list[str] = []
    for name, kind in loaded.mentions or ():
        if fold(name) in own:
            continue
        if known := snapshot.entities.get(fold(name)):
            sections[f"{kind if known.kind == 'concept' else known.kind}s"].append({"name": name})
        elif not names.candidates(name, *_MAY_MEAN.get(kind, (kind,))):
            sections[f"{kind}s"].append({"name": name})
            added.append(name)
            if kind == "character" and len(added) < _MOST_HINTS and (near := hint(name, people, 0.8)):
                remarks.append(f'"{name}" is taken for a new character.{near} Then make it an alias, and import again.')
    if added:
        remarks.append(f"Added by name alone, since they have no entry: {listed(added, 6)}.")
    file = WorldFile.model_validate({**loaded.file.model_dump(exclude_unset=True), **sections})
    return replace(loaded, file=file, remarks=tuple(remarks))


def _names_with(file: WorldFile, snapshot: Snapshot) -> Names:
    """The world's names, as they will be once the file's entities are in it."""
    entities = dict(snapshot.entities)
    for kind, entry in file.entities:
        id = fold(entry.name)
        if kind != "concept" or id not in entities or entities[id].kind == "concept":
            entities[id] = Entity(id=id, kind=kind, name=entry.name, aliases=entry.aliases)
    guises = [situation for situation in snapshot.situations.values() if situation.guise]
    return Snapshot([*entities.values(), *guises]).names
