"""Who speaks and who acts in a text, as far as code can tell. Its word lists are English."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from untold.engine.world.snapshot import Snapshot
from untold.engine.world.text.sentences import Sentence, sentences
from untold.engine.world.text.words import words
from untold.schema.records import Form, Ids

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

_SAYS_AFTER = re.compile(rf" (?:\w+ly )?(?:{SAYING})\b", re.I)
_SAYS_BEFORE = re.compile(rf"\W*(?!told)(?:{SAYING}) ", re.I)
_PRONOUNS = {
    "she": "she her mrs miss ms madame mademoiselle lady woman girl widow wife daughter mother sister aunt queen",
    "he": "he his him mr sir lord monsieur man boy widower husband son father brother uncle king",
}


@dataclass(frozen=True)
class Turn:
    """A sentence, with whoever says it and whom its narration is about, where those are clear."""

    line: Sentence
    speaker: str | None
    subject: str | None


class Speakers:
    def __init__(self, text: str, snapshot: Snapshot, present: Ids, form: Form = "prose") -> None:
        self._snapshot = snapshot
        self._names = snapshot.names
        self.lines = sentences(text, form)
        self.people = self._names.people_in(text, present)
        self.all_names = [name for id in self.people for name in self._names.spellings(id)]

    def in_full(self, text: str) -> str:
        """With everyone under one name."""
        for mention in reversed(list(self._names.mentions(text, "character"))):
            text = f"{text[: mention.start]}{self._snapshot.name(mention.entity)}{text[mention.end :]}"
        return text

    def tagged(self, line: Sentence) -> str | None:
        """Whom its cue names, or a speech tag in it: 'said Emma', 'Emma asked'."""
        if line.cue:
            return self._names.opening(line.cue)
        for mention in self._names.mentions(line.narrated, "character"):
            if _SAYS_AFTER.match(line.narrated, mention.end) or _SAYS_BEFORE.fullmatch(line.narrated[: mention.start]):
                return mention.entity
        return None

    def speaker(self, line: Sentence) -> str | None:
        """By the nearest tag in the paragraph; else whoever its narration starts with; else not the one addressed."""
        paragraph = [other for other in self.lines if other.paragraph == line.paragraph]
        others = [id for id in self.people if id not in self.addressed(paragraph)]
        return self._shown(paragraph, line) or (others[0] if len(others) == 1 else None)

    def actors(self) -> Ids:
        """Those whom the narration names, other than as owners or in passing, and those who speak or are spoken to."""
        found = [
            mention.entity
            for line in self.lines
            for mention in self._names.mentions(line.narrated, "character")
            if not re.match(r"['’]s", line.narrated[mention.end :])
            and not re.search(r"\b(?:of|about|that) $", line.narrated[: mention.start])
        ]
        cued = filter(None, (self.tagged(line) for line in self.lines if line.cue))
        return tuple(dict.fromkeys((*found, *cued, *self.addressed(self.lines))))

    def turns(self, present: Ids) -> Iterator[Turn]:
        """Beyond the tags, people take turns to speak, and "she" is the last woman to have acted."""
        last_speaker, acted = None, list[str]()
        for _, group in groupby(self.lines, key=lambda line: line.paragraph):
            paragraph, speaker = list(group), None
            if spoken := [line for line in paragraph if line.spoken]:
                able = self._fitting(list(present), next(filter(None, map(_pronoun, paragraph)), None))
                for unlikely in (self.addressed(paragraph), [last_speaker]):
                    able = [id for id in able if id not in unlikely] or able
                speaker = self._shown(paragraph, spoken[0]) or (able[0] if len(able) == 1 else None)
            for line in paragraph:
                opening = self._names.people_in(" ".join(line.narrated.split()[:4]))
                referred = self._fitting([speaker] if speaker else acted[::-1], _pronoun(line))
                subject = next(iter(opening or referred), None)
                acted += [*reversed(self._names.people_in(line.narrated)), *filter(None, [speaker, subject])]
                yield Turn(line, speaker if line.spoken else None, subject)
            last_speaker = speaker

    def _shown(self, paragraph: list[Sentence], line: Sentence) -> str | None:
        nearest_first = sorted(paragraph, key=lambda other: abs(other.number - line.number - 0.1))
        openings = (self._names.opening(other.narrated) for other in paragraph)
        return next(filter(None, map(self.tagged, nearest_first)), None) or next(filter(None, openings), None)

    def addressed(self, lines: list[Sentence]) -> list[str]:
        spoken = " ".join(line.spoken for line in lines)
        return [
            mention.entity
            for mention in self._names.mentions(spoken, "character")
            if re.search(r"""(?:^|["“,] ?)$""", spoken[: mention.start]) and re.match("[,.!?]", spoken[mention.end :])
        ]

    def _fitting(self, people: list[str], pronoun: str | None) -> list[str]:
        """Those whom a pronoun could mean, going by how each is named and described."""

        def pronoun_of(id: str) -> str | None:
            said = words(" ".join([*self._names.of(id), self._snapshot.entities[id].description]))
            return next((key for word in said for key, own in _PRONOUNS.items() if word in own.split()), None)

        fitting = [id for id in people if not pronoun or pronoun_of(id) == pronoun]
        return fitting or [id for id in people if not pronoun_of(id)]


def _pronoun(line: Sentence) -> str | None:
    return next((word for word in words(line.narrated)[:2] if word in _PRONOUNS), None)
