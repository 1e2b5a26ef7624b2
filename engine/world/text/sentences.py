"""A text as numbered sentences, each parted into what is said aloud and what is narrated."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import pairwise

from untold.engine.world.text.fountain import script_lines
from untold.schema.records import Form

_STOP = re.compile(r"""(?<![.!?…])[.!?…؟।]++["”’'»*_)]*+(?=\s|$)|[。！？]++[」』”]*+""")
# An initial, a capitalised word with no vowel such as "Sgt", or a title that has one.
_ABBREVIATION = re.compile(
    r"(?<![\w'’])(?:[A-HJ-ZА-ЮЁ]|(?!Hm|Mm|Sh|Ps|Ts|Br|Gr|Pf)[B-DF-HJ-NP-TV-XZ][b-df-hj-np-tv-xz]{1,3}"
    r"|Prof|Capt|Col|Gen|Gov|Hon|Insp|Det|Maj|Adm|Rev|Sen|Supt|Lieut|Messrs|Mme|Mlle|Sra|Srta|Dra|Sig|vs|e\.g|i\.e)$"
)
_SHORTENED = re.compile(r"(?:\.\w|\d|\b(?:\w|etc|approx|mr|mrs|ms|dr|st|no|ft|lb|oz))$", re.I)
_SPEECH = re.compile(
    r""""[^"]*(?:"|$)|„[^“”]*[“”]|“[^”]*(?:”|$)|«[^»]*»|「[^」]*」|^—.*"""
    r"""|(?<!\w)['‘](?=[A-Z]).*?[,.!?…—]['’](?!\w)"""
)


@dataclass(frozen=True)
class Sentence:
    number: int
    paragraph: int
    start: int  # Where it stands in the whole text.
    text: str
    spoken: str
    narrated: str
    cue: str | None = None  # In a screenplay, the name that it is spoken under.

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def cued(self) -> str:
        """As a model is shown it."""
        return f"{self.cue}: {self.text}" if self.cue else self.text

    @property
    def whole(self) -> bool:
        return len(self.text) in _stops(self.text)


def sentences(text: str, form: Form = "prose") -> list[Sentence]:
    """In prose each line is a paragraph. In a screenplay each block is, and cues and transitions are no sentences."""
    found: list[Sentence] = []
    if form == "screenplay":
        for line in script_lines(text):
            for start, part in _parts(line.text):
                spoken, narrated = (part, "") if line.aloud else ("", part)
                found.append(Sentence(len(found) + 1, line.block, line.start + start, part, spoken, narrated, line.cue))
        return found
    for paragraph, match in enumerate(re.finditer(r"\S[^\n\r\u2028\u2029]*", text)):
        aloud = {place for speech in _SPEECH.finditer(match[0]) for place in range(*speech.span())}
        for start, part in _parts(match[0]):
            spoken = "".join(char for place, char in enumerate(part, start) if place in aloud).strip()
            narrated = "".join(char for place, char in enumerate(part, start) if place not in aloud).strip()
            found.append(Sentence(len(found) + 1, paragraph, match.start() + start, part, spoken, narrated))
    return found


def excerpt(text: str, lines: list[Sentence]) -> str:
    """The text from the first of these sentences to the last, exactly as it stands."""
    return text[lines[0].start : lines[-1].end] if lines else ""


def keeping(text: str, kept: Collection[Sentence]) -> str:
    """Some of a prose text's sentences, with the spacing and the paragraphs that they had."""
    pieces: list[str] = []
    gaps: list[str] = []  # Those since the last sentence that was kept.
    end = 0
    for line in sentences(text):
        gaps.append(text[end : line.start])
        end = line.end
        if line in kept:
            pieces += [max(gaps, key=lambda gap: gap.count("\n")) if pieces else "", line.text]
            gaps = []
    return "".join(pieces)


def passages(text: str) -> list[str]:
    """A writer's prose in runs of a few sentences."""
    lines = sentences(text)
    return [excerpt(text, lines[start : start + 6])[:900] for start in range(0, len(lines), 6)]


def _parts(line: str) -> Iterator[tuple[int, str]]:
    """Each sentence of one line, with where it starts."""
    for start, end in pairwise([0, *_stops(line), len(line)]):
        if part := line[start:end].strip():
            yield line.index(part, start), part


def _stops(line: str) -> Iterator[int]:
    """A small letter carries a sentence on, except after a plain full stop: some people type with no capitals."""
    for stop in _STOP.finditer(line):
        before, after = line[max(stop.start() - 8, 0) : stop.start()], line[stop.end() : stop.end() + 8].lstrip()
        if stop[0] == ".":
            abbreviated = _ABBREVIATION.search(before) or (after[:1].islower() and _SHORTENED.search(before))
            goes_on = bool(after and abbreviated)
        else:
            goes_on = after[:1].islower() and stop[0][0] not in "。！？"
        if not goes_on:
            yield stop.end()
