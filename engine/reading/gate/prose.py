"""Checks on a draft that need no model and no world. They take away what is around it, and change no word in it."""

import re
import unicodedata
from collections.abc import Iterable

from untold.engine.world.text.fountain import is_script
from untold.engine.world.text.sentences import sentences
from untold.engine.world.text.words import likeness, words
from untold.schema.readings import Fault
from untold.schema.records import Form

TOO_ALIKE = 0.35

_BEFORE = re.compile(r"\A(?:\s*(?:```\w*|#+ .*|Here(?: is|'s|’s) (?:the|your|a) (?:scene|passage)\b.{0,60}:)[ \t]*\n)+")
_AFTER = re.compile(r"(?:\n\s*(?:```|\W{0,3}THE END\W{0,3}))+\s*\Z")
# JSON, a chat template's tokens, the brief's own labels, and a refusal.
_NO_STORY = re.compile(
    r"""\A\s*(?:\{|\[\s*[{"])|<\|\w+\|>|\(Unknown to |^(?:People here|What happens):$"""
    r"|\AI(?:'m| am) (?:sorry|unable).{0,40}(?:assist|help with|write|request)"
    r"|\AI can(?:'t|not) (?:assist with|help with|write|fulfil+) (?:th|your|a )",
    re.M,
)


def unwrapped(draft: str, form: Form, cut_off: bool) -> str:
    """Without a fence, a heading or a greeting around it, and without the sentence in which it was cut off."""
    text = "".join(char for char in draft if char in "\n\t" or unicodedata.category(char) not in ("Cc", "Cs"))
    text = _AFTER.sub("", _BEFORE.sub("", text)).strip()
    if not cut_off:
        return text
    ends = (line.end for line in reversed(sentences(text, form)) if line.whole and _closed(text[: line.end]))
    return text[: next(ends, 0)]


def _closed(text: str) -> bool:
    """Whether the last paragraph's quotation marks are all closed."""
    last = text.rpartition("\n")[2]
    return last.count('"') % 2 == 0 and last.count("“") <= last.count("”")


def faults_of(text: str, form: Form, least_words: int, earlier: Iterable[str]) -> list[Fault]:
    if found := _NO_STORY.search(text):
        return [Fault(kind="scaffolding", sentence=len(sentences(text[: found.end()])))]
    if len(words(text)) < least_words * 0.4:
        return [Fault(kind="short")]
    if form == "screenplay" and not is_script(text):
        return [Fault(kind="form")]
    if any(likeness(text, other) > TOO_ALIKE for other in earlier):
        return [Fault(kind="repetition")]
    return []
