"""A Fountain screenplay as blocks. Sections are its chapters, and a scene heading is a break."""

import re
from collections.abc import Iterator

from untold.engine.manuscript.cutting.plaintext import block_of
from untold.engine.world.text import fountain
from untold.schema.manuscripts import Block

_TITLE_PAGE = re.compile(r"(?i)(?:title|authors?|credit|source|draft date|contact|copyright):")
_OUTLINE = re.compile(r"(#+|=+)\s*(.*)")


def blocks_of_script(text: str) -> tuple[str | None, list[Block]]:
    """With the title from its title page. All that is played stays the Fountain that it is."""
    text = "\n".join(line if line == "  " else line.rstrip() for line in text.replace("\xa0", " ").split("\n"))
    title, blocks = None, list[Block]()
    for line, found in _numbered(text, fountain.hidden(text)):
        blocks.append(Block(line, found, matter="comment"))
    for number, (line, found) in enumerate(_numbered(text, fountain.blocks(text))):
        if number == 0 and _TITLE_PAGE.match(found):
            titled = re.search(r"(?im)^title:\s*(.+)", found)
            title = titled[1].strip("*_ ") if titled else None
            blocks.append(Block(line, found, matter="front matter"))
        else:
            blocks += _parted(line, found.strip().split("\n"))
    played = (index for index, block in enumerate(blocks) if _is_played(block))
    first = next(played, 0)  # A "FADE IN:" before it is no scene of its own.
    blocks = [block for index, block in enumerate(blocks) if block.text or index > first]
    return title, sorted(blocks, key=lambda block: block.line)


def _is_played(block: Block) -> bool:
    return not block.matter and not block.level and any(fountain.script_lines(block.text))


def _numbered(text: str, matches: Iterator[re.Match[str]]) -> Iterator[tuple[int, str]]:
    line, start = 1, 0
    for match in matches:
        line, start = line + text.count("\n", start, match.start()), match.start()
        yield line, match[0]


def _parted(first: int, lines: list[str]) -> Iterator[Block]:
    """Sections and synopses may stand right above what they are about."""
    for index, line in enumerate(lines):
        if not (outline := _OUTLINE.fullmatch(line)):
            if fountain.is_heading(line):
                yield Block(first + index)
            yield Block(first + index, "\n".join(lines[index:]))
            return
        if outline[1].startswith("#"):
            yield block_of(first + index, outline[2], 1 + len(outline[1]))
        else:
            yield Block(first + index, outline[2], matter="comment")
