"""The notes of a folder, such as an Obsidian vault, without those that describe nothing of a world."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from untold.engine.files.documents import MOST_BYTES, front_matter, load, read_text
from untold.engine.files.folders import files_in
from untold.engine.files.tools import is_novelcrafter
from untold.engine.importing.bible import Bible, kind_of, names_kind
from untold.engine.importing.public import public_in_note
from untold.schema.errors import InputError
from untold.schema.names import fold, listed
from untold.schema.records import EntityKind

LINK = re.compile(r"(!?)\[\[([^\[\]|#^\n]*)[^\[\]|\n]*(?:\|([^\[\]\n]*))?\]\]")

FILLED = 400  # A note with this many characters is no template, though a placeholder is left in its front matter.

_PLACEHOLDER = re.compile(r"\{\{.*\}\}|<%")
_EMBED = re.compile(r"!\[\[[^\[\]\n]*\]\]|!\[[^\[\]\n]*\]\([^()\n]*\)")
_FOLDERS_OWN = ("readme", "index", "_index", "entry")  # Such a note is about whatever its folder is named for.
_PLUGINS = ("excalidraw_plugin", "kanban_plugin")


@dataclass(frozen=True)
class Note:
    path: Path  # Inside the vault.
    fields: dict[str, Any]  # Its keys are folded, with _ between their words.
    body: str
    description: str  # What its author gave or marked as public.

    def texts(self, *keys: str) -> list[str]:
        return [text for key in keys for text in texts_in(self.fields.get(key))]

    def listed(self, *keys: str) -> list[str]:
        """A list, which may also be typed as one line with commas."""
        items: list[str] = []
        for key in keys:
            value = self.fields.get(key)
            items += value.split(",") if isinstance(value, str) else self.texts(key)
        return [unlinked(item).strip() for item in items if item.strip()]

    @property
    def stem(self) -> str:
        return self.path.parent.name if _is_folders_own(self.path) and self.path.parent.name else self.path.stem

    @cached_property
    def name(self) -> str:
        """A file's name such as osk-priest gives way to the heading that the note opens with."""
        heading = re.match(r"# +(.{1,100})(?:\n|$)", self.body)
        is_slug = re.fullmatch(r"[a-z0-9_-]+", self.stem)
        untitled = heading[1].strip("*_ ") if heading and is_slug else self.stem
        return unlinked(next(iter(self.texts("name", "title")), untitled))

    @cached_property
    def tags(self) -> list[str]:
        given = [tag for text in self.listed("tags", "tag") for tag in text.split()]
        return [fold(tag).strip("#") for tag in given]

    @cached_property
    def kind(self) -> EntityKind:
        """A tag such as setting/the-valley says where a note belongs, and npc/merchant what it is."""
        tags = [tag if kind_of([tag]) == "character" else tag.rpartition("/")[2] for tag in self.tags]
        return kind_of([*self.texts("type", "kind"), *reversed(self.path.parts[:-1]), *tags, *self.listed("category")])


def notes_in(bible: Bible, root: Path) -> Iterator[Note]:
    """`root` may also be one note."""
    folder, paths = (root, files_in(root)) if root.is_dir() else (root.parent, [root])
    notes = [path for path in paths if path.suffix.lower() in (".md", ".markdown")]
    if not notes:
        raise InputError(f"{root} holds no Markdown notes. To import other files in it, name them.")
    if root.is_dir() and sum(path.stat().st_size for path in notes) > MOST_BYTES:
        raise InputError(f"The notes in {root} pass the limit of {MOST_BYTES // 2**20} MB. Import a folder at a time.")
    skipped = {"only notes are read": [path.name for path in sorted(set(paths) - set(notes))]}
    if root.is_dir() and is_novelcrafter(root):
        bible.remark("This is a Novelcrafter export. Its codex is imported, and its novel.md is a manuscript to read.")
        skipped["only the codex is imported"] = [path.name for path in notes if path.name != "entry.md"]
        notes = [path for path in notes if path.name == "entry.md"]
    for path in notes:
        inner = path.relative_to(folder)
        try:
            front, body = front_matter(read_text(path, bible.remark))
        except InputError as error:
            if not root.is_dir():
                raise
            bible.skip_unread(str(inner), error.message)
            continue
        is_unfilled = _PLACEHOLDER.search(front) and (_PLACEHOLDER.search(body) or len(body) < FILLED)
        if is_unfilled or any("template" in fold(part) for part in inner.parts[:-1]):
            skipped.setdefault("a template describes nothing", []).append(str(inner))
            continue
        fields = _fields(bible, front, inner)
        note = Note(inner, fields, (body if fields else f"{body}\n\n{front}").strip(), _description(fields, body))
        if why := _why_empty(note):
            skipped.setdefault(why, []).append(str(inner))
        else:
            yield note
    for why, names in skipped.items():
        if names:
            bible.skip(listed(names, 4), why)


def _is_folders_own(path: Path) -> bool:
    return fold(path.stem) in _FOLDERS_OWN


def _why_empty(note: Note) -> str | None:
    if any(key in note.fields for key in _PLUGINS):
        return "a drawing or a board is no note"
    is_about_vault = fold(note.stem) in (*_FOLDERS_OWN, "license", "licence") and not note.texts("name")
    is_readme = fold(note.path.stem) == "readme" and not note.texts("name", "type")
    if is_about_vault or is_readme or (names_kind(note.stem) and not note.texts("name")):
        return "an index describes its folder"
    return None


def _fields(bible: Bible, front: str, path: Path) -> dict[str, Any]:
    try:
        fields = load(f"\n{front}", path)  # The blank line stands for "---", so errors give the right line.
    except InputError as error:
        bible.remark(f"Kept the front matter as plain text. {error}")
        return {}
    if not isinstance(fields, dict):
        return {}
    return {re.sub("[ -]", "_", fold(key)): value for key, value in fields.items()}


def _description(fields: dict[str, Any], body: str) -> str:
    given = [*texts_in(fields.get("description")), *texts_in(fields.get("appearance"))]
    text = " ".join([*given, public_in_note(body)])
    return " ".join(unlinked(_EMBED.sub("", text)).replace("**", "").split())


def texts_in(value: object) -> Iterator[str]:
    """Every text in a value. YAML reads an unquoted [[link]] as a list in a list."""
    match value:
        case [[str(link)]]:
            yield f"[[{link}]]"
        case str() if value.strip():
            yield value
        case list() | dict():
            for item in value.values() if isinstance(value, dict) else value:
                yield from texts_in(item)


def written_out(value: object) -> str:
    """A value on one line, with any keys in it."""
    if isinstance(value, dict):
        return "; ".join(f"{key}: {text}" for key, item in value.items() if (text := written_out(item)))
    if isinstance(value, list) and any(isinstance(item, dict) for item in value):
        return " | ".join(map(written_out, value))
    return ", ".join(texts_in(value))


def unlinked(text: str) -> str:
    return LINK.sub(lambda link: link[3] or link[2].rpartition("/")[2], text)
