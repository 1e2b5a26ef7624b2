"""Marks what is in a book but no part of its story: a licence, the contents, and the matter before and after."""

import re
from dataclasses import replace

from untold.engine.manuscript.cutting.headings import with_headings
from untold.engine.manuscript.cutting.numbering import LONGEST, is_sentence, numbering, unmarked
from untold.engine.world.text.words import words
from untold.schema.manuscripts import Block, Matter

TITLE_PAGES = 1500  # Characters.
GUTENBERG = re.compile(r"\*{3} ?(START|END) OF (?:THE|THIS) PROJECT GUTENBERG|(End) of (?:the )?Project Gutenberg")

_CONTENTS = re.compile(
    r"(?:table of )?contents|table des matières|sommaire|índice|indice|contenido|sumário|inhalt(?:sverzeichnis)?"
    r"|inhoud|spis treści|оглавление|содержание|目录|目錄|目次|목차|차례"
)
_AROUND = re.compile(
    r"title page|copyright|imprint|colophon|dedication|epigraph|(?:\w+ s )?preface|foreword|afterword|glossary"
    r"|acknowledge?ments?|about the (?:author|publisher)|also by .*|praise for .*|endnotes|footnotes"
    r"|(?:author|transcriber|translator|editor) s notes?|(?:list of )?illustrations|dramatis person(?:ae|æ)|persons"
    r"|persons (?:represented|of the play)|cast of characters|préface|remerciements|personnages|prefacio"
    r"|agradecimientos|personajes|prefazione|ringraziamenti|vorwort|nachwort|danksagung|impressum|personen"
    r"|предисловие|послесловие|об авторе|действующие лица|前言|后记|後記|内容简介|作者简介|あとがき|まえがき"
)
_IMPRINT = re.compile(
    r"^\W*(?:by|BY|By|Produced by|Translated by|Illustrated by|Published by|First published) [A-Z\d]|^作者[:：]"
    r"|©|\bISBN\b|^\W*Copyright\b|All rights reserved|^This (?:book |novel )?is a work of fiction"
)
_COPYRIGHT = re.compile(r"^\W*(?:(?i:copyright)|©)[^\n]{0,40}\b\d{4}\b|^\W*All rights reserved|^\W*ISBN\b", re.M)
_PAGE = re.compile(r"(?:\s*\.{2,}\s*|\s{2,}|\t)\d+$")


def sorted_out(blocks: list[Block]) -> list[Block]:
    """The same blocks, with their headings found and their matter marked."""
    blocks = with_headings(_without_contents(_without_licence(blocks)))
    blocks = _without_imprint(blocks)
    chapters = _chapters(blocks)
    if not chapters:
        return blocks
    first, last = chapters[0], chapters[-1]
    front = _without_sections(_without_title_page(blocks[:first]), "front matter")
    back = _without_sections(blocks[last + 1 :], "back matter", blocks[last].level)
    return [*front, *blocks[first : last + 1], *back]


def names_matter(text: str) -> bool:
    return len(text) <= LONGEST and bool(_AROUND.fullmatch(_spelled(text)) or _CONTENTS.fullmatch(_spelled(text)))


def _spelled(text: str) -> str:
    """Its words, with no spaces where each is one sign, as in "P R E F A C E" or in Chinese."""
    every = words(text)
    return ("" if all(len(word) == 1 for word in every) else " ").join(every)


def _marked(blocks: list[Block], matter: Matter) -> list[Block]:
    return [replace(block, matter=block.matter or matter) for block in blocks]


def _without_licence(blocks: list[Block]) -> list[Block]:
    marks = {index: found for index, block in enumerate(blocks) if (found := GUTENBERG.match(block.text.strip()))}
    start = next((index + 1 for index, found in marks.items() if found[1] == "START"), 0)
    end = next((index for index, found in marks.items() if found[1] != "START" and index >= start), len(blocks))
    return [*_marked(blocks[:start], "licence"), *blocks[start:end], *_marked(blocks[end:], "licence")]


def _without_contents(blocks: list[Block]) -> list[Block]:
    for start, block in enumerate(blocks):
        if not block.matter and len(block.text) < 30 and _CONTENTS.fullmatch(_spelled(block.text)):
            end = start + 1 + _entries(blocks[start + 1 :])
            if end > start + 1 or block.level:
                return [*blocks[:start], *_marked(blocks[start:end], "contents"), *blocks[end:]]
    return blocks


def _entries(blocks: list[Block]) -> int:
    """How many of them list the contents. The list ends where its first entry comes again, or at anything else."""
    short = "\n".join(_spelled(block.text) for block in blocks if len(block.text) <= 2 * LONGEST)

    def may_be_entry(text: str) -> bool:
        """A title that reads as a sentence is one only if it is short, and the book has it again."""
        lines = _lines(text)
        if numbering(lines[0]) or (max(map(len, lines)) <= LONGEST and not is_sentence(lines[-1])):
            return True
        return len(words(text)) <= 8 and short.count(_spelled(text)) > 1

    first = None
    for count, (block, following) in enumerate(zip(blocks, [*blocks[1:], Block(0)], strict=False)):
        if block.matter or not block.text.strip():
            continue
        entry = _entry(_lines(block.text)[0])
        opens_matter = names_matter(block.text) and following.text.strip() and not may_be_entry(following.text)
        if block.level or entry == first or opens_matter:
            return count
        if not may_be_entry(block.text):
            return count - 1 if count and numbering(blocks[count - 1].text) else count  # That is this text's heading.
        first = first or entry
    return 0  # A book isn't all contents.


def _lines(text: str) -> list[str]:
    """Without their page numbers."""
    return [_PAGE.sub("", line.strip()[: 2 * LONGEST]) for line in text.strip().splitlines()]


def _entry(line: str) -> tuple[str, int | None]:
    """What an entry has in common with its heading, as "I. The House" has with "Chapter 1"."""
    shape = numbering(line)
    if not shape or shape.number is None:
        return _spelled(line), None
    return "chapter" if shape.family in ("chapter", "titled", "bare") else shape.word, shape.number


def _without_imprint(blocks: list[Block]) -> list[Block]:
    """All as far as a notice of copyright near the start, even under headings of its own, such as the author's name."""
    end = size = 0
    for count, block in enumerate(blocks):
        size += 0 if block.matter else len(block.text)
        if size > TITLE_PAGES or (block.level and numbering(block.text)):
            break
        if not block.matter and _COPYRIGHT.search(block.text):
            end = count + 1
    start = 1 if end and blocks[0].level == 1 else 0  # That may be the title.
    return [*blocks[:start], *_marked(blocks[start:end], "front matter"), *blocks[max(start, end) :]]


def _chapters(blocks: list[Block]) -> list[int]:
    """Where the story's own headings are. Unless some are numbered, that is all but a title and the named matter."""
    headings = [index for index, block in enumerate(blocks) if block.level and not block.matter]
    own = [index for index in headings if not names_matter(blocks[index].text)]
    if len(own) > 1 and not numbering(blocks[own[0]].text):
        is_title = all(blocks[index].level > blocks[own[0]].level for index in own[1:])
        return own[1:] if is_title else own
    return own


def _without_title_page(blocks: list[Block]) -> list[Block]:
    """Short lines that are no sentences, and the publisher's notices, as far as the first prose."""
    for count, block in enumerate(blocks):
        is_prose = is_sentence(block.text) or len(unmarked(block.text)) > LONGEST
        if is_prose and not (block.matter or block.level or (len(block.text) < 600 and _IMPRINT.search(block.text))):
            if not any(_IMPRINT.search(before.text) or names_matter(before.text) for before in blocks[:count]):
                return blocks  # The lines above it may be the story's own.
            return [*_without_title_page(blocks[:count]), *blocks[count:]]
    return [block if block.level else _marked([block], "front matter")[0] for block in blocks]


def _without_sections(blocks: list[Block], matter: Matter, deepest: int | None = None) -> list[Block]:
    """From a line such as "Preface" on. After the story, a heading inside its last chapter is that chapter's own."""
    for count, block in enumerate(blocks):
        inside = deepest is not None and block.level > deepest
        is_name = len(block.text) <= LONGEST and _AROUND.fullmatch(_spelled(block.text)) and not is_sentence(block.text)
        if is_name and not inside and block.matter in (None, matter):
            return [*blocks[:count], *_marked(blocks[count:], matter)]
    return blocks
