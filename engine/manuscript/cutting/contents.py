"""Finds a book's list of contents. It is one only if the book has what it lists."""

import re
from collections import defaultdict
from dataclasses import replace

from untold.engine.manuscript.cutting.headings import TYPED
from untold.engine.manuscript.cutting.numbering import LONGEST, is_sentence, numbering, spelled
from untold.schema.manuscripts import Block

CONTENTS = re.compile(
    r"(?:table of )?contents|table des matières|sommaire|índice|indice|contenido|sumário|inhalt(?:sverzeichnis)?"
    r"|inhoud|spis treści|оглавление|содержание|目录|目錄|目次|목차|차례"
)
_PAGE = re.compile(r"(?:\s*\.{2,}\s*|\s{2,}|\t)\d+$")


def with_contents_marked(blocks: list[Block]) -> list[Block]:
    starts = [
        index
        for index, block in enumerate(blocks)
        if not block.matter and len(block.text) < 30 and CONTENTS.fullmatch(spelled(block.text))
    ]
    if not starts:
        return blocks
    places: dict[str, list[int]] = defaultdict(list)
    for index, block in enumerate(blocks):
        if len(block.text) <= 2 * LONGEST:
            for key in _keys(" ".join(block.text.split())):
                places[key].append(index)
    for start in starts[:3]:
        if end := _end(blocks, start, places):
            listed = [replace(block, matter=block.matter or "contents") for block in blocks[start:end]]
            return [*blocks[:start], *listed, *blocks[end:]]
    return blocks


def with_listed_titles(blocks: list[Block]) -> list[Block]:
    """For a book with no other headings: each line that the contents name is one."""
    listed = {key for block in blocks if block.matter == "contents" for line in _lines(block) for key in _keys(line)}
    return [
        replace(block, text=" ".join(block.text.split()), level=TYPED)
        if not block.matter and len(block.text) <= LONGEST and spelled(block.text) in listed
        else block
        for block in blocks
    ]


def _end(blocks: list[Block], start: int, places: dict[str, list[int]]) -> int | None:
    """After the last entry that the book has, and before the first entry comes again."""
    stop, first = start + 1, set[str]()
    for block in blocks[start + 1 :]:
        if lines := _lines(block):
            keys = _keys(lines[0])
            recurs = any(len(places[key]) > 1 for key in keys)
            is_prose = max(map(len, lines)) > LONGEST or (is_sentence(lines[-1]) and not recurs)
            if block.level or keys & first or (is_prose and not numbering(lines[0])):
                break
            first = first or keys
        stop += 1

    def is_in_book(line: str) -> bool:
        return any(not start <= place < stop for key in _keys(line) for place in places[key])

    entries = [(index, is_in_book(line)) for index in range(start + 1, stop) for line in _lines(blocks[index])]
    end = max((index + 1 for index, found in entries if found), default=0)
    listed = [found for index, found in entries if index < end]
    return end if end and 2 * listed.count(True) >= len(listed) else None


def _lines(block: Block) -> list[str]:
    """Without their page numbers."""
    return [_PAGE.sub("", line.strip()[: 2 * LONGEST]) for line in block.text.strip().splitlines()]


def _keys(line: str) -> set[str]:
    """What an entry may have in common with its heading: "I. The House" has with "Chapter 1", and with "The House"."""
    keys = {spelled(line)}
    if shape := numbering(line):
        keys.add(spelled(shape.title))
        if shape.number is not None:
            keys.add(f"{'chapter' if shape.family in ('chapter', 'titled', 'bare') else shape.word} #{shape.number}")
    return keys - {""}
