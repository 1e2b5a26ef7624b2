"""An EPUB as blocks, in the order of its spine. A block's line is its number among the paragraphs."""

import posixpath
import re
import zipfile
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from untold.engine.files.documents import Remark, as_text
from untold.engine.files.zips import check_markup, opened_zip
from untold.engine.manuscript.cutting.plaintext import block_of
from untold.schema.errors import InputError
from untold.schema.manuscripts import Block, Matter

_INLINE = "a abbr b bdi bdo big cite code del em font i img ins mark q ruby s small span strong sub sup time u wbr"
_SAYS_NOTHING = ("head", "script", "style", "rp")
# What publishers mark a part as, in `epub:type`, `role`, a class, or the guide of an EPUB 2.
_KINDS: dict[Matter, str] = {
    "licence": "pg-boilerplate uncopyright",
    "contents": "toc landmarks page-list loi",
    "footnote": "footnote footnotes endnote endnotes rearnote rearnotes noteref pagebreak",
    "front matter": "frontmatter cover titlepage title-page halftitlepage imprint copyright-page dedication preface "
    "foreword",
    "back matter": "backmatter colophon acknowledgments acknowledgements afterword glossary index",
}
_MATTER = {kind: matter for matter, kinds in _KINDS.items() for kind in kinds.split()}
_STORY = {"prologue", "epilogue", "chapter"}


def blocks_of_epub(path: Path, remark: Remark) -> tuple[str | None, list[Block]]:
    """With the title that it gives itself."""
    with opened_zip(path, "an EPUB") as archive:
        check_markup(archive, path)
        if "META-INF/rights.xml" in archive.namelist():
            raise InputError(f"{path} is locked against copying (DRM). Read the file that it was made from.")
        package_path = _xml(archive, "META-INF/container.xml").find(".//{*}rootfile").get("full-path")
        package, pages = _xml(archive, package_path), _Pages()

        def member(element: Any) -> str:
            return posixpath.normpath(posixpath.join(posixpath.dirname(package_path), unquote(element.get("href"))))

        items = {item.get("id"): item for item in package.iter("{*}item")}
        guide = {member(entry): _MATTER.get(entry.get("type")) for entry in package.iter("{*}reference")}
        for entry in package.iter("{*}itemref"):
            name = member(item := items[entry.get("idref")])
            matter = guide.get(name) or ("back matter" if entry.get("linear") == "no" else None)
            if "nav" in item.get("properties", "").split():
                matter = "contents"
            if "html" in item.get("media-type", "html"):
                pages.add(as_text(archive.read(name), f"{name} in {path.name}", remark), matter)
        return package.findtext(".//{*}title"), pages.blocks


def _xml(archive: zipfile.ZipFile, name: str) -> Any:
    from lxml import etree

    return etree.fromstring(archive.read(name), etree.XMLParser(resolve_entities=False))


class _Pages:
    def __init__(self) -> None:
        self.blocks: list[Block] = []
        self._paragraphs = 0
        self._pieces: list[str] = []

    def add(self, page: str, matter: Matter | None) -> None:
        import lxml.html

        # An HTML parser takes no declaration, and would never see such an element closed.
        page = re.sub(r"<\?xml[^>]*>|<(?:title|script|style)\b[^<>]*/>", "", page)
        if page.strip():
            self._walk(lxml.html.document_fromstring(page, lxml.html.HTMLParser(huge_tree=True)), matter)
        self.blocks.append(Block(self._paragraphs))

    def _walk(self, element: Any, outer: Matter | None) -> None:
        tag, matter = element.tag, _matter_of(element, outer)
        if not isinstance(tag, str) or tag in _SAYS_NOTHING:
            return
        if tag == "br":
            self._pieces.append(" ")
        elif tag == "img" and next(element.iterancestors("h1", "h2", "h3"), None) is not None:
            self._pieces.append(element.get("alt", ""))
        elif tag == "rt" or (tag in _INLINE.split() and matter != outer):
            self.blocks.append(Block(self._paragraphs + 1, element.text_content(), matter="footnote"))
        elif tag in _INLINE.split():
            self._inside(element, matter)
        else:
            self._end(outer)
            self._block(element, matter)

    def _block(self, element: Any, matter: Matter | None) -> None:
        heading = next(element.iter("h1", "h2", "h3", "h4", "h5", "h6"), None) if element.tag[0] == "h" else None
        if element.tag == "hr":
            self.blocks.append(Block(self._paragraphs))
        elif element.tag == "hgroup" and heading is not None:
            self._pieces.append(": ".join(child.text_content().strip() for child in element.iterchildren("*")))
        else:
            self._inside(element, matter)
        is_heading = heading is not None and element.tag in (heading.tag, "hgroup")
        self._end(matter, int(heading.tag[1]) if is_heading and heading is not None else 0)

    def _inside(self, element: Any, matter: Matter | None) -> None:
        self._pieces.append(element.text or "")
        for child in element:
            self._walk(child, matter)
            self._pieces.append(child.tail or "")

    def _end(self, matter: Matter | None, level: int = 0) -> None:
        text, self._pieces = " ".join("".join(self._pieces).split()), []
        if text:
            self._paragraphs += 1
            line = self._paragraphs
            self.blocks.append(Block(line, text, matter=matter) if matter else block_of(line, text, level))


def _matter_of(element: Any, outer: Matter | None) -> Matter | None:
    if not isinstance(element.tag, str):
        return outer
    kinds = f"{element.get('epub:type', '')} {element.get('role', '').removeprefix('doc-')}".split()
    kinds += [name for name in element.get("class", "").split() if name in ("pg-boilerplate", "toc", "footnote")]
    if _STORY.intersection(kinds):
        return None
    own = next((_MATTER[kind] for kind in kinds if kind in _MATTER), None)
    return own or ("contents" if element.tag == "nav" else outer)
