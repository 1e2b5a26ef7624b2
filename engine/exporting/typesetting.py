"""A book as Markdown, HTML, EPUB or DOCX."""

import io
import re
import textwrap
import uuid
from collections.abc import Iterable, Iterator
from html import escape
from typing import TYPE_CHECKING

from untold.engine.exporting.books import Book, Section
from untold.engine.exporting.epub import packed

if TYPE_CHECKING:
    from markdown_it.token import Token

# Asterisks and underscores are left alone: in prose they are emphasis.
_INLINE = re.compile(r"[\\<\[\]`]|&(?=#?\w+;)")
_BLOCK = re.compile(r"^(\d*)((?<=\d)[.)](?=\s)|(?<!\d)[#>+=~|-])", re.M)
_STYLE = """\
h1, h2, h3 { font-weight: normal; line-height: 1.2; margin: 2em 0 1em; }
h1 { font-size: 2.2em; text-align: center; }
p { margin: 0; }
p + p { text-indent: 1.4em; }
li { margin: 0.4em 0; }
pre { white-space: pre-wrap; font-family: "Courier Prime", Courier, monospace; }
"""
_SCREEN = """\
:root { color-scheme: light dark; }
body { font: 1.15rem/1.6 Georgia, serif; max-width: 36em; margin: 0 auto 4em; padding: 0 1em; }
"""


def markdown(book: Book) -> bytes:
    def escaped(text: str) -> str:
        inline = _INLINE.sub(lambda match: "&lt;" if match[0] == "<" else f"\\{match[0]}", text)
        return _BLOCK.sub(r"\1\\\2", inline)

    parts = [f"# {escaped(book.title)}"]
    for section in book.sections:
        if section.heading:
            parts.append(f"{'#' * section.level} {escaped(section.heading)}")
        parts += map(escaped, section.paragraphs)
        parts += ["\n".join(f"- {escaped(item)}" for item in section.items), textwrap.indent(section.script, "    ")]
    return ("\n\n".join(filter(None, parts)) + "\n").encode()


def html(book: Book) -> bytes:
    head = f'<meta name="viewport" content="width=device-width, initial-scale=1"/><style>{_STYLE}{_SCREEN}</style>'
    return _page(book, book.title, head, [_titled(book), *map(_section, book.sections)]).encode()


def epub(book: Book) -> bytes:
    chapters: list[list[Section]] = []
    for section in book.sections:
        if section.level == 2:
            chapters.append([])
        chapters[-1].append(section)
    bodies = [(book.title, [_titled(book)])]
    bodies += [(chapter[0].heading or book.title, [_section(section) for section in chapter]) for chapter in chapters]
    style = '<link rel="stylesheet" href="style.css"/>'
    pages = [(title, _page(book, title, style, body)) for title, body in bodies]
    return packed(uuid.uuid5(uuid.NAMESPACE_OID, repr(book)).urn, book.title, book.language, _STYLE, pages)


def docx(book: Book) -> bytes:
    from docx import Document

    document, buffer = Document(), io.BytesIO()
    document.core_properties.title = book.title[:255]
    document.core_properties.author = document.core_properties.comments = ""
    document.add_heading(book.title, 0)
    for section in book.sections:
        if section.heading:
            document.add_heading(section.heading, section.level - 1)
        for text in section.paragraphs:
            paragraph = document.add_paragraph()
            for words, italic, bold in emphasised(text):
                run = paragraph.add_run(words)
                run.italic, run.bold = italic, bold
        for item in section.items:
            document.add_paragraph(item, "List Bullet")
        for block in filter(None, section.script.split("\n\n")):
            document.add_paragraph().add_run(block).font.name = "Courier New"
    document.save(buffer)
    return buffer.getvalue()


def emphasised(paragraph: str) -> Iterator[tuple[str, bool, bool]]:
    """Each run of its words, with whether it is italic and whether it is bold."""
    depth = {"em": 0, "strong": 0}
    for token in _tokens(paragraph):
        if token.nesting:
            depth[token.tag] += token.nesting
        elif token.content:
            yield token.content, bool(depth["em"]), bool(depth["strong"])


def _tokens(paragraph: str) -> "list[Token]":
    """Emphasis is the only markup."""
    from markdown_it import MarkdownIt

    return MarkdownIt("zero").enable("emphasis").parseInline(paragraph)[0].children or []


def _titled(book: Book) -> str:
    return f'<h1 dir="auto">{escape(book.title)}</h1>'


def _section(section: Section) -> str:
    def lines() -> Iterator[str]:
        if section.heading:
            yield f'<h{section.level} dir="auto">{escape(section.heading)}</h{section.level}>'
        for text in section.paragraphs:
            yield f'<p dir="auto">{"".join(map(_markup, _tokens(text)))}</p>'
        if section.items:
            yield "".join(["<ul>", *(f'<li dir="auto">{escape(item)}</li>' for item in section.items), "</ul>"])
        if section.script:
            yield f"<pre>{escape(section.script)}</pre>"

    return "\n".join(lines())


def _markup(token: "Token") -> str:
    if not token.nesting:
        return escape(token.content)
    return f"<{token.tag}>" if token.nesting > 0 else f"</{token.tag}>"


def _page(book: Book, title: str, head: str, body: Iterable[str]) -> str:
    """It is both HTML and XHTML."""
    root = f'<html xmlns="http://www.w3.org/1999/xhtml" lang="{book.language}">'
    head = f'<head><meta charset="utf-8"/><title>{escape(title)}</title>{head}</head>'
    return "\n".join(["<!DOCTYPE html>", root, head, "<body>", *body, "</body></html>\n"])
