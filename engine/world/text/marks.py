"""The author's own marks in a free text, which say what a sentence gives away."""

import re
from dataclasses import dataclass

# Brackets and bars may be the full-width ones that a Chinese or Japanese keyboard gives.
_WORDS = r"(?P<safe>no\s+spoilers?)|spoilers?(?:\s+for\s+(?P<situation>[^()（）]+?))?"
_SPOILER = rf"\s*[(（]\s*(?:{_WORDS})\s*[)）]"
# A comment that is never closed hides the rest, as it does in Obsidian.
_PRIVATE = r"\s*(?P<private>[|｜]{2}.*?(?:[|｜]{2}|\Z)|%%.*?(?:%%|\Z)|<!--.*?(?:-->|\Z))"
_MARK = re.compile(f"{_SPOILER}|{_PRIVATE}", re.I | re.S)


@dataclass(frozen=True)
class Mark:
    """It belongs to the sentence that it stands in, or follows. With no situation, that is `safe` or for nobody."""

    at: int
    safe: bool
    situation: str | None


@dataclass(frozen=True)
class Marked:
    text: str  # Without its marks and its private parts.
    marks: tuple[Mark, ...]
    private: tuple[str, ...]


def read_marks(written: str) -> Marked:
    """Reads "(spoiler for ID)", "(spoiler)", "(no spoiler)", and whatever is inside ||bars|| or a comment."""
    text, marks, private, done = "", [], [], 0
    for found in _MARK.finditer(written):
        text += written[done : found.start()]
        done = found.end()
        if found["private"]:
            private.append(found["private"])
        else:
            marks.append(Mark(len(text), bool(found["safe"]), found["situation"]))
    return Marked(text + written[done:], tuple(marks), tuple(private))
