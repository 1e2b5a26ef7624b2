"""Another tool's story bible, on its way to becoming a world file."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from untold.engine.files.worldfiles import Loaded, validated
from untold.schema.fields import Place, first_problem
from untold.schema.names import RESERVED, fold
from untold.schema.records import EntityKind
from untold.schema.worldfile import WorldFile

MOST_NAME = 200

_KINDS: dict[EntityKind, str] = {
    "character": "character person people npc pc cast player",
    "location": "location place region city citie town setting",
    "group": "group faction organization organisation guild",
    "object": "object item artifact artefact",
    "concept": "concept lore event journal diary diarie session log",
}


def kind_of(labels: Iterable[str]) -> EntityKind:
    """By the first label that names a kind: a type, a tag, a category or a folder. Whatever has none is a concept."""
    words = (word.strip("#").removesuffix("s") for label in labels for word in fold(label).replace("/", " ").split())
    return next((kind for word in words for kind, names in _KINDS.items() if word in names.split()), "concept")


def names_kind(label: str) -> bool:
    """Whether it is the plural of a kind, as the name of a folder or of an index is."""
    word = fold(label)
    is_plural = word.endswith("s") or word in ("people", "cast")
    return is_plural and any(word.removesuffix("s") in names.split() for names in _KINDS.values())


@dataclass
class _Entry:
    where: str
    section: str
    fields: dict[str, Any]


class Bible:
    """Collects entries, with where each stood, and remarks on whatever is left out.

    In a lenient one, an entry that is wrong is skipped. A table's rows are quick to mend, so there it is an error.
    """

    def __init__(self, path: Path, lenient: bool = True) -> None:
        self.path = path
        self._lenient = lenient
        self._entries: list[_Entry] = []
        self._entities: dict[str, _Entry] = {}
        self._mentions: dict[str, tuple[str, EntityKind]] = {}
        self._remarks: list[str] = []
        self._has_prose = self._partial = False

    def skip(self, what: str, why: str) -> None:
        self.remark(f"Skipped {what}: {why}.")

    def skip_unread(self, what: str, why: str) -> None:
        """For something that may hold what an earlier import brought in."""
        self._partial = True
        self.skip(what, why.removesuffix("."))

    def remark(self, text: str) -> None:
        self._remarks.append(text)

    def entity(self, where: str, kind: EntityKind, name: str, **fields: Any) -> dict[str, Any] | None:
        """Add an entity, and give its entry. Entries with one name are joined, unless they are of two kinds."""
        name = " ".join(name.split())
        if not _usable(name):
            self.skip(where, f'"{name[:40]}" is reserved, or too long for a name' if name else "it has no name")
            return None
        given = fields.pop("aliases", ())
        aliases = {fold(alias): alias for alias in given if _usable(alias) and fold(alias) != fold(name)}
        fields = {**fields, "aliases": list(aliases.values())}
        fields = {key: value for key, value in fields.items() if value or value is False}
        first = self._entities.get(fold(name))
        if not first:
            self.add(where, f"{kind}s", {"name": name, **fields})
            self._entities[fold(name)] = self._entries[-1]
            return self._entries[-1].fields
        if first.section == "concepts":
            first.section = f"{kind}s"
        if kind != "concept" and first.section != f"{kind}s":
            self.skip_unread(
                where, f'"{name}" is already the name of a {first.section[:-1]}, in {first.where}. Rename one'
            )
            return None
        self.remark(f'Joined {where} to the earlier "{first.fields["name"]}".')
        _join_entries(first.fields, fields)
        return first.fields

    def prose(self, text: str, restricted: bool = False) -> dict[str, Any]:
        """The fields that keep free text as private notes. No model may draw a description from a restricted one."""
        if not text.strip():
            return {}
        self._has_prose = True
        return {"notes": text, "imported": not restricted}

    def add(self, where: str, section: str, fields: dict[str, Any]) -> None:
        self._entries.append(_Entry(where, section, fields))

    def join(self, where: str, member: str, group: str) -> None:
        known = self._entities.get(fold(group))
        if known and known.section == "concepts":
            known.section = "groups"
        if known and known.section != "groups":
            self.skip(f'"{member}" as a member of "{group}"', f"that is a {known.section[:-1]}")
        elif fields := known.fields if known else self.entity(where, "group", group):
            fields.setdefault("members", []).append(member)

    def mention(self, name: str, kind: EntityKind) -> str:
        """Note a name that may have no entry. If the world lacks it too, it becomes an entity of this kind."""
        _, earlier_kind = self._mentions.get(fold(name), (name, "concept"))
        if _usable(name) and earlier_kind == "concept":
            self._mentions[fold(name)] = name, kind
        return name

    def loaded(self) -> Loaded:
        sections: dict[str, list[dict[str, Any]]] = {}
        origins: dict[Place, str] = {}
        for entry in self._entries:
            if not self._lenient or self._is_sound(entry):
                entries = sections.setdefault(entry.section, [])
                origins[entry.section, len(entries)] = entry.where
                entries.append(entry.fields)
        if not sections:
            self.remark(f"{self.path.name} has nothing to import.")
        file = validated(WorldFile, sections, self.path, origins)
        mentions, remarks = tuple(self._mentions.values()), tuple(self._remarks)
        return Loaded(self.path, file, origins, mentions, remarks, self._has_prose, self._lenient, self._partial)

    def _is_sound(self, entry: _Entry) -> bool:
        try:
            WorldFile.model_validate({entry.section: [entry.fields]})
        except ValidationError as error:
            place, cause = first_problem(error)
            self.skip_unread(entry.where, f"`{place[2]}` is wrong. {cause}" if len(place) > 2 else cause)
            return False
        return True


def _join_entries(first: dict[str, Any], second: dict[str, Any]) -> None:
    """Lists are joined. Of two other values the first stands, and the second is kept in the notes."""
    with_notes = [entry for entry in (first, second) if "notes" in entry]
    imported = bool(with_notes) and all(entry.get("imported") for entry in with_notes)
    for key, value in second.items():
        if key == "imported":
            continue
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
