"""The parts of another tool's prose that its author has marked public. All the rest is private."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Literal

# Nothing in a comment, a spoiler or a block of code is public, and one that is never closed hides the rest.
_HIDDEN = re.compile(r"%%.*?(?:%%|\Z)|<!--.*?(?:-->|\Z)|\|\|.*?(?:\|\||\Z)|```.*?(?:```|\Z)|~~~.*?(?:~~~|\Z)", re.S)
_HTML = re.compile(r"<(?!br\b|hr\b|img\b)([a-z]\w*)(?:\s[^<>]*)?>.*?(?:</\1\s*>|\Z)", re.I | re.S)

_PUBLIC_HEADING = re.compile(r"#{1,6}\s+[*_]*public[*_:]*[\s#]*", re.I)
_PUBLIC_CALLOUT = re.compile(r">\s*\[!public\][+-]?(.*)", re.I)
_PUBLIC_LABEL = re.compile(r"[*_]*(?:Public|PUBLIC)[*_]*:(?!:)[*_]*(.*)")

_HEADING = re.compile(r"#{1,6}(?:\s.*)?|(?:\*\*|__)[^*_]+(?:\*\*|__):?")  # A line all in bold serves as one.
_RULE = re.compile(r"[-=*_]{3,}|={1,2}|--")  # It underlines a heading, or parts two sections.
_LABEL = re.compile(r"[-+*_\s]*\w[\w'’ -]{0,30}[*_]*(?::+[*_]*(?:\s|$)|：)")
_BULLET = re.compile(r"^[-+*]\s+")


def public_in_note(markdown: str) -> str:
    """Sections headed "Public", `[!public]` callouts, and paragraphs that start "Public:", as one line."""
    return " ".join(" ".join(_public_lines(_visible_lines(markdown))).replace("**", "").split())


def public_in_text(text: str) -> str:
    """Paragraphs that start "Public:". In a lorebook or a card, each line is a paragraph."""
    labelled = (_PUBLIC_LABEL.match(line) for line in _visible_lines(text))
    return " ".join(match[1].strip() for match in labelled if match)


def _visible_lines(text: str) -> list[str]:
    return [line.strip() for line in _HTML.sub("", _HIDDEN.sub("", text)).splitlines()]


def _public_lines(lines: list[str]) -> Iterator[str]:
    """Where it is unclear how far a public part goes, it ends at the first place that it could."""
    inside: Literal["section", "callout", "paragraph"] | None = None
    for line, following in pairwise([*lines, ""]):
        is_underlined = bool(line and _RULE.fullmatch(following) and following[0] in "-=")
        if _PUBLIC_HEADING.fullmatch(line):
            inside = "section"
        elif callout := _PUBLIC_CALLOUT.match(line):
            inside = "callout"
            if callout[1].strip().endswith((".", "!", "?", "。")):  # Otherwise it is only the callout's title.
                yield callout[1]
        elif label := _PUBLIC_LABEL.match(line):
            inside = "section" if inside == "section" else "paragraph"
            yield label[1]
        elif inside == "callout" and line.startswith(">") and not _starts_other_part(line[1:].strip()):
            yield _BULLET.sub("", line[1:].strip())
        elif _starts_other_part(line) or (is_underlined and len(line.split()) <= 4 and not line.endswith(".")):
            inside = None
        elif inside == "section" or (inside == "paragraph" and line and not _LABEL.match(line)):
            yield _BULLET.sub("", line)
        else:
            inside = None


def _starts_other_part(line: str) -> bool:
    return line.startswith((">", "[!")) or bool(_HEADING.fullmatch(line) or _RULE.fullmatch(line))
