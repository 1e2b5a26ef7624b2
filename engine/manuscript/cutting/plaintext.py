"""Markdown and plain text as blocks. Both are read one way, since people type headings and breaks in Markdown's."""

import re
from collections.abc import Iterator

from untold.engine.files.documents import front_matter
from untold.engine.manuscript.cutting.matter import GUTENBERG, names_matter
from untold.engine.manuscript.cutting.numbering import numbering, unmarked
from untold.schema.manuscripts import Block

LONGEST_HEADING = 200
WRAPPED = 55  # Hard-wrapped lines are at least this long.

_BREAK = re.compile(r"[\s*#~=•·⁂§_—–\\＊※◇◆☆★-]+")
_ENDED = re.compile(r"""[.!?…:—。！？]["”’'»」』*_)]*$""")
_ITEM = re.compile(r"\s*(?:[-*•]|\d+\.) ")
# Obsidian's %% spans paragraphs only from the start of a line. Grawlixes such as %%#! open no comment.
_COMMENT = re.compile(
    r"<!--(?:(?!<!--).)*?-->|^%%(?=[\w\s])(?:(?!%%).)*%%(?=\s|$)|%%(?=[\w\s])(?:(?!%%|\n\s*\n).)*%%(?![#!@$&%])",
    re.S | re.M,
)
_NOVELWRITER = re.compile(r"^(?:@(?:pov|focus|char|plot|time|location|tag): |%%~|% ?synopsis:)", re.I | re.M)
_NOVELWRITER_NOTE = re.compile(r"^(?:@[a-z]+:|%).*", re.M)
_PROPERTY = re.compile(r"(?:[a-z_][\w -]*|(?i:title|author|date|tags|status|pov|aliases)):(?: .*)?|[\s#-].*|")


def blocks_of_text(text: str) -> list[Block]:
    text, notes = text.replace("\xa0", " "), list[Block]()
    front, body = front_matter(text)
    if front.strip() and all(map(_PROPERTY.fullmatch, front.splitlines())):
        notes.append(Block(1, front.strip(), matter="front matter"))
        text = "\n" * (text.count("\n") - body.count("\n")) + body
    if _NOVELWRITER.search(text):
        text = re.sub(r"^(#+)! ", r"\1 ", _without(_NOVELWRITER_NOTE, text, notes), flags=re.M)
    text = _without(_COMMENT, text, notes)
    return sorted([*notes, *_markdown(text)], key=lambda block: block.line)


def block_of(line: int, text: str, level: int = 0) -> Block:
    """A paragraph, a break, or a heading unless it is too long for one."""
    if not text.strip() or _BREAK.fullmatch(text):
        return Block(line)
    return Block(line, unmarked(text), level) if level and len(text) <= LONGEST_HEADING else Block(line, text)


def _without(pattern: re.Pattern[str], text: str, notes: list[Block]) -> str:
    """Every line stays where it was."""
    line, start = 1, 0

    def noted(found: re.Match[str]) -> str:
        nonlocal line, start
        line, start = line + text.count("\n", start, found.start()), found.start()
        notes.append(Block(line, found[0], matter="comment"))
        return "\n" * found[0].count("\n")

    return pattern.sub(noted, text)


def _markdown(text: str) -> Iterator[Block]:
    from markdown_it import MarkdownIt

    text = re.sub(r"^(?: {0,3}>)+ ?", "", text, flags=re.M)
    text = re.sub(r"^(\S.*)\n={3,} *$", r"# \1\n", text, flags=re.M)
    tokens = MarkdownIt("zero").enable(["heading", "hr"]).disable("inline").parse(text)
    for before, token in zip([None, *tokens], tokens, strict=False):
        if token.map and token.type == "hr":
            yield Block(token.map[0] + 1)
        elif token.map and before and before.type == "heading_open":
            yield block_of(token.map[0] + 1, token.content, int(before.tag[1]))
        elif token.map and token.type == "inline":
            yield from _paragraphs(token.map[0] + 1, token.content.split("\n"))


def _paragraphs(first: int, lines: list[str]) -> Iterator[Block]:
    """Lines with no blank between are one wrapped paragraph if many stop in mid-sentence, and otherwise one each."""
    width = max(WRAPPED, 0.8 * max(map(len, lines)))
    marks = [_stands_alone(line, len(line) >= width and index + 1 < len(lines)) for index, line in enumerate(lines)]
    ended = [mark or bool(_ENDED.search(line.rstrip()[-20:])) for mark, line in zip(marks, lines, strict=True)]
    wrapped = ended[:-1].count(False) * 2 >= len(lines) - 1
    start = 0
    for index, line in enumerate(lines[1:], 1):
        apart = not wrapped or line[:1].isspace() or marks[index] or (marks[index - 1] and start == index - 1)
        if (apart and ended[index - 1]) or _ITEM.match(line):
            yield block_of(first + start, "\n".join(lines[start:index]))
            start = index
    yield block_of(first + start, "\n".join(lines[start:]))


def _stands_alone(line: str, runs_on: bool) -> bool:
    """A line of wrapped prose often starts like "And one", so a guess that weak must be short."""
    if (
        _BREAK.fullmatch(line)
        or GUTENBERG.match(line)
        or (len(line) < 30 and not line.islower() and names_matter(line))
    ):
        return True
    shape = numbering(line)
    weak = shape and (shape.family in ("word", "titled") or shape.number is None)
    return bool(shape) and not (runs_on or line.lstrip()[:1].islower() or (weak and len(line) > 45))
