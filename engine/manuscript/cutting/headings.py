"""Finds the headings that were only typed, and not marked as such, from their pattern in the whole document."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace

from untold.engine.manuscript.cutting.numbering import SEPARATORS, Family, Numbering, is_sentence, numbering, unmarked
from untold.engine.world.text.words import words
from untold.schema.manuscripts import Block

TYPED = 10  # Their levels start here, below any heading that is marked.
TITLE_WORDS = 8

_KNOWN: tuple[Family, ...] = ("division", "chapter", "scene")


@dataclass(frozen=True)
class _Line:
    index: int  # Among the blocks.
    shape: Numbering


def with_headings(blocks: list[Block]) -> list[Block]:
    patterns: dict[tuple[Family, str], list[_Line]] = defaultdict(list)
    for index, block in enumerate(blocks):
        if not block.level and not block.matter and (shape := numbering(block.text)):
            patterns[shape.family, shape.word].append(_Line(index, shape))
    found = [list(_sure(lines, blocks)) for (family, _), lines in patterns.items() if family in _KNOWN]
    chapters = {line.index for lines in found for line in lines if line.shape.family != "division"}
    chapters |= _marked_chapters(blocks)
    for (family, _), lines in patterns.items():
        if family == "bare" or (family in ("titled", "word") and not chapters):
            standing = [line for line in lines if _stands_apart(line, blocks)]
            # One chapter by itself has no pattern, but may open with such a line as "XI. THE CORONET".
            opening = [line for line in standing if line.index == 0 and family == "titled" and blocks[0].text.isupper()]
            found.append(list(_in_order(standing, chapters)) or opening)
    levels = _levels(list(filter(None, found)), blocks)
    named = [line for (family, _), lines in patterns.items() if family == "named" for line in lines]
    chapter_levels = (level for line, level in levels.items() if line.shape.family != "division")
    levels |= dict.fromkeys((line for line in named if not line.shape.doubtful), min(chapter_levels, default=2 * TYPED))
    return list(_headed(blocks, levels))


def _headed(blocks: list[Block], levels: dict[_Line, int]) -> Iterator[Block]:
    """A sentence after a number, as in "Session 4. Wick fled.", is a title only if it is short and heads a text."""
    headings = {line.index: (line.shape, level) for line, level in levels.items()}
    for index, block in enumerate(blocks):
        if index not in headings:
            yield block
            continue
        (shape, level), text = headings[index], unmarked(block.text)
        is_last = index + 1 == len(blocks) or (index + 1 in headings and headings[index + 1][1] <= level)
        if shape.title and is_sentence(text) and (is_last or len(words(shape.title)) > TITLE_WORDS):
            yield replace(block, text=text.removesuffix(shape.title), level=level)
            yield replace(block, text=shape.title.lstrip(SEPARATORS))
        else:
            yield replace(block, text=text, level=level)


def _sure(lines: list[_Line], blocks: list[Block]) -> Iterator[_Line]:
    """A line such as "Chapter 9" is a heading anywhere. One that could be a sentence needs others like it."""
    numbers = {place: line.shape.number for place, line in enumerate(lines)}
    for place, line in enumerate(lines):
        number = line.shape.number
        if number is None:
            heads_another = any(numbering(block.text) for block in blocks[line.index + 1 : line.index + 2])
            among_counted = numbers.get(place - 1) is not None and not blocks[line.index].text.isupper()
            is_plain = line.shape.family == "chapter" and (line.index == 0 or len(words(blocks[line.index].text)) == 2)
            has_company = len(lines) > 1 or is_plain or heads_another
            sure = has_company and not (line.shape.doubtful or among_counted)
        elif line.shape.doubtful and line.index > 0:
            follows = numbers.get(place - 1) == number - 1 or numbers.get(place + 1) == number + 1
            sure = follows or (number == 1 and len(lines) > 1)
        else:
            sure = True
        if sure:
            yield line


def _marked_chapters(blocks: list[Block]) -> set[int]:
    """A single marked heading is most likely the title."""
    marked = {index: numbering(block.text) for index, block in enumerate(blocks) if block.level and not block.matter}
    chapters = {index for index, shape in marked.items() if not shape or shape.family != "division"}
    return {index for index in chapters if len(chapters) > 1 or marked[index]}


def _stands_apart(line: _Line, blocks: list[Block]) -> bool:
    """An item of a list has another beside it, and a page's number may stand in mid-sentence."""
    before = blocks[line.index - 1] if line.index else Block(0)
    after = blocks[line.index + 1] if line.index + 1 < len(blocks) else Block(0)
    beside = filter(None, (numbering(before.text), numbering(after.text)))
    in_list = any((shape.family, shape.word) == (line.shape.family, line.shape.word) for shape in beside)
    interrupts = after.text[:1].islower() and not before.level and before.text and not is_sentence(before.text)
    return not (line.shape.doubtful or in_list or interrupts)


def _in_order(lines: list[_Line], chapters: set[int]) -> Iterator[_Line]:
    """Those that count up. Inside chapters, the count must start again in each."""
    runs: list[list[_Line]] = []
    awaiting: dict[int, list[_Line]] = {}
    last = 0
    for line in lines:
        if not chapters.isdisjoint(range(last, line.index)):
            awaiting = {}
        number, last = line.shape.number or 0, line.index
        run = awaiting.pop(number, None)
        if not run and len(awaiting.get(number - 1, ())) > 1:  # The writer skipped a number.
            run = awaiting.pop(number - 1)
        if not run:
            runs.append(run := [])
        run.append(line)
        awaiting[number + 1] = run
    for run in runs:
        from_the_start = run[0].shape.number in (0, 1)
        are_dates = len({line.shape.title for line in run}) == 1 and bool(run[0].shape.title)  # "1. Mai", "2. Mai"
        if not are_dates and ((from_the_start and len(run) > 1) or (len(run) > 2 and not chapters)):
            yield from run


def _levels(patterns: list[list[_Line]], blocks: list[Block]) -> dict[_Line, int]:
    """What comes first is outermost. So is a part that the text had begun in, such as Act II after some scenes.

    Chapters are all of one level, however each is written or marked.
    """

    def depth(lines: list[_Line]) -> tuple[bool, int]:
        began_inside = lines[0].shape.family == "division" and (lines[0].shape.number or 1) > 1
        return not began_inside, lines[0].index

    marked = ((block.level, numbering(block.text)) for block in blocks if block.level)
    chapter = next((level for level, shape in marked if shape and shape.family in ("chapter", "named")), None)
    levels: dict[_Line, int] = {}
    for level, lines in enumerate(sorted(patterns, key=depth), TYPED):
        if lines[0].shape.family == "chapter":
            level = chapter = chapter or level
        levels |= dict.fromkeys(lines, level)
    return levels
