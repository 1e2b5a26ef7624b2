"""Fountain to prose and back. The gate reads a screenplay as prose, so both forms pass through the same checks."""

import re
from collections.abc import Callable

from untold.engine.world.text.sentences import Sentence, sentences

_HEADING = re.compile(r"(?:\.(?=\w)|(?:INT|EXT|EST|INT\./EXT|I/E)[. ]).*", re.I)
_TRANSITION = re.compile(r"[A-Z ]+ (?:TO|IN|OUT|BLACK)[:.]|>.*")
_CUE = re.compile(r"(@)?([^\W\d][^(:!?\n]{0,40}?) *(?:\([^)]*\) *)*\^?")
_INLINE = re.compile(r"([^\W\d][\w .'’-]{0,30}?) *(\([^)]*\))?: +(.+)")
_SPOKEN = re.compile(r"(.{1,60}?) said(?: (\([^)]*\)))?, “([^“”]*)”")


def _blocks(fountain: str) -> list[list[str]]:
    fountain = re.sub(r"\[\[.*?\]\]|/\*.*?\*/", "", fountain, flags=re.S)
    blocks = [
        [line.strip().strip("*") for line in block.strip().splitlines()] for block in re.split(r"\n\s*\n", fountain)
    ]
    return [block for block in blocks if block]


def is_heading(line: str) -> bool:
    return bool(_HEADING.fullmatch(line))


def heading_of(fountain: str, place: str) -> str:
    """The draft's own scene heading, or one forced from the place."""
    own = (line for block in _blocks(fountain) for line in block if _HEADING.fullmatch(line))
    return next(own, f".{place or 'Somewhere'}").upper()


def prose_of(text: str, form: str) -> str:
    return as_prose(text) if form == "screenplay" else text


def as_prose(fountain: str) -> str:
    paragraphs: list[str] = []
    for block in _blocks(fountain):
        lines = [line for line in block if not _HEADING.fullmatch(line) and not _TRANSITION.fullmatch(line)]
        cue = _CUE.fullmatch(lines[0]) if len(lines) > 1 else None
        if cue and (cue[1] or cue[2].isupper()):
            aside = next((line for line in lines[1:] if line.startswith("(")), "")
            paragraphs.append(_speech(cue[2], aside, " ".join(line for line in lines[1:] if not line.startswith("("))))
        else:  # Weak models write "NAME: words".
            inline = [(line, _INLINE.fullmatch(line)) for line in lines]
            paragraphs += [
                _speech(*found.groups("")) if found and len(found[1].split()) < 4 else line.removeprefix("!")
                for line, found in inline
            ]
    return "\n\n".join(paragraphs)


def _speech(name: str, aside: str, words: str) -> str:
    aside = aside if re.fullmatch(r"\([^().!?]*\)", aside) else ""
    return f"{name.title()} said{f' {aside}' if aside else ''}, “{re.sub('[“”]', chr(34), words).strip(chr(34))}”"


def as_fountain(prose: str, heading: str, speaker: Callable[[Sentence], str] = lambda _: "") -> str:
    """`speaker` names whoever says a sentence of ordinary prose, for a model that ignored the form."""
    blocks, lines = [heading], sentences(prose)
    for index, paragraph in enumerate(line.strip() for line in prose.splitlines() if line.strip()):
        spoken = [line for line in lines if line.paragraph == index and line.spoken]
        if found := _SPOKEN.fullmatch(paragraph):
            blocks.append(_dialogue(*found.groups("")))
        elif spoken and (name := speaker(spoken[0])):
            action = " ".join(line.text for line in lines if line.paragraph == index and not line.spoken)
            words = re.sub(r",$", ".", re.sub(r"[\"“”]", "", " ".join(line.spoken for line in spoken)))
            blocks += [*([_action(action)] if action else []), _dialogue(name, "", words)]
        else:
            blocks.append(_action(paragraph))
    return "\n\n".join(blocks)


def _dialogue(name: str, aside: str, words: str) -> str:
    cue = (
        name.upper()
        if re.fullmatch(r"[A-Za-z][A-Za-z .'-]*", name) and not _HEADING.fullmatch(name)
        else f"@{name.upper()}"
    )
    return "\n".join(filter(None, (cue, aside, _literal(words) or "…")))


def _action(text: str) -> str:
    """Forced with "!" wherever Fountain would read it as something else."""
    plain = text[:1].isalnum() and not text.isupper() and not _HEADING.fullmatch(text)
    return f"{'' if plain or text[:1] in '“(' + chr(34) else '!'}{_literal(text)}"


def _literal(text: str) -> str:
    """Notes and boneyards would hide text."""
    return text.replace("[[", "[ [").replace("/*", "/ *")
