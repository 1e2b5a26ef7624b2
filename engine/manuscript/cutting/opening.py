"""Opens a manuscript: one file of any kind that is read, a folder of them, or typed text."""

import hashlib
import re
from dataclasses import replace
from pathlib import Path

from untold.engine.files.documents import Remark, read_text
from untold.engine.files.folders import files_in
from untold.engine.files.tools import is_novelcrafter, refuse_by_suffix
from untold.engine.files.worldfiles import source_of
from untold.engine.manuscript.cutting.chats import blocks_of_chat
from untold.engine.manuscript.cutting.epub import blocks_of_epub
from untold.engine.manuscript.cutting.matter import names_matter, sorted_out
from untold.engine.manuscript.cutting.numbering import CLOSINGS, OPENINGS, numbering
from untold.engine.manuscript.cutting.parting import parted
from untold.engine.manuscript.cutting.plaintext import blocks_of_text
from untold.engine.manuscript.cutting.script import blocks_of_script
from untold.engine.manuscript.cutting.word import blocks_of_word
from untold.schema.errors import InputError
from untold.schema.manuscripts import Block, Manuscript
from untold.schema.names import fold, listed
from untold.schema.records import Form

MOST_BYTES = 16 * 2**20  # Of text: four times War and Peace.
MOST_MARKS = 10_000  # In a row, with no word among them.
DEEPEST = 50  # In a folder, a file's own headings start below this level.

_TEXTS = (".md", ".markdown", ".txt", ".text")
_BOOKS = (*_TEXTS, ".docx", ".epub", ".fountain", ".jsonl")
_ALL_MARKS = re.compile(rf"(?<!\W)\W{{{MOST_MARKS}}}")
_NO_CHAPTERS = ("readme", "license", "licence", "notes", "outline", "synopsis", "todo")


def open_manuscript(path: Path) -> Manuscript:
    remarks: list[str] = []
    title: str | None
    if path.is_dir():
        paths = _chapter_files(path, remarks.append)
        title, blocks = path.resolve().name, _folder(path, paths, remarks.append)
    else:
        paths = [path]
        title, blocks = _file(path, remarks.append)
    form: Form = "screenplay" if all(file.suffix.lower() == ".fountain" for file in paths) else "prose"
    return replace(parted(blocks, title, path.stem, source_of(path), form), remarks=tuple(remarks), path=path)


def typed_manuscript(text: str) -> Manuscript:
    _within_limit(len(text), "The text")
    text = "\n".join(text.removeprefix("\ufeff").splitlines())
    blocks = sorted_out(_checked(blocks_of_text(text), "The text"))
    source = hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]
    return parted(blocks, None, "Notes", source, "prose")


def _file(path: Path, remark: Remark) -> tuple[str | None, list[Block]]:
    """The title that it states apart from its text, if any, and its blocks."""
    refuse_by_suffix(path)
    suffix = path.suffix.lower()
    if suffix not in (*_BOOKS, ""):
        raise InputError(f'Can\'t read "{suffix}" files. Save {path.name} as .md, .txt, .docx, .epub or .fountain.')
    if suffix == ".docx":
        return None, sorted_out(_checked(blocks_of_word(path), path.name))
    if suffix == ".epub":
        title, blocks = blocks_of_epub(path, remark)
        return title, sorted_out(_checked(blocks, path.name))
    text = read_text(path, remark, MOST_BYTES)
    if suffix == ".fountain":
        title, blocks = blocks_of_script(text)
        return title, _checked(blocks, path.name)
    if suffix == ".jsonl":
        return None, _checked(list(blocks_of_chat(text, path)), path.name)
    return None, sorted_out(_checked(blocks_of_text(text), path.name))


def _checked(blocks: list[Block], name: str) -> list[Block]:
    _within_limit(sum(len(block.text) for block in blocks), name)
    for block in blocks:
        if len(block.text) >= MOST_MARKS and _ALL_MARKS.search(block.text):
            raise InputError(
                f"{name}, line {block.line}: this has more than the limit of {MOST_MARKS:,} marks in a row."
            )
    return blocks


def _within_limit(size: int, name: str) -> None:
    if size > MOST_BYTES:
        raise InputError(f"{name} has more than the limit of {MOST_BYTES // 2**20} MB of text. Split it into books.")


def _chapter_files(folder: Path, remark: Remark) -> list[Path]:
    refuse_by_suffix(folder)
    if is_novelcrafter(folder):
        raise InputError(f"{folder} is a Novelcrafter export. Import the folder, and read the novel.md in it.")
    paths = [path for path in files_in(folder) if path.suffix.lower() in _BOOKS and not path.name.startswith("~$")]
    paths = [path for path in paths if fold(path.stem) not in _NO_CHAPTERS and not names_matter(path.stem)]
    if not paths:
        raise InputError(f"{folder} holds no chapters. They may be {listed(_BOOKS)}.")
    paths.sort(key=lambda path: [_order(part) for part in path.relative_to(folder).with_suffix("").parts])
    if len(paths) > 1 and (loose := [path.name for path in paths if not (numbering(path.stem) or _digits(path.stem))]):
        remark(f"No number says where {listed(loose, 4)} should go, so the order of the alphabet was taken.")
    return paths


def _digits(name: str) -> list[int]:
    return [int(digits) for digits in re.findall(r"\d+", name)]


def _order(name: str) -> tuple[int, list[int], str]:
    """Chapter 2 comes before Chapter 10 and Chapter Eleven, a prologue before them, and an epilogue after."""
    shape = numbering(name.replace("_", " "))
    if re.match(f"{OPENINGS}|{CLOSINGS}", fold(name)):
        return (0 if re.match(OPENINGS, fold(name)) else 3), _digits(name), fold(name)
    numbers = _digits(name) or ([shape.number] if shape and shape.number is not None else [])
    return (1 if numbers else 2), numbers, fold(name)


def _folder(folder: Path, paths: list[Path], remark: Remark) -> list[Block]:
    """Each file is a chapter, under its own first heading or else its name, and inside its folders."""
    others = sorted(set(files_in(folder)) - set(paths))
    blocks = [Block(0, str(path.relative_to(folder)), matter="other file") for path in others]
    size, inside = 0, folder
    for path in paths:
        own = _file(path, remark)[1]
        _within_limit(size := size + sum(len(block.text) for block in own), folder.name)
        for level, parent in enumerate(reversed(path.relative_to(folder).parents[:-1]), 1):
            if not inside.is_relative_to(folder / parent):
                blocks.append(Block(0, parent.name, level))
        inside, level = path.parent, min(len(path.relative_to(folder).parts), DEEPEST)
        first = next((block for block in own if block.text and not block.matter), Block(0))
        if not first.level:
            blocks.append(Block(0, path.stem, level))
        for block in own:
            inner = level if block.level <= first.level else DEEPEST + block.level
            blocks.append(replace(block, level=inner if block.level else 0, file=str(path)))
    return blocks
