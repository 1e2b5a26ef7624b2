"""Cuts a manuscript into chapters, scenes, and parts short enough to read well."""

import hashlib
import unicodedata
import zlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate
from pathlib import Path

from untold.engine.files.worldfiles import source_of
from untold.engine.manuscript.formats import blocks_of, markdown
from untold.engine.world.text.sentences import Sentence, sentences
from untold.engine.world.text.words import tokens, words
from untold.schema.errors import InputError
from untold.schema.manuscripts import Block, Manuscript, Part
from untold.schema.records import Form, Ids

LEAST_TOKENS, MOST_TOKENS = 600, 1700  # About 450 and 1,300 words.
MOST_BYTES = 16 * 2**20  # Of text: four times War and Peace.


def open_manuscript(path: Path) -> Manuscript:
    if path.suffix.lower() not in (".docx", ".epub"):
        _within_limit(path.stat().st_size if path.is_file() else 0, path.name)
    form: Form = "screenplay" if path.suffix.lower() == ".fountain" else "prose"
    return _manuscript(blocks_of(path), path.stem, source_of(path), form)


def typed_manuscript(text: str) -> Manuscript:
    _within_limit(len(text), "The text")
    text = "\n".join(text.removeprefix("\ufeff").splitlines())
    return _manuscript(list(markdown(text)), "Notes", hashlib.sha256(text.encode()).hexdigest()[:16], "prose")


def line_of(part: Part, sentence: Sentence) -> int:
    """Where in its file a sentence starts."""
    start = sentence.start
    for block, text in zip(part.paragraphs, part.texts, strict=True):
        if start <= len(text):
            before = len("".join(text[:start].split()))  # A stored paragraph differs from the file's in spacing alone.
            sizes = accumulate(len("".join(line.split())) for line in block.text.split("\n"))
            lines_before = [size for size in sizes if size <= before]
            return block.line + len(lines_before)
        start -= len(text) + len("\n\n")
    return part.paragraphs[-1].line


def _within_limit(size: int, name: str) -> None:
    if size > MOST_BYTES:
        raise InputError(f"{name} has more than the limit of {MOST_BYTES // 2**20} MB of text. Split it into books.")


def _manuscript(blocks: list[Block], name: str, source: str, form: Form) -> Manuscript:
    _within_limit(sum(len(block.text) for block in blocks), name)
    blocks = [replace(block, text=_clean(block.text)) for block in blocks]
    if _opens_with_title(blocks):
        name, blocks = blocks[0].text, blocks[1:]
    parts = [
        Part(paragraphs, headings, continues=index > 0, form=form)
        for headings, scene in _scenes(blocks)
        for index, paragraphs in enumerate(_cut(scene))
    ]
    parts = [part for part in parts if words(part.text)]
    if not parts:
        raise InputError(f"{name} has no text to read.")
    return Manuscript(name, source, form, tuple(parts))


def _opens_with_title(blocks: list[Block]) -> bool:
    """A title is the only heading of level 1, and has another heading straight after it."""
    if len(blocks) < 2 or blocks[0].level != 1 or not blocks[1].level:
        return False
    return all(block.level != 1 for block in blocks[1:])


def _clean(text: str) -> str:
    text = unicodedata.normalize("NFC", text)
    return "".join(char for char in text if char in "\n\t" or unicodedata.category(char) not in ("Cc", "Cs"))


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
            above.append(replace(block, text=f"{above[-1].text}, {block.text}"[-200:]) if qualified else block)


def _cut(scene: list[Block]) -> Iterator[tuple[Block, ...]]:
    """What is too long is cut at its paragraph with the least checksum. So an edit moves no cut that is far from it."""
    paragraphs = [piece for block in scene for piece in _shortened(block)]
    plain = [" ".join(words(paragraph.text)) for paragraph in paragraphs]
    sums = [zlib.crc32(text.encode()) for text in plain]
    sizes = [0, *accumulate(map(tokens, plain))]  # The tokens before each paragraph.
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
                yield Block(line, text[start:cut])
                start, line = cut, line + text.count("\n", start, cut)
    yield Block(line, text[start:])
