"""What code alone can find in a text: whether a statement is plainly said."""

from collections.abc import Iterator
from dataclasses import dataclass

from untold.engine.world.snapshot import Snapshot
from untold.engine.world.text.sentences import LEARNING, REPORTING, UNSURE, Sentence
from untold.engine.world.text.speakers import Speakers
from untold.engine.world.text.words import content, coverage, mentions, negated, words
from untold.schema.records import Ids

PLAINLY = 0.6


@dataclass(frozen=True)
class Sighting:
    """A place where a statement is plainly made."""

    sentence: int
    quote: str
    aloud: bool
    speaker: str  # Empty if the text doesn't make it clear.
    against: bool


class Evidence(Speakers):
    def __init__(self, text: str, snapshot: Snapshot, present: Ids) -> None:
        super().__init__(text, snapshot, present)
        self.text = text

    def line(self, number: int) -> Sentence | None:
        return self.lines[number - 1] if 1 <= number <= len(self.lines) else None

    def names(self, character: str) -> bool:
        return mentions(self.text, self._snapshot.spellings(character))

    def sightings(self, situation: str) -> Iterator[Sighting]:
        statement = self._snapshot.situations[situation].statement
        about = [id for id, each in self.spellings.items() if mentions(" ".join(statement.split()[:2]), each)]
        needed = PLAINLY if len(content(statement) - content(*self.all_names)) > 2 else 1.0
        for size in (1, 2):
            for start in range(len(self.lines) - size + 1):
                run = self.lines[start : start + size]
                if run[0].paragraph != run[-1].paragraph:
                    continue
                spoken, narrated = " ".join(each.spoken for each in run), " ".join(each.narrated for each in run)
                for said, aloud in ((spoken, True), (narrated, False)):
                    if coverage(statement, said, self.all_names) < needed or UNSURE.search(said):
                        continue
                    line = max(run, key=lambda each: coverage(statement, each.text, self.all_names))
                    reported = not aloud and bool(REPORTING.search(said))
                    speaker = self.speaker(line) if aloud or reported else ""
                    if not self._about_the_same(about, said, speaker):
                        continue
                    if aloud or reported or LEARNING.search(said):
                        against = negated(line.spoken if aloud else line.narrated) != negated(statement)
                        yield Sighting(
                            line.number, " ".join(each.text for each in run), aloud or reported, speaker, against
                        )

    def borrowings(self, situation: str, present: Ids) -> Iterator[tuple[Sentence, str]]:
        """Where someone says its words, or is said to have done it, with none who holds it named.

        A weak writer hands the viewpoint's secret to whoever else is there. Narration must open with their name,
        since "she" may well be the viewpoint.
        """
        statement, snapshot = self._snapshot.situations[situation].statement, self._snapshot
        own = content(statement) - content(*self.all_names)
        needed = max(2, PLAINLY * len(own))
        for turn in self.turns(present) if len(own & content(self.text)) >= needed else ():
            line = turn.line
            opening = "".join(self.named(" ".join(line.text.split()[:2]))[:1])
            said, head = (line.spoken, turn.speaker) if line.spoken else (line.text, opening)
            plain = len(own & content(said)) >= needed and not UNSURE.search(said) and not negated(said)
            if head and plain and not any(snapshot.stance(id, situation) for id in self.named(said)):
                yield line, head

    def stands_out(self, situation: str, sighting: Sighting) -> bool:
        """Whether the words fit this statement better than any rival, and are enough to be more than chance."""

        def matched(statement: str) -> int:
            return len((content(statement) - content(*self.all_names)) & content(sighting.quote))

        rivals = [matched(each.statement) for each in self._snapshot.rivals(situation)]
        return matched(self._snapshot.situations[situation].statement) > max([1, *rivals])

    def _about_the_same(self, about: list[str], said: str, speaker: str) -> bool:
        """Names don't count toward a match, so 'I took it' must come from the one who did."""
        if not about or mentions(said, self.spellings[about[0]]):
            return True
        own = bool({"i", "my", "we"} & set(words(said)))
        return speaker in ("", about[0]) or not own
