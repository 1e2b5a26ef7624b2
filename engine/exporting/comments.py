"""A manuscript as a Word document, with a comment on each sentence that a check has flagged."""

import io
from collections.abc import Iterator
from copy import deepcopy
from typing import Any

from untold.engine.exporting.books import Book, Section, scene_section
from untold.engine.exporting.typesetting import docx as typeset
from untold.engine.files.word import paragraphs_of, runs_of, text_of
from untold.engine.world.text.safety import plain
from untold.engine.world.text.words import located_words, words
from untold.schema.continuity import Finding
from untold.schema.manuscripts import Manuscript
from untold.schema.results import Checked


def commented(manuscript: Manuscript, checked: Checked) -> bytes:
    """The writer's own document if that is what was checked, and otherwise a plain one."""
    from docx import Document

    path = manuscript.path
    is_own = path is not None and path.suffix.lower() == ".docx" and path.is_file()
    document: Any = Document(str(path) if is_own else io.BytesIO(typeset(_as_book(manuscript))))
    paragraphs = list(paragraphs_of(document))
    if checked.unjudged:
        warning = f"This is no clean bill. Not judged: {'; '.join(checked.unjudged)}."
        _comment(document, runs_of(paragraphs[0]), warning)
    for finding in (*checked.findings, *checked.remarks):
        near = paragraphs[finding.line - 1 : finding.line] if is_own else _in_chapter(paragraphs, finding.chapter)
        found = (runs for paragraph in (*near, *paragraphs) if (runs := _runs_with(paragraph, finding.quote)))
        _comment(document, next(found, runs_of((near or paragraphs)[0])), "\n".join(_wording(finding)))
    document.save(buffer := io.BytesIO())
    return buffer.getvalue()


def _as_book(manuscript: Manuscript) -> Book:
    sections: list[Section] = []
    chapter = None
    for part in manuscript.parts:
        opens = part.chapter != chapter
        parting = "" if opens or part.continues or part.form != "prose" else "* * *\n"
        sections.append(scene_section(plain(part.chapter) if opens else "", parting + part.text, 2, part.form))
        chapter = part.chapter
    return Book(plain(manuscript.title), "und", tuple(sections))


def _in_chapter(paragraphs: list[Any], chapter: str) -> list[Any]:
    """Those from its heading on."""
    start = next((index for index, paragraph in enumerate(paragraphs) if text_of(paragraph) == chapter), 0)
    return paragraphs[start:]


def _runs_with(paragraph: Any, quote: str) -> list[Any]:
    """The runs that hold a sentence and nothing else, once those at its ends have been split."""
    text, wanted = text_of(paragraph), words(quote)
    found = located_words(text)
    said = [word.text for word in found]
    at = next((at for at in range(len(said)) if wanted and said[at : at + len(wanted)] == wanted), None)
    if at is None:
        return []
    start, end = found[at].start, found[at + len(wanted) - 1].end
    for offset in (start, end):
        _split(paragraph, offset)
    return [run for run, offset in _offsets(paragraph) if start <= offset + len(run.text) - 1 and offset < end]


def _offsets(paragraph: Any) -> Iterator[tuple[Any, int]]:
    offset = 0
    for run in runs_of(paragraph):
        yield run, offset
        offset += len(run.text)


def _split(paragraph: Any, at: int) -> None:
    """Both halves keep the run's formatting. One that holds more than text, such as a picture, is left whole."""
    for run, offset in _offsets(paragraph):
        text, only_text = run.text, not run.xpath("./*[not(self::w:rPr or self::w:t or self::w:lastRenderedPageBreak)]")
        if offset < at < offset + len(text) and only_text:
            run.addnext(rest := deepcopy(run))
            run.text, rest.text = text[: at - offset], text[at - offset :]
            return


def _comment(document: Any, runs: list[Any], text: str) -> None:
    from docx.text.run import Run

    document.add_comment([Run(run, document) for run in runs], plain(text), "Untold", "U")


def _wording(finding: Finding) -> Iterator[str]:
    yield finding.message
    if finding.evidence:
        yield f"Against it: {finding.evidence}"
    if finding.mend:
        yield f"Perhaps: {finding.mend}"
    yield f"[{finding.tag}]"
