"""Reads a folder of Markdown notes, such as an Obsidian vault. Each note is an entity."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from untold.engine.files.documents import MOST_BYTES, front_matter, load, read_text
from untold.engine.files.worldfiles import Loaded
from untold.engine.importing.bible import Bible, kind_of
from untold.engine.importing.public import public_in_note
from untold.schema.errors import InputError
from untold.schema.names import RESERVED, fold, listed
from untold.schema.records import EntityKind
from untold.schema.relations import inverse

MOST_FILES = 50_000

_LINK = re.compile(r"(!?)\[\[([^\[\]|#^\n]*)[^\[\]|\n]*(?:\|([^\[\]\n]*))?\]\]")
_EMBED = re.compile(r"!\[\[[^\[\]\n]*\]\]|!\[[^\[\]\n]*\]\([^()\n]*\)")
_PLURALS = {"children": "child", "allies": "ally", "enemies": "enemy"}
_LISTS: dict[EntityKind, tuple[str, ...]] = {
    "character": ("leader", "members", "participants"),
    "location": ("at", "location", "locations", "headquarters"),
    "group": ("faction", "factions", "group", "groups", "member_of"),
}


@dataclass(frozen=True)
class _Note:
    path: Path  # Inside the vault.
    fields: dict[str, Any]
    body: str
    description: str  # What its author gave or marked as public.

    def texts(self, *keys: str) -> list[str]:
        return [text for key in keys for text in _texts(self.fields.get(key))]

    def listed(self, *keys: str) -> list[str]:
        """A list, which may also be typed as one line with commas."""
        items: list[str] = []
        for key in keys:
            value = self.fields.get(key)
            items += value.split(",") if isinstance(value, str) else self.texts(key)
        return [_unlinked(item).strip() for item in items if item.strip()]

    @property
    def name(self) -> str:
        return _unlinked(next(iter(self.texts("name", "title")), self.path.stem))

    @property
    def kind(self) -> EntityKind:
        return kind_of([*self.texts("type", "kind"), *reversed(self.path.parts[:-1]), *self.listed("tags", "category")])


def read_vault(root: Path) -> Loaded:
    """`root` may also be one note."""
    bible = Bible(root)
    _Vault(bible, list(_notes(bible, root))).collect()
    return bible.loaded()


def _notes(bible: Bible, root: Path) -> Iterator[_Note]:
    folder, paths = (root, _files(root)) if root.is_dir() else (root.parent, [root])
    notes = [path for path in paths if path.suffix.lower() in (".md", ".markdown")]
    if not notes:
        raise InputError(f"{root} holds no Markdown notes. To import other files in it, name them.")
    if root.is_dir() and sum(path.stat().st_size for path in notes) > MOST_BYTES:
        raise InputError(f"The notes in {root} pass the limit of {MOST_BYTES // 2**20} MB. Import a folder at a time.")
    if others := sorted(set(paths) - set(notes)):
        bible.skip(listed((path.name for path in others), 4), "only notes are read")
    templates = []
    for path in notes:
        inner, (front, body) = path.relative_to(folder), front_matter(read_text(path))
        if any("template" in fold(part) for part in inner.parts[:-1]) or re.search(r"\{\{.*\}\}|<%", front):
            templates.append(str(inner))
        elif fold(path.stem) in ("readme", "license") and not front:
            bible.skip(str(inner), "it describes the folder")
        else:
            fields = _fields(bible, front, inner)
            text = body if fields else f"{body}\n\n{front}"
            yield _Note(inner, fields, text.strip(), _description(fields, body))
    if templates:
        bible.skip(listed(templates, 4), "a template describes nothing")


def _fields(bible: Bible, front: str, path: Path) -> dict[str, Any]:
    try:
        fields = load(f"\n{front}".encode(), path)  # The blank line stands for "---", so errors give the right line.
    except InputError as error:
        bible.remark(f"Kept the front matter as plain text. {error}")
        return {}
    return {fold(key): value for key, value in fields.items()} if isinstance(fields, dict) else {}


def _description(fields: dict[str, Any], body: str) -> str:
    given = [*_texts(fields.get("description")), *_texts(fields.get("appearance"))]
    text = " ".join([*given, public_in_note(body)])
    return " ".join(_unlinked(_EMBED.sub("", text)).replace("**", "").split())


def _files(root: Path) -> list[Path]:
    found: list[Path] = []
    folders = [root]
    while folders:
        for path in folders.pop().iterdir():
            if path.name.startswith("."):
                continue
            if not path.is_dir():
                found.append(path)
            elif not path.is_symlink():
                folders.append(path)
        if len(found) + len(folders) > MOST_FILES:
            raise InputError(f"{root} holds more than the limit of {MOST_FILES:,} files. Import a folder inside it.")
    return sorted(path for path in found if path.is_file())


class _Vault:
    def __init__(self, bible: Bible, notes: list[_Note]) -> None:
        self._bible = bible
        self._notes = notes
        # A link often leaves a title out, so "Bram Stoll" leads to "Captain Bram Stoll" if there is only one.
        untitled = [(fold(note.name).partition(" ")[2], note) for note in notes]
        counts = Counter(name for name, _ in untitled)
        self._named = {name: note for name, note in untitled if " " in name and counts[name] == 1}
        self._named |= {fold(alias): note for note in notes for alias in note.listed("aliases", "alias")}
        self._named |= {fold(name): note for note in notes for name in (note.path.stem, note.name)}

    def collect(self) -> None:
        for note in self._notes:
            self._entity(note)
        for note in self._notes:
            if fold(note.name) in RESERVED:
                continue
            if note.kind == "character":
                self._ties(note)
            if note.kind == "group":
                for member in self._linked(note, "character", "leader", "members"):
                    self._bible.join(str(note.path), member, note.name)
            if "event" in map(fold, note.texts("type", "kind")) or "events" in map(fold, note.path.parts):
                self._event(note)

    def _entity(self, note: _Note) -> None:
        for kind, keys in _LISTS.items():
            self._linked(note, kind, *keys)
        linked = _LINK.findall("\n".join([note.body, *_texts(note.fields)]))
        links = [self._target(target, "concept") for embed, target, _ in linked if not (embed and "." in target)]
        fields: dict[str, Any] = {}
        if note.kind == "character":
            fields = {
                "traits": [trait for trait in note.listed("traits") if len(trait) < 60],
                "goal": "; ".join(map(_unlinked, note.texts("goal", "goals"))),
                "at": next(iter(self._linked(note, "location", "at", "location")), None),
                "status": "dead" if {"dead", "deceased"} & set(map(fold, note.texts("status"))) else None,
                "player": "true" in map(fold, note.texts("player")),
            }
        facts = [f"{key}: {', '.join(texts)}" for key in note.fields if (texts := note.texts(key))]
        self._bible.entity(
            str(note.path),
            note.kind,
            note.name,
            aliases=[*note.listed("aliases", "alias"), note.path.stem],
            description=note.description,
            links=[name for name in dict.fromkeys(links) if name and name != note.name],
            **self._bible.prose(_unlinked("\n\n".join([note.body, "\n".join(facts)]))),
            **fields,
        )

    def _ties(self, note: _Note) -> None:
        """`father: "[[X]]"` says that X is their father, and `father_of` the reverse."""
        for key, value, secret in _stated_ties(note):
            word = _relation_word(key)
            for text in _texts(value):
                if key in _LISTS["group"] and (group := self._target(text, "group")):
                    self._bible.join(str(note.path), note.name, group)
                elif word and (other := self._target(text, "character")) and other != note.name:
                    who, of = (note.name, other) if key.endswith("of") else (other, note.name)
                    self._bible.add(str(note.path), "relations", {"who": who, "is": word, "of": of, "secret": secret})

    def _event(self, note: _Note) -> None:
        """Those who took part know of it. Whether anyone else does is for the note to say."""
        if not (note.description or note.body or note.texts("summary")):
            return
        people = self._linked(note, "character", "participants")
        entry = {
            "id": note.path.stem,
            "statement": f"{note.name}: {note.description}" if note.description else f"{note.name} took place.",
            "kind": "event",
            "involves": [note.name, *people, *self._linked(note, "location", "location", "locations")],
            "knows": people,
            "public": "true" in map(fold, note.texts("public")),
        }
        self._bible.add(str(note.path), "situations", entry)

    def _linked(self, note: _Note, kind: EntityKind, *keys: str) -> list[str]:
        return [name for text in note.texts(*keys) if (name := self._target(text, kind))]

    def _target(self, text: str, kind: EntityKind) -> str | None:
        """The name that a link leads to. None if that is a note of another kind than is needed."""
        link = _LINK.search(text)
        written = (link[2] if link else text).rpartition("/")[2].strip(" \\").removesuffix(".md")
        note = self._named.get(fold(written))
        name = note.name if note else written
        if fold(name) in (*RESERVED, "none", "unknown") or not 0 < len(name) <= 100:
            return None
        if not note:
            return self._bible.mention(name, kind)
        return name if kind in (note.kind, "concept") else None


def _stated_ties(note: _Note) -> Iterator[tuple[str, object, bool]]:
    """Each key that may name a tie, with its value and whether it is secret."""
    relationships = note.fields.get("relationships") or note.fields.get("relations")
    keyed = note.fields | relationships if isinstance(relationships, dict) else note.fields
    for key, value in keyed.items():
        yield fold(key), value, False
    if not isinstance(relationships, list):
        return
    for tie in relationships:
        if isinstance(tie, dict):
            words = [fold(word) for key in ("type", "status", "relation") for word in _texts(tie.get(key))]
            secret = "secret" in words or "true" in map(fold, _texts(tie.get("secret")))
            yield from ((word, tie.get("target"), secret) for word in words)


def _relation_word(key: str) -> str | None:
    """The relation that a key such as `father`, `father_of` or `friends` names."""
    word = re.sub("[ _-]of$", "", key)
    singular = _PLURALS.get(word, word[:-1])
    return next((form for form in (word, singular) if inverse(form)), None)


def _texts(value: object) -> Iterator[str]:
    """Every text in a value. YAML reads an unquoted [[link]] as a list in a list."""
    match value:
        case [[str(link)]]:
            yield f"[[{link}]]"
        case str() if value.strip():
            yield value
        case list() | dict():
            for item in value.values() if isinstance(value, dict) else value:
                yield from _texts(item)


def _unlinked(text: str) -> str:
    return _LINK.sub(lambda link: link[3] or link[2].rpartition("/")[2], text)
