"""What code alone can find in a text: who speaks, and whether a statement is plainly said."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from untold.engine.text.people import people_in
from untold.engine.text.sentences import Sentence, sentences
from untold.engine.text.words import content, coverage, mentions, negated, words
from untold.schema.records import Ids
from untold.schema.snapshot import Snapshot

PLAINLY = 0.6

_SAYING = (
    "said|says|asked|asks|replied|answered|whispered|muttered|murmured|shouted|cried|snapped|added|continued|began"
    "|exclaimed|admitted|confessed|explained|revealed|demanded|called|told"
    "|repeated|insisted|pressed|stammered|breathed|sighed|growled|hissed|spat|protested|declared|stated|responded"
)
_REPORTING = re.compile(r"\b(?:told|tells|confess\w+|admit\w+|reveal\w+|explain\w+|inform\w+|announc\w+)\b", re.I)
_LEARNING = re.compile(
    r"\b(?:reali[sz]\w+|discover\w+|learn\w+|found|finds|understood|read|proof|proved|evidence)\b", re.I
)
_UNSURE = re.compile(r"\?|\b(?:if|whether|maybe|perhaps|might|wonder\w*|little did|unaware|no idea)\b", re.I)


@dataclass(frozen=True)
class Sighting:
    """A place where a statement is plainly made."""

    sentence: int
    quote: str
    aloud: bool
    speaker: str  # Empty if the text doesn't make it clear.
    against: bool


class Evidence:
    def __init__(self, text: str, world: Snapshot, present: Ids) -> None:
        self.text = text
        self.lines = sentences(text)
        self._world = world
        self._names = {id: world.spellings(id) for id in people_in(text, present, world)}

    def line(self, number: int) -> Sentence | None:
        return self.lines[number - 1] if 1 <= number <= len(self.lines) else None

    def names(self, character: str) -> bool:
        return mentions(self.text, self._world.spellings(character))

    def tagged(self, line: Sentence) -> str:
        """Whom a speech tag in this sentence names: 'said Emma', 'Emma asked'."""
        narrated = " ".join(words(line.narrated))
        for id, names in self._names.items():
            spelled = "|".join(re.escape(" ".join(words(name))) for name in names)
            if re.search(
                rf"\b(?:{spelled}) (?:\w+ly )?(?:{_SAYING})\b|^(?:said|asked|replied|cried) (?:{spelled})\b", narrated
            ):
                return id
        return ""

    def speaker(self, line: Sentence) -> str:
        """By the nearest tag in the paragraph; else whoever its narration starts with; else not the one addressed."""
        paragraph = [each for each in self.lines if each.paragraph == line.paragraph]
        for each in sorted(paragraph, key=lambda each: abs(each.number - line.number - 0.1)):
            if tagged := self.tagged(each):
                return tagged
        for each in paragraph:
            opening = " ".join(each.narrated.split()[:2])
            if found := [id for id, names in self._names.items() if mentions(opening, names)]:
                return found[0]
        spoken = " ".join(each.spoken for each in paragraph)
        others = [id for id, names in self._names.items() if not any(_addressed(name, spoken) for name in names)]
        return others[0] if len(others) == 1 else ""

    def sightings(self, situation: str) -> Iterator[Sighting]:
        statement = self._world.situations[situation].statement
        names = [name for each in self._names.values() for name in each]
        about = [id for id, each in self._names.items() if mentions(" ".join(statement.split()[:2]), each)]
        needed = PLAINLY if len(content(statement) - content(*names)) > 2 else 1.0
        for size in (1, 2):
            for start in range(len(self.lines) - size + 1):
                run = self.lines[start : start + size]
                if run[0].paragraph != run[-1].paragraph:
                    continue
                spoken, narrated = " ".join(each.spoken for each in run), " ".join(each.narrated for each in run)
                for said, aloud in ((spoken, True), (narrated, False)):
                    if coverage(statement, said, names) < needed or _UNSURE.search(said):
                        continue
                    line = max(run, key=lambda each: coverage(statement, each.text, names))
                    reported = not aloud and bool(_REPORTING.search(said))
                    speaker = self.speaker(line) if aloud or reported else ""
                    if not self._about_the_same(about, said, speaker):
                        continue
                    if aloud or reported or _LEARNING.search(said):
                        against = negated(line.spoken if aloud else line.narrated) != negated(statement)
                        yield Sighting(
                            line.number, " ".join(each.text for each in run), aloud or reported, speaker, against
                        )

    def stands_out(self, situation: str, sighting: Sighting) -> bool:
        """Whether the words fit this statement better than any rival, and are enough to be more than chance."""
        names = [name for each in self._names.values() for name in each]

        def matched(statement: str) -> int:
            return len((content(statement) - content(*names)) & content(sighting.quote))

        rivals = [matched(each.statement) for each in self._world.rivals(situation)]
        return matched(self._world.situations[situation].statement) > max([1, *rivals])

    def _about_the_same(self, about: list[str], said: str, speaker: str) -> bool:
        """Names don't count toward a match, so 'I took it' must come from the one who did."""
        if not about or mentions(said, self._names[about[0]]):
            return True
        own = bool({"i", "my", "we"} & set(words(said)))
        return speaker in ("", about[0]) or not own


def _addressed(name: str, spoken: str) -> bool:
    return bool(re.search(rf"""(?:^|["“,] ?){re.escape(name)}[,.!?]""", spoken, re.I))
