"""What code alone can find in a text: who is plainly there, and whether a statement is plainly said."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from untold.engine.world.snapshot import Snapshot
from untold.engine.world.text.sentences import Sentence
from untold.engine.world.text.speakers import LEARNING, REPORTING, SAYING, UNSURE, Speakers
from untold.engine.world.text.words import content, coverage, negated, plain_words, words
from untold.schema.proposals import AuthoredClaim, AuthoredFault, ProposedPerson, ProposedSetup, ProposedStudy
from untold.schema.readings import Passage, Reading
from untold.schema.steps import Discover, Speech, against

PLAINLY = 0.6

_NAME = r"(?:(?:Mr|Mrs|Ms|Miss|Dr)\.? )?[^\W\da-z_][^\W\d_]+(?: [^\W\da-z_][^\W\d_]+){0,2}"
_TAG = re.compile(rf"""[,?!—]["”’'] (?:(?:{SAYING}) ({_NAME})|({_NAME}) (?:{SAYING}))\b|^({_NAME}) said, ["“]""", re.M)
_EARLIER = re.compile(r"\b(?:had|would|used to)\b")
_CLAUSE = r"(?:^|, |\b(?:and|but|when|while|then|as) )"


def plain_cast(passage: Passage, snapshot: Snapshot) -> ProposedSetup:
    """Those who plainly speak or act."""
    speakers = Speakers(passage.text, snapshot, (), passage.form)
    tagged = {
        name for found in _TAG.findall(passage.text) for name in found if name[:1].isupper() and plain_words(name)
    }
    tagged |= {line.cue.partition("(")[0].strip().title() for line in speakers.lines if line.cue}
    new = [name for name in sorted(tagged, key=lambda name: (-len(name), name)) if not snapshot.names.people_in(name)]
    names = [*new, *map(snapshot.name, speakers.actors())]
    return ProposedSetup(people=tuple(ProposedPerson(name=name, here=True) for name in names))


def plain_reading(passage: Passage, snapshot: Snapshot) -> Reading:
    finder = _Finder(passage, snapshot)
    events = [claim for situation in passage.situations for claim in finder.claims(situation)]
    proposal = ProposedStudy(first="", second="", events=tuple(events), faults=tuple(finder.dead_speaking()))
    return Reading(proposal, finder.people, passage.situations, judged=False)


def dead_acting(speakers: Speakers, lines: list[Sentence], snapshot: Snapshot) -> Iterator[tuple[str, Sentence]]:
    """Where each dead person first acts. It may still be a dream."""
    for id in speakers.people:
        if not snapshot.entities[id].living and (line := first_act(speakers, id, lines, snapshot)):
            yield id, line


def first_act(speakers: Speakers, id: str, lines: list[Sentence], snapshot: Snapshot) -> Sentence | None:
    """Where someone first speaks or opens a clause, in the story's own tense."""
    opens = re.compile(rf"{_CLAUSE}{re.escape(snapshot.name(id))} (?!was\b|died\b)\w", re.I)
    for line in lines:
        acts = opens.search(speakers.in_full(line.narrated)) or (line.spoken and speakers.tagged(line) == id)
        if acts and not _EARLIER.search(line.narrated):
            return line
    return None


@dataclass(frozen=True)
class _Sighting:
    """A place where a statement is plainly made."""

    line: Sentence
    quote: str
    aloud: bool
    speaker: str | None
    against: bool


class _Finder:
    def __init__(self, passage: Passage, snapshot: Snapshot) -> None:
        self._passage = passage
        self._snapshot = snapshot
        self._speakers = Speakers(passage.text, snapshot, passage.present, passage.form)
        self._names = self._speakers.all_names
        self.people = self._speakers.people
        named = snapshot.names.people_in(passage.text)
        self._there = [id for id in passage.present if id == passage.viewpoint or id in named]

    def claims(self, situation: str) -> Iterator[AuthoredClaim]:
        """What is plainly said, by a speaker who is named or was planned; and a planned discovery plainly made."""
        passage, statement = self._passage, self._passage.situations.index(situation) + 1
        plan = next((step for step in passage.planned if step.situation == situation), None)
        if not plan and not passage.authored:
            for line, head in self._borrowings(situation):
                yield AuthoredClaim(statement=statement, sentence=line.number, how="used", by=self._number(head))
        for sighting in self._sightings(situation):
            if sighting.against != bool(plan and against(plan)) or not (plan or self._stands_out(situation, sighting)):
                continue
            speaker = sighting.speaker or (plan.speaker if isinstance(plan, Speech) else None)
            hidden = [id for id in plan.unseen if id in self._there and id != speaker] if plan else []
            cited = {"statement": statement, "sentence": sighting.line.number, "unseen": self._numbers(hidden)}
            if isinstance(plan, Discover) and not (speaker and self._snapshot.stance(speaker, situation)):
                finders = self._numbers([id for id in plan.by if id in self._there])
                how = "disproved" if sighting.against else "found"
                yield AuthoredClaim.model_validate({**cited, "how": how, "to": finders})
            elif sighting.aloud and speaker:
                to = self._numbers([id for id in self._there if id != speaker and id not in hidden])
                how = "denied" if sighting.against else "told"
                yield AuthoredClaim.model_validate({**cited, "how": how, "by": self._number(speaker), "to": to})

    def dead_speaking(self) -> Iterator[AuthoredFault]:
        for line in self._speakers.lines:
            if line.spoken and (speaker := self._speakers.tagged(line)) and not self._snapshot.entities[speaker].living:
                yield AuthoredFault(kind="dead", about=self._number(speaker), sentence=line.number)

    def _number(self, person: str) -> int:
        return self.people.index(person) + 1 if person in self.people else 0

    def _numbers(self, people: list[str]) -> tuple[int, ...]:
        return tuple(map(self._number, people))

    def _sightings(self, situation: str) -> Iterator[_Sighting]:
        statement, lines = self._snapshot.situations[situation].statement, self._speakers.lines
        about = self._snapshot.names.opening(statement)
        needed = PLAINLY if len(content(statement) - content(*self._names)) > 2 else 1.0
        for run in (lines[start : start + size] for size in (1, 2) for start in range(len(lines) - size + 1)):
            if run[0].paragraph != run[-1].paragraph:
                continue
            spoken, narrated = " ".join(line.spoken for line in run), " ".join(line.narrated for line in run)
            for said, aloud in ((spoken, True), (narrated, False)):
                if coverage(statement, said, self._names) < needed or UNSURE.search(said):
                    continue
                line = max(run, key=lambda line: coverage(statement, line.text, self._names))
                reported = not aloud and bool(REPORTING.search(said))
                speaker = self._speakers.speaker(line) if aloud or reported else None
                if self._about_the_same(about, said, speaker) and (aloud or reported or LEARNING.search(said)):
                    denies = negated(line.spoken if aloud else line.narrated) != negated(statement)
                    yield _Sighting(line, " ".join(line.text for line in run), aloud or reported, speaker, denies)

    def _borrowings(self, situation: str) -> Iterator[tuple[Sentence, str]]:
        """Where someone says its words, or is said to have done it, with none who holds it named.

        A weak writer hands the viewpoint's secret to whoever else is there. Narration must open with their name,
        since "she" may well be the viewpoint.
        """
        snapshot = self._snapshot
        own = content(snapshot.situations[situation].statement) - content(*self._names)
        needed = max(2, PLAINLY * len(own))
        for turn in (
            self._speakers.turns(self._passage.present) if len(own & content(self._passage.text)) >= needed else ()
        ):
            line = turn.line
            said, head = (line.spoken, turn.speaker) if line.spoken else (line.text, snapshot.names.opening(line.text))
            plain = len(own & content(said)) >= needed and not UNSURE.search(said) and not negated(said)
            if head and plain and not any(snapshot.stance(id, situation) for id in snapshot.names.people_in(said)):
                yield line, head

    def _stands_out(self, situation: str, sighting: _Sighting) -> bool:
        """Whether the words fit this statement better than any rival, and are enough to be more than chance."""

        def matched(statement: str) -> int:
            return len((content(statement) - content(*self._names)) & content(sighting.quote))

        rivals = [matched(rival.statement) for rival in self._snapshot.rivals(situation)]
        return matched(self._snapshot.situations[situation].statement) > max([1, *rivals])

    def _about_the_same(self, about: str | None, said: str, speaker: str | None) -> bool:
        """Names don't count toward a match, so 'I took it' must come from the one who did."""
        if not about or about in self._snapshot.names.people_in(said):
            return True
        return speaker in (None, about) or {"i", "my", "we"}.isdisjoint(words(said))
