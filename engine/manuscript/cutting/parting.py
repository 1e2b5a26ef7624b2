"""Cuts a manuscript into chapters, scenes, and parts short enough to read well."""

import re
import unicodedata
import zlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate, groupby, zip_longest

from untold.engine.manuscript.cutting.numbering import is_sentence, numbering
from untold.engine.world.text.sentences import Sentence, sentences
from untold.engine.world.text.words import tokens, words
from untold.schema.errors import InputError
from untold.schema.manuscripts import Block, LeftOut, Manuscript, Part
from untold.schema.names import fold
from untold.schema.records import Form, Ids

LEAST_TOKENS, MOST_TOKENS = 600, 1700  # About 450 and 1,300 words.

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


def parted(blocks: list[Block], title: str | None, name: str, source: str, form: Form) -> Manuscript:
    """`title` is one that the file states apart from its text. With none there or in the text, it is `name`."""
    blocks = [replace(block, text=_clean(block.text)) for block in blocks]
    if (index := _title_among(blocks, title)) is not None:
        title = blocks.pop(index).text
    blocks = _with_empty_headings_marked(_with_prose_unheaded(blocks))
    parts = [
        Part(paragraphs, headings, continues=index > 0, form=form)
        for headings, scene in _scenes([block for block in blocks if not block.matter])
        for index, paragraphs in enumerate(_cut(scene))
    ]
    parts, left_out = [part for part in parts if words(part.text)], tuple(_left_out(blocks))
    if not parts:
        only = f" It has only {', '.join(dict.fromkeys(item.what for item in left_out))}." if left_out else ""
        raise InputError(f"{name} has no text to read.{only}")
    return Manuscript(" ".join(_clean(title or "").split())[:200] or name, source, form, tuple(parts), left_out)


def place_of(part: Part, sentence: Sentence) -> tuple[Block, int]:
    """The paragraph in which a sentence starts, and on which line of its file."""
    start = sentence.start
    for block, text in zip(part.paragraphs, part.texts, strict=True):
        if start <= len(text):
            before = len("".join(text[:start].split()))  # A stored paragraph differs from the file's in spacing alone.
            sizes = accumulate(len("".join(line.split())) for line in block.text.split("\n"))
            lines_before = [size for size in sizes if size <= before]
            return block, block.line + len(lines_before)
        start -= len(text) + len("\n\n")
    return part.paragraphs[-1], part.paragraphs[-1].line


def _title_among(blocks: list[Block], stated: str | None) -> int | None:
    """A title comes first, and has another heading straight after it. It is the stated one, or alone at the top."""
    told = [index for index, block in enumerate(blocks) if block.text and not block.matter]
    if len(told) < 2 or not blocks[told[0]].level or not blocks[told[1]].level:
        return None
    first = blocks[told[0]]
    if stated:
        return told[0] if fold(first.text) == fold(stated) else None
    alone = first.level <= 2 and all(not 0 < blocks[index].level <= first.level for index in told[1:])
    shape = numbering(first.text)
    is_numbered = shape and (shape.family == "chapter" or first.level == 2)  # Word's "Heading 1" is level 2.
    return told[0] if alone and not is_numbered else None


def _clean(text: str) -> str:
    return _CONTROL.sub(lambda found: " " if found[0].isspace() else "", unicodedata.normalize("NFC", text))


def _with_prose_unheaded(blocks: list[Block]) -> list[Block]:
    """A sentence with nothing under it is a paragraph that was given a heading's style by mistake."""
    told = [index for index, block in enumerate(blocks) if block.text and not block.matter]
    mended = list(blocks)
    for index, following in zip_longest(told, told[1:]):
        block = blocks[index]
        heads_nothing = following is None or 0 < blocks[following].level <= block.level
        if block.level and heads_nothing and is_sentence(block.text) and not numbering(block.text):
            mended[index] = replace(block, level=0)
    return mended


def _with_empty_headings_marked(blocks: list[Block]) -> list[Block]:
    """Such as a chapter that isn't written yet, or a list of contents with no title."""
    marked = list(blocks)
    above: list[int] = []
    used: set[int] = set()
    for index, block in enumerate(blocks):
        if block.level and not block.matter:
            above = [*(outer for outer in above if blocks[outer].level < block.level), index]
            marked[index] = replace(block, matter="empty heading")
        elif not block.matter and any(map(str.isalnum, block.text)):
            used.update(above)
    return [blocks[index] if index in used else block for index, block in enumerate(marked)]


def _left_out(blocks: list[Block]) -> Iterator[LeftOut]:
    for what, group in groupby((block for block in blocks if block.text.strip()), key=lambda block: block.matter):
        if what:
            run = list(group)
            yield LeftOut(what=what, line=run[0].line, text="\n".join(block.text for block in run))


def _scenes(blocks: list[Block]) -> Iterator[tuple[Ids, list[Block]]]:
    """Each scene under its headings. One that recurs, such as "Chapter 1" in each book, takes its parent's name too."""
    recurring = Counter(block.text for block in blocks if block.level)
    above: list[Block] = []
    scene: list[Block] = []
    for block in (*blocks, Block(0)):
        if block.text and not block.level:
            scene.append(block)
            continue
        if scene:
            yield tuple(heading.text for heading in above), scene
            scene = []
        if block.level:
            above = [heading for heading in above if heading.level < block.level]
            qualified = above and recurring[block.text] > 1
            above.append(replace(block, text=f"{above[-1].text[-200:]}, {block.text}") if qualified else block)


def _cut(scene: list[Block]) -> Iterator[tuple[Block, ...]]:
    """What is too long is cut at its paragraph with the least checksum. So an edit moves no cut that is far from it."""
    paragraphs = [piece for block in scene for piece in _shortened(block)]
    plain = [" ".join(words(paragraph.text)) for paragraph in paragraphs]
    sums = [zlib.crc32(text.encode()) for text in plain]
    weights = (max(tokens(text), len(paragraph.text) // 8) for text, paragraph in zip(plain, paragraphs, strict=True))
    sizes = [0, *accumulate(weights)]  # The tokens before each paragraph, even if it is mostly marks.
    runs = [(0, len(paragraphs))]
    while runs:
        start, end = runs.pop()
        cuts = [at for at in range(start, end) if sizes[start] + LEAST_TOKENS <= sizes[at] <= sizes[end] - LEAST_TOKENS]
        if sizes[end] - sizes[start] <= MOST_TOKENS or not cuts:
            yield tuple(paragraphs[start:end])
        else:
            cut = min(cuts, key=lambda at: (sums[at], abs(start + end - 2 * at)))
            runs += [(cut, end), (start, cut)]


def _shortened(block: Block) -> Iterator[Block]:
    """A paragraph of many pages, in pieces that end where its sentences do."""
    text, start, line = block.text, 0, block.line
    if tokens(text) > MOST_TOKENS:
        for cut in (at for sentence in sentences(text) for at in range(sentence.start, sentence.end, 2000)):
            if tokens(text[start:cut]) > LEAST_TOKENS // 2:
                yield replace(block, line=line, text=text[start:cut])
                start, line = cut, line + text.count("\n", start, cut)
    yield replace(block, line=line, text=text[start:])
