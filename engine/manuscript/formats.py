"""Turns each kind of file into headings, breaks and paragraphs."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from untold.engine.files.documents import front_matter, read_text, read_zip
from untold.engine.world.text import fountain
from untold.schema.errors import InputError
from untold.schema.manuscripts import Block

_NUMBER = (
    r"(?:\d+|[IVXLC]+|(?:one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen"
    r"|(?:twen|thir|for|fif|six|seven|eigh|nine)ty(?:[- ]\w+)?|the \w+))"
)
_LEVELS, _CHAPTER = {"book": 1, "part": 1, "act": 1, "scene": 3}, 2
_TYPED_HEADING = re.compile(
    rf"[*_ ]*(?:(?i:(book|part|act|chapter|chapitre|cap[ií]tulo|kapitel|глава|session|episode|scene) {_NUMBER}"
    r"|prologue|epilogue|interlude)(?:\s*[.:—–-].{0,70}| [A-Z].{0,60}[^.!?,])?"
    r"|(?:\d+|[IVXLC]+)\.(?: [^a-z]{1,70})?|\d{1,3}|第.{1,6}章.{0,30})[*_ ]*"
)
_BREAK = re.compile(r"[\s*#~=•·⁂§_—–\\-]+")
_ENDED = re.compile(r"""[.!?…:—。！？]["”’'»」*_)]*$""")
_ITEM = re.compile(r"\s*(?:[-*•]|\d+\.) ")
_HTML_BLOCKS = ("p", "div", "li", "td", "pre", "blockquote", "hr", "h1", "h2", "h3", "h4", "h5", "h6")


def blocks_of(path: Path) -> list[Block]:
    suffix = path.suffix.lower()
    if suffix in (".docx", ".epub"):
        with read_zip(path, "a Word document" if suffix == ".docx" else "an EPUB") as data:
            paragraphs = _word(data) if suffix == ".docx" else _epub(data)
            return [
                _block(number, " ".join(text.split()), level)
                for number, (text, level) in enumerate(paragraphs, 1)
                if text.strip()
            ]
    if suffix not in (".md", ".markdown", ".txt", ".text", ".fountain", ""):
        raise InputError(f'Can\'t read "{suffix}" files. Save {path.name} as .md, .txt, .docx, .epub or .fountain.')
    text = read_text(path)
    return list(_fountain(text) if suffix == ".fountain" else markdown(text))


def markdown(text: str) -> Iterator[Block]:
    """Plain text is read the same way, since people type its headings and breaks in Markdown's."""
    from markdown_it import MarkdownIt

    body = front_matter(text.replace("\xa0", " "))[1]
    front_lines = text.count("\n") - body.count("\n")  # They are left blank, so that the rest keep their numbers.
    body = "\n" * front_lines + _blanked(r"<!--.*?-->|%%.*?%%", body)
    parser = MarkdownIt("zero").enable(["heading", "hr", "blockquote"]).disable("inline")
    tokens = parser.parse(re.sub(r"^(\S.*)\n={3,} *$", r"# \1\n", body, flags=re.M))
    for before, token in zip([None, *tokens], tokens, strict=False):
        if token.map and token.type == "hr":
            yield Block(token.map[0] + 1)
        elif token.map and before and before.type == "heading_open":
            yield _block(token.map[0] + 1, token.content, int(before.tag[1]))
        elif token.map and token.type == "inline":
            yield from _paragraphs(token.map[0] + 1, token.content.split("\n"))


def _paragraphs(first: int, lines: list[str]) -> Iterator[Block]:
    """Lines with no blank between are one wrapped paragraph if many stop in mid-sentence, and otherwise one each."""
    marks = [bool(_TYPED_HEADING.fullmatch(line.strip()) or _BREAK.fullmatch(line)) for line in lines]
    ended = [mark or bool(_ENDED.search(line.rstrip())) for mark, line in zip(marks, lines, strict=True)]
    wrapped = ended[:-1].count(False) * 2 >= len(lines) - 1
    start = 0
    for index, line in enumerate(lines[1:], 1):
        apart = not wrapped or line[:1].isspace() or marks[index] or (marks[index - 1] and start == index - 1)
        if (apart and ended[index - 1]) or _ITEM.match(line):
            yield _block(first + start, "\n".join(lines[start:index]))
            start = index
    yield _block(first + start, "\n".join(lines[start:]))


def _block(line: int, text: str, level: int = 0) -> Block:
    if not text or _BREAK.fullmatch(text):
        return Block(line)
    if not level and (typed := _TYPED_HEADING.fullmatch(text.strip())):
        rank = _LEVELS.get(typed[1].lower(), _CHAPTER) if typed[1] else _CHAPTER
        level = 6 + rank  # Below any heading that is marked as one.
    if not level:
        return Block(line, text)
    return Block(line, " ".join(text.strip("*_ ").split())[:200], level)


def _word(data: Any) -> Iterator[tuple[str, int]]:
    import docx
    from docx.text.paragraph import Paragraph

    document: Any = docx.Document(data)
    # By XPath, since the library's own text leaves out tracked insertions, and whatever is in a table.
    for element in document.element.body.xpath(".//w:p[not(ancestor::w:p)]"):
        runs = element.xpath(".//w:r[not(ancestor::w:del or ancestor::w:moveFrom)]")
        style = Paragraph(element, document).style if element.style else None
        yield "".join(run.text for run in runs), _word_level(style.name) if style and style.name else 0


def _word_level(style: str) -> int:
    """The title is level 1, so Word's headings start at 2."""
    if style.lower() == "title":
        return 1
    heading = re.fullmatch(r"heading (\d)", style.lower())
    return 1 + int(heading[1]) if heading else 0


def _epub(data: Any) -> Iterator[tuple[str, int]]:
    import lxml.html
    from fast_ebook import epub

    book = epub.read_epub(data)
    for item in (book.get_item_with_id(id) for id, linear in book.get_spine() if linear):
        page: Any = item and lxml.html.fromstring(item.get_content(), parser=lxml.html.HTMLParser(encoding="utf-8"))
        if page is None or page.xpath("//nav"):
            continue
        for element in page.xpath("//br"):
            element.tail = f" {element.tail}" if element.tail else " "
        for element in page.iter(*_HTML_BLOCKS):
            if next(element.iterdescendants(*_HTML_BLOCKS), None) is None:
                level = int(element.tag[1]) if element.tag[1:].isdigit() else 0
                yield "* * *" if element.tag == "hr" else element.text_content(), level
        yield "* * *", 0


def _fountain(text: str) -> Iterator[Block]:
    """Sections are its chapters, and a scene heading is a break. The rest stays the Fountain that it is."""
    for match in fountain.blocks(text):
        line, script = text.count("\n", 0, match.start()) + 1, match[0].strip()
        if titled := re.match(r"(?is)(?=title:|author:|credit:).*?title:\s*([^\n]+)", script):
            yield Block(line, titled[1].strip("*_ "), 1)
        elif section := re.match(r"(#+)\s*(.+)", script):
            yield Block(line, section[2], 1 + len(section[1]))
        elif not script.startswith("="):
            if fountain.is_heading(script.partition("\n")[0]):
                yield Block(line)
            yield Block(line, script)


def _blanked(pattern: str, text: str) -> str:
    """Without its comments, and with every line where it was."""
    return re.sub(pattern, lambda match: "\n" * match[0].count("\n"), text, flags=re.S)
