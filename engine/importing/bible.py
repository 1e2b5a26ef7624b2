"""Another tool's story bible, on its way to becoming a world file."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from untold.engine.files.worldfiles import Loaded, validated
from untold.schema.errors import InputError
from untold.schema.fields import Place
from untold.schema.names import RESERVED, fold
from untold.schema.records import EntityKind
from untold.schema.worldfile import WorldFile

MOST_NAME = 200

_KINDS: dict[EntityKind, str] = {
    "character": "character person people npc pc cast",
    "location": "location place region city setting",
    "group": "group faction organization organisation guild",
    "object": "object item artifact artefact",
    "concept": "concept lore event",
}


def kind_of(labels: Iterable[str]) -> EntityKind:
    """By the first label that names a kind: a type, a tag, a category or a folder. Whatever has none is a concept."""
    words = (word.strip("#").removesuffix("s") for label in labels for word in fold(label).replace("/", " ").split())
    return next((kind for word in words for kind, names in _KINDS.items() if word in names.split()), "concept")


class Bible:
    """Collects entries, with where each stood, and remarks on whatever is left out."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._sections: dict[str, list[dict[str, Any]]] = {}
        self._entities: dict[str, tuple[EntityKind, dict[str, Any]]] = {}
        self._origins: dict[Place, str] = {}
        self._mentions: dict[str, tuple[str, EntityKind]] = {}
        self._remarks: list[str] = []
        self._has_prose = False

    def skip(self, what: str, why: str) -> None:
        self.remark(f"Skipped {what}: {why}.")

    def remark(self, text: str) -> None:
        self._remarks.append(text)

    def entity(self, where: str, kind: EntityKind, name: str, **fields: Any) -> dict[str, Any] | None:
        """Add an entity, and give its entry. Entries with one name are joined."""
        name = " ".join(name.split())
        if not _usable(name):
            self.skip(where, f'"{name[:40]}" is reserved, or too long for a name' if name else "it has no name")
            return None
        given = fields.pop("aliases", ())
        aliases = {fold(alias): alias for alias in given if _usable(alias) and fold(alias) != fold(name)}
        fields = {key: value for key, value in {**fields, "aliases": list(aliases.values())}.items() if value}
        if fold(name) not in self._entities:
            entry = self.add(where, f"{kind}s", {"name": name, **fields})
            self._entities[fold(name)] = kind, entry
            return entry
        first_kind, first = self._entities[fold(name)]
        if kind not in (first_kind, "concept"):
            raise InputError(f'{self.path}, {where}: "{name}" is already the name of a {first_kind}. Rename one.')
        self.remark(f'Joined {where} to the earlier "{first["name"]}".')
        _join_entries(first, fields)
        return first

    def prose(self, text: str, restricted: bool = False) -> dict[str, Any]:
        """The fields that keep free text as private notes. No model may draw a description from a restricted one."""
        if not text.strip():
            return {}
        self._has_prose = True
        return {"notes": text, "imported": not restricted}

    def add(self, where: str, section: str, fields: dict[str, Any]) -> dict[str, Any]:
        entries = self._sections.setdefault(section, [])
        self._origins[section, len(entries)] = where
        entries.append(fields)
        return fields

    def join(self, where: str, member: str, group: str) -> None:
        kind, entry = self._entities.get(fold(group), ("group", None))
        if kind != "group":
            self.skip(f'"{member}" as a member of "{group}"', f"that is a {kind}")
        elif entry := entry or self.entity(where, "group", group):
            entry.setdefault("members", []).append(member)

    def mention(self, name: str, kind: EntityKind) -> str:
        """Note a name that may have no entry. If the world lacks it too, it becomes an entity of this kind."""
        _, earlier_kind = self._mentions.get(fold(name), (name, "concept"))
        if _usable(name) and earlier_kind == "concept":
            self._mentions[fold(name)] = name, kind
        return name

    def loaded(self) -> Loaded:
        if not self._sections:
            self.remark(f"{self.path.name} has nothing to import.")
        file = validated(WorldFile, self._sections, self.path, self._origins)
        mentions, remarks = tuple(self._mentions.values()), tuple(self._remarks)
        return Loaded(self.path, file, self._origins, mentions, remarks, self._has_prose)


def _join_entries(first: dict[str, Any], second: dict[str, Any]) -> None:
    """Lists are joined. Of two other values the first stands, and the second is kept in the notes."""
    with_notes = [entry for entry in (first, second) if "notes" in entry]
    imported = bool(with_notes) and all(entry.get("imported") for entry in with_notes)
    for key, value in second.items():
        if isinstance(value, list):
            first[key] = list(dict.fromkeys((*first.get(key, ()), *value)))
        elif first.setdefault(key, value) != value and not (key == "description" and "notes" in second):
            addition = value if key == "notes" else f"{key}: {value}"
            first["notes"] = f"{first.get('notes', '')}\n\n{addition}"
    first.pop("imported", None)
    if imported:
        first["imported"] = True


def _usable(name: str) -> bool:
    return 0 < len(name.strip()) <= MOST_NAME and fold(name) not in RESERVED
