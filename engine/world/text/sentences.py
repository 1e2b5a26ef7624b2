"""Prose as numbered sentences, each parted into what is said aloud and what is narrated."""

import re
from dataclasses import dataclass

SAYING = (
    "said|says|asked|asks|replied|answered|whispered|muttered|murmured|shouted|cried|snapped|added|continued|began"
    "|exclaimed|admitted|confessed|explained|revealed|demanded|called|told"
    "|repeated|insisted|pressed|stammered|breathed|sighed|growled|hissed|spat|protested|declared|stated|responded"
)
REPORTING = re.compile(r"\b(?:told|tells|confess\w+|admit\w+|reveal\w+|explain\w+|inform\w+|announc\w+)\b", re.I)
LEARNING = re.compile(
    r"\b(?:reali[sz]\w+|discover\w+|learn\w+|found|finds|understood|read|proof|proved|evidence)\b", re.I
)
UNSURE = re.compile(r"\?|\b(?:if|whether|maybe|perhaps|might|wonder\w*|little did|unaware|no idea)\b", re.I)
_END = re.compile(
    r"""(?<!\bMr)(?<!\bMrs)(?<!\bMs)(?<!\bDr)(?<!\bSt)(?<!\bProf)(?<!\bCapt)(?<!\b[A-HJ-Z])"""
    r"""[.!?…]+["”’'»*_)]*(?=\s+[^a-z\s]|\s*$)|[。！？]+[」』”]*"""
)
_SPEECH = re.compile(
    r""""[^"]*(?:"|$)|„[^“”]*[“”]|“[^”]*(?:”|$)|«[^»]*»|「[^」]*」|^—.*"""
    r"""|(?<!\w)['‘](?=[A-Z]).*?[,.!?…—]['’](?!\w)"""
)


@dataclass(frozen=True)
class Sentence:
    number: int
    paragraph: int
    text: str
    spoken: str
    narrated: str

    @property
    def whole(self) -> bool:
        return any(match.end() == len(self.text) for match in _END.finditer(self.text))


def sentences(prose: str) -> list[Sentence]:
    found: list[Sentence] = []
    for index, paragraph in enumerate(line.strip() for line in prose.splitlines() if line.strip()):
        aloud = {place for match in _SPEECH.finditer(paragraph) for place in range(*match.span())}
        start = 0
        for end in (*(match.end() for match in _END.finditer(paragraph)), len(paragraph)):
            if text := paragraph[start:end].strip():
                spoken = "".join(paragraph[place] for place in range(start, end) if place in aloud)
                narrated = "".join(paragraph[place] for place in range(start, end) if place not in aloud)
                found.append(Sentence(len(found) + 1, index, text, spoken.strip(), narrated.strip()))
            start = end
    return found


def joined(some: list[Sentence]) -> str:
    paragraphs: dict[int, list[str]] = {}
    for sentence in some:
        paragraphs.setdefault(sentence.paragraph, []).append(sentence.text)
    return "\n\n".join(" ".join(paragraph) for paragraph in paragraphs.values())
