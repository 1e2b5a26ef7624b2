"""Reads a folder of Markdown notes, such as an Obsidian vault. Each note is an entity."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from untold.engine.files.documents import MOST_BYTES, front_matter, load, read_text
from untold.engine.files.worldfiles import Loaded
from untold.engine.importing.bible import Bible, kind_of, opening_of
from untold.schema.errors import InputError
from untold.schema.names import RESERVED, fold, listed
from untold.schema.records import EntityKind
from untold.schema.relations import inverse

MOST_FILES = 50_000

_LINK = re.compile(r"(!?)\[\[([^\[\]|#^\n]*)[^\[\]|\n]*(?:\|([^\[\]\n]*))?\]\]")
_PRIVATE = re.compile(r"^(?:#+|\*\*)[^\n]*\b(?:secrets?|spoilers?|[gd]m|hidden|private)\b", re.I | re.M)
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

    def texts(self, *keys: str) -> list[str]:
        return [text for key in keys for text in _texts(self.fields.get(key))]

    def listed(self, *keys: str) -> list[str]:
        """A list, which may also be typed as one line with commas."""
        lines = [
            self.fields[key].split(",") if isinstance(self.fields.get(key), str) else self.texts(key) for key in keys
        ]
        return [_unlinked(text).strip() for line in lines for text in line if text.strip()]

    @property
    def name(self) -> str:
        return _unlinked([*self.texts("name", "title"), self.path.stem][0])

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
        bible.skip(listed((each.name for each in others), 4), "only notes are read")
    templates = []
    for path in notes:
        inner, (front, body) = path.relative_to(folder), front_matter(read_text(path))
        if any("template" in fold(part) for part in inner.parts[:-1]) or re.search(r"\{\{.*\}\}|<%", front):
            templates.append(str(inner))
        elif fold(path.stem) in ("readme", "license") and not front:
            bible.skip(str(inner), "it describes the folder")
        else:
            try:
                fields = load(f"\n{front}".encode(), inner)
            except InputError as error:
                bible.remark(f"Kept the front matter as plain text. {error}")
                fields = {}
            fields = {fold(key): value for key, value in fields.items()} if isinstance(fields, dict) else {}
            yield _Note(inner, fields, f"{body}\n\n{front}".strip() if not fields else body.strip())
    if templates:
        bible.skip(listed(templates, 4), "a template describes nothing")


def _files(root: Path) -> list[Path]:
    found: list[Path] = []
    folders = [root]
    while folders:
        for path in (each for each in folders.pop().iterdir() if not each.name.startswith(".")):
            if not path.is_dir() or not path.is_symlink():
                (folders if path.is_dir() else found).append(path)
        if len(found) + len(folders) > MOST_FILES:
            raise InputError(f"{root} holds more than the limit of {MOST_FILES:,} files. Import a folder inside it.")
    return sorted(path for path in found if path.is_file())


class _Vault:
    def __init__(self, bible: Bible, notes: list[_Note]) -> None:
        self._bible = bible
        self._notes = notes
        # A link often leaves a title out.
        untitled = Counter(fold(note.name).partition(" ")[2] for note in notes)
        self._named = {
            name: note for note in notes if " " in (name := fold(note.name).partition(" ")[2]) and untitled[name] == 1
        }
        self._named |= {fold(alias): note for note in notes for alias in note.listed("aliases", "alias")}
        self._named |= {fold(name): note for note in notes for name in (note.path.stem, note.name)}

    def collect(self) -> None:
        for note in self._notes:
            self._entity(note)
        for note in (each for each in self._notes if fold(each.name) not in RESERVED):
            if note.kind == "character":
                self._ties(note)
            for member in self._linked(note, "character", "leader", "members") if note.kind == "group" else ():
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
            personality = note.fields.get("personality")
            fields = {
                "traits": [each for each in (*note.listed("traits"), *_texts(personality)) if len(each) < 60],
                "goal": "; ".join(map(_unlinked, note.texts("goal", "goals"))),
                "at": "".join(self._linked(note, "location", "at", "location")[:1]),
                "status": "dead" if {"dead", "deceased"} & set(map(fold, note.texts("status"))) else "",
                "player": "true" in map(fold, note.texts("player")),
            }
        facts = [f"{key}: {', '.join(texts)}" for key in note.fields if (texts := note.texts(key))]
        self._bible.entity(
            str(note.path),
            note.kind,
            note.name,
            aliases=[*note.listed("aliases", "alias"), note.path.stem],
            description=_description(note),
            notes=_unlinked("\n\n".join([note.body, "\n".join(facts)])),
            links=[name for name in dict.fromkeys(links) if name and name != note.name],
            **fields,
        )

    def _ties(self, note: _Note) -> None:
        """`father: "[[X]]"` says that X is their father, and `father_of` the reverse."""
        listed = note.fields.get("relationships") or note.fields.get("relations")
        given = [
            (key, value, False) for key, value in (note.fields | (listed if isinstance(listed, dict) else {})).items()
        ]
        for each in (each for each in listed if isinstance(each, dict)) if isinstance(listed, list) else ():
            words = [fold(word) for key in ("type", "status", "relation") for word in _texts(each.get(key))]
            secret = "secret" in words or "true" in map(fold, _texts(each.get("secret")))
            given += [(word, each.get("target"), secret) for word in words]
        for key, value, secret in given:
            word = re.sub("[ _-]of$", "", key := fold(key))
            word = next((each for each in (word, _PLURALS.get(word, ""), word[:-1]) if inverse(each)), "")
            for text in _texts(value):
                if key in _LISTS["group"] and (group := self._target(text, "group")):
                    self._bible.join(str(note.path), note.name, group)
                elif word and (other := self._target(text, "character")) not in ("", note.name):
                    who, of = (note.name, other) if key.endswith("of") else (other, note.name)
                    self._bible.add(str(note.path), "relations", {"who": who, "is": word, "of": of, "secret": secret})

    def _event(self, note: _Note) -> None:
        """Those who took part know of it. Whether anyone else does is for the note to say."""
        if summary := _description(note):
            people = self._linked(note, "character", "participants")
            entry = {
                "id": note.path.stem,
                "statement": f"{note.name}: {summary}",
                "kind": "event",
                "involves": [note.name, *people, *self._linked(note, "location", "location", "locations")],
                "knows": people,
                "public": "true" in map(fold, note.texts("public")),
            }
            self._bible.add(str(note.path), "situations", entry)

    def _linked(self, note: _Note, kind: EntityKind, *keys: str) -> list[str]:
        return [name for text in note.texts(*keys) if (name := self._target(text, kind))]

    def _target(self, text: str, kind: EntityKind) -> str:
        """The name that a link leads to. Empty if that is a note of another kind than is needed."""
        link = _LINK.search(text)
        name = (link[2] if link else text).rpartition("/")[2].strip(" \\").removesuffix(".md")
        note = self._named.get(fold(name))
        if fold(name := note.name if note else name) in (*RESERVED, "none", "unknown") or not 0 < len(name) <= 100:
            return ""
        return self._bible.mention(name, kind) if not note else name if kind in (note.kind, "concept") else ""


def _texts(value: object) -> Iterator[str]:
    """Every text in a value. YAML reads an unquoted [[link]] as a list in a list."""
    match value:
        case [[str(link)]]:
            yield f"[[{link}]]"
        case str() if value.strip():
            yield value
        case list() | dict():
            for each in value.values() if isinstance(value, dict) else value:
                yield from _texts(each)


def _unlinked(text: str) -> str:
    return _LINK.sub(lambda link: link[3] or link[2].rpartition("/")[2], text)


def _description(note: _Note) -> str:
    """From the first plain paragraph. Comments, callouts and whatever follows a heading about secrets stay private."""
    text = re.sub(r"%%.*?%%|<!--.*?-->|```.*?```", "", _PRIVATE.split(note.body)[0], flags=re.S)
    text = re.sub(r"^\s*(?:[#>|!]|[-*+] |---|\w[\w ]*::).*", "\n", text, flags=re.M)
    paragraphs = [*note.texts("description", "summary"), *re.split(r"\n\s*\n", text.strip())]
    return opening_of(" ".join(_unlinked(paragraphs[0]).replace("**", "").split()))
