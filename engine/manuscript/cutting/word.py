"""A Word document as blocks. A block's line is its number among the paragraphs that have text."""

import re
import zipfile
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from untold.engine.files.word import paragraphs_of, text_of
from untold.engine.files.zips import check_markup, opened_zip
from untold.engine.manuscript.cutting.plaintext import block_of
from untold.schema.errors import InputError
from untold.schema.manuscripts import Block, Matter

_NOTES: dict[str, Matter] = {"footnotes": "footnote", "endnotes": "footnote", "comments": "comment"}


def blocks_of_word(path: Path) -> list[Block]:
    with opened_zip(path, "a Word document") as archive:
        check_markup(archive, path)
        if "_rels/.rels" in archive.namelist() and b"purl.oclc.org/ooxml" in archive.read("_rels/.rels"):
            raise InputError(f"{path} is in Strict Open XML. Save it again as an ordinary Word document.")
        blocks = list(_body(path))
        return [*blocks, *_notes(archive, len(blocks))]


def _body(path: Path) -> Iterator[Block]:
    import docx
    from docx.enum.style import WD_STYLE_TYPE

    document: Any = docx.Document(str(path))

    @cache
    def style_names(id: str | None) -> list[str]:
        """Its own and those that it is based on."""
        style, names = document.styles.get_by_id(id, WD_STYLE_TYPE.PARAGRAPH), list[str]()
        while style is not None and len(names) < 10:
            names.append((style.name or "").lower())
            style = style.base_style
        return names

    for number, element in enumerate(paragraphs_of(document), 1):
        text, styles = " ".join(text_of(element).split()), style_names(element.style)
        if styles and styles[0].startswith(("toc ", "contents ")):
            yield Block(number, text, matter="contents")
        else:
            yield block_of(number, text, next(filter(None, map(_level, styles)), 0))


def _level(style: str) -> int:
    """The title is level 1, so Word's headings start at 2."""
    heading = re.fullmatch(r"heading ([1-8])", style)
    return 1 + int(heading[1]) if heading else int(style == "title")


def _notes(archive: zipfile.ZipFile, line: int) -> Iterator[Block]:
    from docx.oxml.parser import parse_xml

    for part, matter in _NOTES.items():
        if f"word/{part}.xml" in archive.namelist():
            for note in parse_xml(archive.read(f"word/{part}.xml")):
                paragraphs = ("".join(run.text or "" for run in p.iter("{*}t")) for p in note.iter("{*}p"))
                yield Block(line, " ".join(paragraphs).strip(), matter=matter)
