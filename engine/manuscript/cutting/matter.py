"""Marks what is in a book but no part of its story: a licence, the contents, and the matter before and after."""

import re
from dataclasses import replace

from untold.engine.manuscript.cutting.contents import CONTENTS, with_contents_marked, with_listed_titles
from untold.engine.manuscript.cutting.headings import with_headings
from untold.engine.manuscript.cutting.numbering import LONGEST, is_sentence, numbering, spelled, unmarked
from untold.schema.manuscripts import Block, Matter

TITLE_PAGES = 1500  # Characters.
GUTENBERG = re.compile(r"\*{3} ?(START|END) OF (?:THE|THIS) PROJECT GUTENBERG|(End) of (?:the )?Project Gutenberg")

_AROUND = re.compile(
    r"title page|copyright|imprint|colophon|dedication|epigraph|(?:\w+ s )?preface|foreword|afterword|glossary"
    r"|acknowledge?ments?|about the (?:author|publisher)|also by .*|praise for .*|endnotes|footnotes"
    r"|(?:author|transcriber|translator|editor) s notes?|(?:list of )?illustrations|dramatis person(?:ae|æ)|persons"
    r"|persons (?:represented|of the play)|cast of characters|préface|remerciements|personnages|prefacio"
    r"|agradecimientos|personajes|prefazione|ringraziamenti|vorwort|nachwort|danksagung|impressum|personen"
    r"|предисловие|послесловие|об авторе|действующие лица|前言|后记|後記|内容简介|作者简介|あとがき|まえがき"
    r"|примечания|完本感言|작가의 말"
)
_IMPRINT = re.compile(
    r"^\W*(?:[Bb][Yy](?: [A-Z][\w.'’-]*){1,5}\W*$|(?:Produced|Translated|Illustrated|Published) by |First published)"
    r"|^(?:作者|书名)[:：]|^(?:For|To) my (?:mother|father|parents|wife|husband|children|family)(?:,| and|\.)"
    r"|©|\bISBN\b|^\W*Copyright\b|All rights reserved|^This (?:book |novel )?is a work of fiction"
)
_COPYRIGHT = re.compile(r"^\W*(?:(?i:copyright)|©)[^\n]{0,40}\b\d{4}\b|^\W*All rights reserved|^\W*ISBN\b", re.M)
# A paragraph that opens with speech, or with a speaker's name as in a play.
_SPEECH = re.compile(r"""\s*(?:["“«„「『]|['‘][A-Z]|[—–] ?\w|[A-ZА-Я][A-ZА-Я ]{1,20}[.:]\s+\S)""")


def sorted_out(blocks: list[Block]) -> list[Block]:
    """The same blocks, with their headings found and their matter marked."""
    blocks = with_headings(with_contents_marked(_without_licence(blocks)))
    if not any(block.level for block in blocks):
        blocks = with_listed_titles(blocks)
    blocks = _without_imprint(blocks)
    chapters = _chapters(blocks)
    if not chapters:
        return blocks
    first, last = chapters[0], chapters[-1]
    front = _without_sections(_without_title_page(blocks[:first]), "front matter")
    back = _without_sections(blocks[last + 1 :], "back matter", blocks[last].level)
    return [*front, *blocks[first : last + 1], *back]


def names_matter(text: str) -> bool:
    return len(text) <= LONGEST and bool(_AROUND.fullmatch(spelled(text)) or CONTENTS.fullmatch(spelled(text)))


def _marked(blocks: list[Block], matter: Matter) -> list[Block]:
    return [replace(block, matter=block.matter or matter) for block in blocks]


def _without_licence(blocks: list[Block]) -> list[Block]:
    marks = {index: found for index, block in enumerate(blocks) if (found := GUTENBERG.match(block.text.strip()))}
    start = next((index + 1 for index, found in marks.items() if found[1] == "START"), 0)
    end = next((index for index, found in marks.items() if found[1] != "START" and index >= start), len(blocks))
    return [*_marked(blocks[:start], "licence"), *blocks[start:end], *_marked(blocks[end:], "licence")]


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
        small = [word for word in block.text.split() if word.islower()]
        is_prose = is_sentence(block.text) or len(unmarked(block.text)) > LONGEST or len(small) > 3
        if is_prose and not (block.matter or block.level or (len(block.text) < 600 and _IMPRINT.search(block.text))):
            if not any(_IMPRINT.search(before.text) or names_matter(before.text) for before in blocks[:count]):
                return blocks  # The lines above it may be the story's own.
            return [*_without_title_page(blocks[:count]), *blocks[count:]]
    return [block if block.level else _marked([block], "front matter")[0] for block in blocks]


def _without_sections(blocks: list[Block], matter: Matter, deepest: int | None = None) -> list[Block]:
    """From a line such as "Preface" on, unless people talk in it. A heading inside the last chapter is its own."""
    speeches = [count for count, block in enumerate(blocks) if not block.matter and _SPEECH.match(block.text)]
    for count, block in enumerate(blocks):
        inside = deepest is not None and block.level > deepest
        is_story = len(speeches) > 1 and count < speeches[-2]
        if _names_section(block.text) and not (inside or is_story) and block.matter in (None, matter):
            return [*blocks[:count], *_marked(blocks[count:], matter)]
    return blocks


def _names_section(text: str) -> bool:
    return len(text) <= LONGEST and bool(_AROUND.fullmatch(spelled(text))) and not is_sentence(text.rstrip(":： "))
