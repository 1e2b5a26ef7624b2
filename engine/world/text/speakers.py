"""Who speaks and who acts in a text, as far as code can tell. Its word lists are English."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from untold.engine.world.snapshot import Snapshot
from untold.engine.world.text.people import people_in
from untold.engine.world.text.sentences import SAYING, Sentence, sentences
from untold.engine.world.text.words import mentions, words
from untold.schema.records import Ids

_PRONOUNS = {
    "she": "she her mrs miss ms madame mademoiselle lady woman girl widow wife daughter mother sister aunt queen",
    "he": "he his him mr sir lord monsieur man boy widower husband son father brother uncle king",
}


@dataclass(frozen=True)
class Turn:
    """A sentence, with whoever says it and whom its narration is about. Each is empty if that isn't clear."""

    line: Sentence
    speaker: str
    subject: str


class Speakers:
    def __init__(self, text: str, snapshot: Snapshot, present: Ids) -> None:
        self.lines = sentences(text)
        self.spellings = {id: snapshot.spellings(id) for id in people_in(text, present, snapshot)}
        self.all_names = [name for each in self.spellings.values() for name in each]
        self._snapshot = snapshot

    def named(self, text: str) -> list[str]:
        """In the order in which they come. Of "Mrs Quill" and "Quill", the longer name wins."""
        return [id for _, _, id in self._spans(text)]

    def in_full(self, text: str) -> str:
        """With everyone under one name."""
        for start, end, id in reversed(self._spans(text)):
            text = f"{text[:start]}{self._snapshot.name(id)}{text[end:]}"
        return text

    def tagged(self, line: Sentence) -> str:
        """Whom a speech tag in this sentence names: 'said Emma', 'Emma asked'."""
        narrated = " ".join(words(line.narrated))
        for id, names in self.spellings.items():
            spelled = "|".join(re.escape(" ".join(words(name))) for name in names)
            if re.search(
                rf"\b(?:{spelled}) (?:\w+ly )?(?:{SAYING})\b|^(?:{SAYING}) (?:{spelled})\b",
                narrated.removeprefix("told "),
            ):
                return id
        return ""

    def speaker(self, line: Sentence) -> str:
        """By the nearest tag in the paragraph; else whoever its narration starts with; else not the one addressed."""
        paragraph = [each for each in self.lines if each.paragraph == line.paragraph]
        others = [id for id in self.spellings if id not in self._addressed(paragraph)]
        return self._shown(paragraph, line) or (others[0] if len(others) == 1 else "")

    def actors(self) -> Ids:
        """Those whom the narration names, other than as owners or in passing, and those who are spoken to."""
        found = [
            id
            for line in self.lines
            for start, end, id in self._spans(line.narrated)
            if not re.match(r"['’]s", line.narrated[end:])
            and not re.search(r"\b(?:of|about|that) $", line.narrated[:start])
        ]
        return tuple(dict.fromkeys((*found, *self._addressed(self.lines))))

    def turns(self, present: Ids) -> Iterator[Turn]:
        """Beyond the tags, people take turns to speak, and "she" is the last woman to have acted."""
        last, acted = "", list[str]()
        for _, group in groupby(self.lines, key=lambda line: line.paragraph):
            paragraph = list(group)
            speaker = ""
            if spoken := [line for line in paragraph if line.spoken]:
                able = self._fitting(list(present), next(filter(None, map(_pronoun, paragraph)), ""))
                for unlikely in (self._addressed(paragraph), [last]):
                    able = [id for id in able if id not in unlikely] or able
                speaker = self._shown(paragraph, spoken[0]) or (able[0] if len(able) == 1 else "")
            for line in paragraph:
                opening = self.named(" ".join(line.narrated.split()[:4]))
                referred = self._fitting([speaker] if speaker else acted[::-1], _pronoun(line))
                subject = "".join((opening or referred)[:1])
                acted += [*reversed(self.named(line.narrated)), *filter(None, [speaker, subject])]
                yield Turn(line, speaker if line.spoken else "", subject)
            last = speaker

    def _shown(self, paragraph: list[Sentence], line: Sentence) -> str:
        for each in sorted(paragraph, key=lambda each: abs(each.number - line.number - 0.1)):
            if tagged := self.tagged(each):
                return tagged
        for each in paragraph:
            opening = " ".join(each.narrated.split()[:2])
            if found := [id for id, names in self.spellings.items() if mentions(opening, names)]:
                return found[0]
        return ""

    def _addressed(self, lines: list[Sentence]) -> list[str]:
        spoken = " ".join(each.spoken for each in lines)
        return [
            id
            for start, end, id in self._spans(spoken)
            if re.search(r"""(?:^|["“,] ?)$""", spoken[:start]) and spoken[end : end + 1] in tuple(",.!?")
        ]

    def _fitting(self, people: list[str], pronoun: str) -> list[str]:
        """Those whom a pronoun could mean, going by how each is named and described."""

        def pronoun_of(id: str) -> str:
            said = words(" ".join([*self.spellings.get(id, ()), self._snapshot.entities[id].description]))
            return next((key for word in said for key, own in _PRONOUNS.items() if word in own.split()), "")

        fitting = [id for id in people if not pronoun or pronoun_of(id) == pronoun]
        return fitting or [id for id in people if not pronoun_of(id)]

    def _spans(self, text: str) -> list[tuple[int, int, str]]:
        owners = {" ".join(words(name)): id for id, names in self.spellings.items() for name in names if words(name)}
        pattern = "|".join(name.replace(" ", r"\W{1,2}") for name in sorted(owners, key=len, reverse=True))
        found = re.finditer(rf"\b(?:{pattern})\b", text, re.I) if owners else ()
        return [(*each.span(), owners[key]) for each in found if (key := " ".join(words(each[0]))) in owners]


def _pronoun(line: Sentence) -> str:
    return next((word for word in words(line.narrated)[:2] if word in _PRONOUNS), "")
