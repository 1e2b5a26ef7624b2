"""Knows other tools' files that Untold doesn't read, and how to get what is in them."""

from pathlib import Path

from untold.schema.errors import InputError

_TEXT = "Export the text as .docx or .md, and read that."
_BOTH = f"{_TEXT} Export the characters as a table or as Markdown notes, and import those."
_NOTES = "Export its pages as Markdown notes, or its characters as a .csv table, and import those."

_BY_SUFFIX = {
    ".yw5 .yw6 .yw7": ("a yWriter project", _BOTH),
    ".scriv .scrivx": ("a Scrivener project", _BOTH),
    ".nwx .nwd": ("part of a novelWriter project", _BOTH),
    ".msk": ("a Manuskript project", _BOTH),
    ".bibisco2": ("a bibisco project", _BOTH),
    ".pltr": ("a Plottr project", _BOTH),
    ".fdx": ("a Final Draft script", "Convert it to .fountain, and read that."),
    ".story .scenario": ("a NovelAI story", "Export it as plain text to read, and its .lorebook to import."),
    ".charx": ("a packed character card", "Export the card as .png or .json, and import that."),
    ".doc .odt .rtf .pages .wpd": ("a word processor's own file", "Save it as .docx, and read that."),
    ".pdf": ("a PDF, whose pages hide where its paragraphs end", "Read the .docx, .epub or .txt it was made from."),
    ".mobi .azw .azw3": ("a Kindle book", "Convert it to .epub, and read that."),
    ".xls .ods .numbers": ("a spreadsheet's own file", "Save it as .xlsx or .csv, and import that."),
}
# Keys that together mark one tool's JSON.
_BY_KEYS = [
    ({"_stats"}, "a Foundry VTT export"),
    ({"type", "system", "items"}, "a Foundry VTT export"),
    ({"pages", "ownership"}, "a Foundry VTT export"),
    ({"entityClass"}, "a World Anvil export"),
    ({"entity_id", "entry"}, "a Kanka export"),
    ({"schema_version", "attribs"}, "a Roll20 export"),
]


def refuse_by_suffix(path: Path) -> None:
    for suffixes, (what, advice) in _BY_SUFFIX.items():
        if path.suffix.lower() in suffixes.split():
            raise InputError(f"{path} is {what}, which Untold doesn't open. {advice}")


def refuse_by_keys(document: object, path: Path) -> None:
    first = document[0] if isinstance(document, list) and document else document
    for keys, what in _BY_KEYS:
        if isinstance(first, dict) and keys <= first.keys():
            raise InputError(f"{path} is {what}, which Untold doesn't open. {_NOTES}")


def is_novelcrafter(folder: Path) -> bool:
    """Its export has the book in novel.md, and a folder for each entry of the codex."""
    return (folder / "novel.md").is_file() and any(folder.glob("*/*/entry.md"))
