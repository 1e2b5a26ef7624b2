"""Checks on prose that need no model and no world."""

import re
import unicodedata
from collections.abc import Iterable

from untold.engine.world.text.sentences import Sentence, joined, sentences
from untold.engine.world.text.words import likeness, words
from untold.schema.staging import Fault

TOO_ALIKE = 0.35

_WRAPPING = re.compile(
    r"^\W*(?:(?:scene|chapter|part|title|closing|climax|setting|place|note|word count)\b[^.!?\n]{0,12}:.*"
    r"|(?:scene|chapter|part) \w+\W*|the end\W*|(?:sure|certainly|okay|here is|here's)\b.*:)$"
    r"|^\s*(?:#.*|```.*|[-*_= ]{3,})$"
    r"|^(?:its )?next line(?:, roughly)?: *|^\s*\*\*[^*]{1,60}\*\*\s*$",
    re.I | re.M,
)
_SCAFFOLDING = re.compile(
    r"""^\s*[{\[]|"\w+":\s*["\[{\d]|<\|.*\|>|\(Unknown to """
    r"|\b(?:people here|what happens|only a suspicion|does not believe):"
    r"|\bthe (?:opening|next|last|final) scene\b|\bnext line, roughly|\bthese or like words"
    r"|\b(?:the|this) (?:scene|story) (?:ends|opens|begins|so far)\b"
    r"|\bearlier (?:scene|draft)\b|\bauthor's note\b|\bas an AI\b|\bthe protagonist\b|\bseen through the eyes of\b"
    r"|^I(?:'m| am) (?:sorry|unable).{0,30}(?:assist|help|write|request)"
    r"|^I can(?:'t|not) (?:assist|help with|write|fulfil)",
    re.I,
)


def tidy(draft: str, already: str, most_words: int, cut_off: bool) -> str:
    """A draft without headings, chatter, sentences that it says twice or that `already` has, and any ragged end."""
    draft = "".join(char for char in draft if char == "\n" or unicodedata.category(char) not in ("Cc", "Cs"))
    seen = {tuple(words(sentence.text)) for sentence in sentences(already)}
    echoed = already[-600:]
    kept: list[Sentence] = []
    lines = sentences(_WRAPPING.sub("", draft))
    for paragraph in sorted({line.paragraph for line in lines}):
        own = [line for line in lines if line.paragraph == paragraph]
        long = [line for line in own if len(words(line.text)) > 4]
        stale = {line.number for line in long if tuple(words(line.text)) in seen or likeness(line.text, echoed) > 0.6}
        seen |= {tuple(words(line.text)) for line in own}
        # Taking one sentence out of a speech would unbalance its quotation marks.
        if len(stale) * 2 <= len(own):
            kept += [line for line in own if line.number not in stale or line.spoken]
    while cut_off and kept and not (kept[-1].whole and _closed(kept)):
        kept.pop()
    while kept and kept[0].paragraph != kept[-1].paragraph and cut_off and len(words(joined(kept))) > most_words * 1.25:
        kept = [line for line in kept if line.paragraph != kept[-1].paragraph]
    return joined(kept)


def _closed(lines: list[Sentence]) -> bool:
    """Whether the last paragraph's quotation marks are all closed."""
    last = joined(lines).rpartition("\n")[2]
    return last.count('"') % 2 == 0 and last.count("“") <= last.count("”")


def faults_of(text: str, least_words: int, earlier: Iterable[str]) -> list[Fault]:
    listing = tuple(each for each in text.splitlines() if each.startswith("- "))
    scaffolding = [
        line for line in sentences(text) if _SCAFFOLDING.search(line.text) or any(line.text in each for each in listing)
    ]
    if scaffolding:
        return [Fault(kind="scaffolding", sentence=scaffolding[0].number)]
    if len(words(text)) < least_words * 0.4:
        return [Fault(kind="short")]
    if any(likeness(text, other) > TOO_ALIKE for other in earlier):
        return [Fault(kind="repetition")]
    return []
