"""Fountain, the plain-text form of a screenplay: which of its lines are action and which are speech."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

_HIDDEN = re.compile(r"\[\[(?:(?!\[\[).)*?\]\]|/\*.*?\*/|(?P<unclosed>/\*.*)", re.S)
_HEADING = re.compile(r"(?:\.(?=\w)|(?:INT|EXT|EST|INT\.?/EXT|EXT\.?/INT|I/E|E/I|ИНТ|НАТ)[.。 ]).*", re.I)
_TRANSITION = re.compile(r"[A-Z ]+ (?:TO|IN|OUT|BLACK)[:.]|>(?!.*<$).*")
_CUE = re.compile(r"(@)?([^\W\d][^(:!?\n]{0,40}?) *(?:\([^)]*\) *)*\^?")
# A line of two spaces keeps a speech going.
_BLOCK = re.compile(r"\S.*(?:(?:\n  )*\n[ \t]*\S.*)*")


@dataclass(frozen=True)
class ScriptLine:
    block: int
    start: int  # Where it stands in the whole script.
    text: str
    cue: str | None = None
    aloud: bool = False


def is_heading(line: str) -> bool:
    return bool(_HEADING.fullmatch(line))


def hidden(script: str) -> Iterator[re.Match[str]]:
    """Its notes and boneyards."""
    return (found for found in _HIDDEN.finditer(script) if not found["unclosed"])


def blocks(script: str) -> Iterator[re.Match[str]]:
    """Its runs of lines, each where it stands. Notes and boneyards are blank."""
    return _BLOCK.finditer(_HIDDEN.sub(lambda found: found["unclosed"] or re.sub(r"[^\n]", " ", found[0]), script))


def script_lines(script: str) -> Iterator[ScriptLine]:
    """Its headings, action and speech, without the cues and the transitions."""
    for number, block in enumerate(blocks(script)):
        lines = [(block.start() + line.start(), line[0].rstrip()) for line in re.finditer(r"\S.*", block[0])]
        if len(lines) > 1 and _is_cue(cue := lines[0][1].strip("*")):
            for start, text in lines[1:]:
                yield ScriptLine(number, start, text, cue.strip("@^ "), aloud=not re.fullmatch(r"\(.*\)", text))
        else:
            yield from (ScriptLine(number, start, text) for start, text in lines if not _TRANSITION.fullmatch(text))


def is_script(text: str) -> bool:
    """It has a cue, or a scene heading in capitals or at its start."""
    lines = list(script_lines(text))
    headed = any(is_heading(line.text) and (line.text.isupper() or line is lines[0]) for line in lines)
    return headed or any(line.cue for line in lines)


def _is_cue(line: str) -> bool:
    found = _CUE.fullmatch(line)
    if not found or is_heading(line):
        return False
    has_no_case = found[2].upper() == found[2].lower()
    return bool(found[1]) or found[2].isupper() or (has_no_case and len(found[2]) <= 8 and found[2][-1].isalpha())


def action(text: str) -> str:
    """A paragraph as action, forced with "!" wherever Fountain would read it as something else."""
    plain = text[:1].isalnum() and not text.isupper() and not is_heading(text)
    return literal(text) if plain or text[:1] in '“("' else f"!{literal(text)}"


def literal(text: str) -> str:
    """Notes and boneyards would hide text."""
    return text.replace("[[", "[ [").replace("/*", "/ *")
