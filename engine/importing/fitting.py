"""Fits another tool's story bible to a world, leaving out with a remark whatever can't go in."""

from dataclasses import replace

from untold.engine.files.worldfiles import Loaded, place_in
from untold.engine.importing.marks import check_marks
from untold.engine.world.from_file import opening
from untold.engine.world.names import Names
from untold.engine.world.snapshot import Snapshot
from untold.schema.fields import Place
from untold.schema.names import fold, hint, listed
from untold.schema.records import Entity, EntityKind
from untold.schema.settings import Rules
from untold.schema.worldfile import KINDS, PlacedError, WorldFile

_MOST_HINTS = 100  # Each is a search through every name.
_MOST_SKIPS = 100  # Each is another pass over the whole file.
# A group stands wherever characters do, and a mention of no known kind may mean anything.
_MAY_MEAN: dict[EntityKind, tuple[EntityKind, ...]] = {"character": ("character", "group"), "concept": ()}


def fitted(loaded: Loaded, snapshot: Snapshot, rules: Rules) -> Loaded:
    if not loaded.foreign:
        return loaded
    loaded = _completed(loaded, snapshot)
    for _ in range(_MOST_SKIPS if loaded.lenient else 0):
        try:
            records = opening(loaded.file, snapshot, rules).values()
            check_marks(loaded.file, Snapshot([*snapshot.situations.values(), *records]))
        except PlacedError as error:
            loaded = _without(loaded, error)
        else:
            break
    return loaded


def _without(loaded: Loaded, error: PlacedError) -> Loaded:
    """An entity loses only the key that is at fault, and a situation or a relation goes whole."""
    section, index, *keys = error.place
    assert isinstance(section, str) and isinstance(index, int) and isinstance(loaded.origin, dict)
    entries, origin = list(getattr(loaded.file, section)), loaded.origin
    partial = loaded.partial or keys[:1] == ["name"]
    remark = f"Skipped {place_in(loaded.path, origin, error.place)}: {error}"
    if keys and keys[0] != "name" and section not in ("situations", "relations"):
        entries[index] = type(entries[index]).model_validate(
            entries[index].model_dump(exclude_unset=True, exclude={keys[0]})
        )
    else:
        del entries[index]
        later: dict[Place, str] = {
            (section, at - 1): origin.get((section, at), "") for at in range(index + 1, len(entries) + 1)
        }
        origin = {**origin, **later}
    file = loaded.file.model_copy(update={section: tuple(entries)})
    return replace(loaded, file=file, origin=origin, remarks=(*loaded.remarks, remark), partial=partial)


def _completed(loaded: Loaded, snapshot: Snapshot) -> Loaded:
    """With an entry for each name that it only mentions, and no concept that the world has as something else."""
    sections = {f"{kind}s": list(getattr(loaded.file, f"{kind}s")) for kind in KINDS}
    remarks = list(loaded.remarks)
    for index, entry in enumerate(loaded.file.concepts):
        if (known := snapshot.entities.get(snapshot.names.id_for(entry.name))) and known.kind != "concept":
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
        if known := snapshot.entities.get(snapshot.names.id_for(name)):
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
        id = snapshot.names.id_for(entry.name)
        if kind != "concept" or id not in entities or entities[id].kind == "concept":
            entities[id] = Entity(id=id, kind=kind, name=entry.name, aliases=entry.aliases)
    guises = [situation for situation in snapshot.situations.values() if situation.guise]
    return Snapshot([*entities.values(), *guises]).names
