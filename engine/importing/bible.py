"""Another tool's story bible, on its way to becoming a world file."""

import textwrap
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from untold.engine.files.worldfiles import Loaded, validated
from untold.engine.world.text.sentences import sentences
from untold.schema.errors import InputError
from untold.schema.fields import Place
from untold.schema.names import RESERVED, fold
from untold.schema.records import EntityKind
from untold.schema.worldfile import WorldFile

MOST_NAME, MOST_DESCRIPTION = 200, 300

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


def opening_of(text: str) -> str:
    """The first sentences, as a description. That goes into briefs, where the whole text would cost too much."""
    kept = ""
    for sentence in sentences(text[: MOST_DESCRIPTION * 4]):
        if kept and (sentence.paragraph or len(kept + sentence.text) > MOST_DESCRIPTION):
            break
        kept = f"{kept} {sentence.text}"
    return textwrap.shorten(kept, MOST_DESCRIPTION, placeholder="…")


class Bible:
    """Collects entries, with where each stood, and remarks on whatever is left out."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._sections: dict[str, list[dict[str, Any]]] = {}
        self._entities: dict[str, tuple[EntityKind, dict[str, Any]]] = {}
        self._origins: dict[Place, str] = {}
        self._mentions: dict[str, tuple[str, EntityKind]] = {}
        self._remarks: list[str] = []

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
        aliases = {fold(each): each for each in fields.pop("aliases", ()) if _usable(each) and fold(each) != fold(name)}
        fields = {key: value for key, value in {**fields, "aliases": list(aliases.values())}.items() if value}
        if fold(name) not in self._entities:
            self._entities[fold(name)] = kind, self.add(where, f"{kind}s", {"name": name, **fields})
            return self._entities[fold(name)][1]
        first_kind, first = self._entities[fold(name)]
        if kind not in (first_kind, "concept"):
            raise InputError(f'{self.path}, {where}: "{name}" is already the name of a {first_kind}. Rename one.')
        self.remark(f'Joined {where} to the earlier "{first["name"]}".')
        for key, value in fields.items():
            if isinstance(value, list):
                first[key] = list(dict.fromkeys((*first.get(key, ()), *value)))
            elif first.setdefault(key, value) != value and not (key == "description" and "notes" in fields):
                first["notes"] = f"{first.get('notes', '')}\n\n{value if key == 'notes' else f'{key}: {value}'}"
        return first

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
        if _usable(name) and self._mentions.get(fold(name), ("", "concept"))[1] == "concept":
            self._mentions[fold(name)] = name, kind
        return name

    def loaded(self) -> Loaded:
        if not self._sections:
            self.remark(f"{self.path.name} has nothing to import.")
        file = validated(WorldFile, self._sections, self.path, self._origins)
        return Loaded(self.path, file, self._origins, tuple(self._mentions.values()), tuple(self._remarks))


def _usable(name: str) -> bool:
    return 0 < len(name.strip()) <= MOST_NAME and fold(name) not in RESERVED
