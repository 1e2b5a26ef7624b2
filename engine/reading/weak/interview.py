"""Reads a passage by asking a small model small questions about it.

Such a model is good at picking which statement a text gives away, and in which sentence. It is poor at saying who
speaks and who is there to hear, so code proposes those, and the model is asked only to confirm them.
It finds no new facts, and misses some faults, so its silence never counts as a clean bill.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Literal

from untold.engine.reading.weak.plain import dead_acting
from untold.engine.reading.weak.questions import NONE, Kind, Question, Questioner
from untold.engine.world.snapshot import Snapshot
from untold.engine.world.text.sentences import Sentence
from untold.engine.world.text.speakers import LEARNING, REPORTING, SAYING, Speakers
from untold.engine.world.text.words import content, negated, words
from untold.schema.proposals import AuthoredClaim, AuthoredFault, ProposedStudy
from untold.schema.readings import Passage, Reading
from untold.schema.records import Ids

STRETCH_WORDS = 250
QUESTIONS_PER_STRETCH = 20
OPTIONS = (10, 4, 3)  # How many statements are offered for a stretch's first, second and third disclosure.
CLASHES = 3  # How many of a stretch's sentences are held against a fact.

_UNFINISHED = re.compile(r"""(?:\?|—|--)["”’'»]*$""")
_KNOWING = re.compile(r"(?:\w+ ){1,2}(?:knew|knows) that\b")
_SAYING = re.compile(rf"\b(?:{SAYING})\b")


@dataclass(frozen=True)
class _Event:
    situation: str
    line: Sentence
    how: Literal["told", "denied", "found", "used"]
    by: str
    to: Ids = ()
    unseen: Ids = ()


def interview(passage: Passage, snapshot: Snapshot, questioner: Questioner) -> Reading:
    return _Interview(passage, snapshot, questioner).reading()


def _stretches(lines: Sequence[Sentence]) -> list[list[Sentence]]:
    """The text in pieces that a small model can hold, cut between paragraphs unless one is very long."""
    pieces: list[list[Sentence]] = []
    size = 0
    for line in lines:
        opens = not pieces or line.paragraph != pieces[-1][-1].paragraph
        if not pieces or size >= (STRETCH_WORDS if opens else 2 * STRETCH_WORDS):
            pieces.append([])
            size = 0
        pieces[-1].append(line)
        size += len(words(line.text))
    return pieces


class _Interview:
    def __init__(self, passage: Passage, snapshot: Snapshot, questioner: Questioner) -> None:
        self._passage = passage
        self._snapshot = snapshot
        self._questioner = questioner
        self._speakers = Speakers(passage.text, snapshot, (*passage.present, *passage.spoken_of), passage.form)
        self._lines = self._speakers.lines
        self._turns = {turn.line.number: turn for turn in self._speakers.turns(passage.present)}
        self._people = self._speakers.people
        self._names = content(*self._speakers.all_names)
        self._questions_left = 0

    def reading(self) -> Reading:
        claims: list[AuthoredClaim] = []
        faults: list[AuthoredFault] = []
        for stretch in _stretches(self._lines):
            self._questions_left = QUESTIONS_PER_STRETCH
            # Questions about the whole stretch come first and together, while the server has it cached.
            events = list(self._events(stretch))
            claims += [self._claim(event) for event in events]
            faults += [*self._dead(stretch), *self._contradictions(stretch, events)]
        proposal = ProposedStudy(first="", second="", events=tuple(claims), faults=tuple(faults))
        return Reading(proposal, self._people, self._passage.situations, judged=False)

    def _choose(self, kind: Kind, lines: list[Sentence], options: Sequence[str], **about: str) -> int | None:
        if self._questions_left == 0:
            return None
        self._questions_left -= 1
        return self._questioner.choose(Question(kind=kind, lines=lines, options=options, **about))

    def _ask(self, kind: Kind, lines: list[Sentence], options: Sequence[str], **about: str) -> str | None:
        index = self._choose(kind, lines, options, **about)
        return None if index is None else options[index]

    def _events(self, stretch: list[Sentence]) -> Iterator[_Event]:
        left = [id for id in self._passage.situations if not self._snapshot.situations[id].common]
        cited: list[Sentence] = []
        for count in OPTIONS:
            offered = self._likeliest(left, [line for line in stretch if line not in cited], count)
            situation = self._further(offered, stretch) if cited else self._first(offered, stretch)
            if not situation:
                return
            texts = [line.text for line in stretch]
            index = self._choose("sentence", stretch, texts, statement=self._statement(situation))
            if index is None or stretch[index] in cited:
                return
            cited.append(line := stretch[index])
            event = (
                self._spoken(situation, line, stretch)
                if self._aloud(line, stretch)
                else self._narrated(situation, line, stretch)
            )
            if event:
                yield event
            settled = {situation, *(rival.id for rival in self._snapshot.rivals(situation))}
            left = [id for id in left if id not in settled]

    def _first(self, offered: list[str], stretch: list[Sentence]) -> str | None:
        """Offered "none", a small model takes it over any paraphrase. So it must choose, and is then asked if it is so.

        It doubts much that is so. What has words in common with the text therefore gets a second chance.
        """
        chosen = self._pick(offered, stretch) if len(offered) > 1 else next(iter(offered), None)
        if chosen and self._shown(chosen, stretch):
            return chosen
        echoed = [id for id in self._likeliest(offered, stretch, OPTIONS[-1]) if self._shared(id, stretch)[0]]
        return self._pick(echoed, stretch, NONE)

    def _further(self, offered: list[str], stretch: list[Sentence]) -> str | None:
        chosen = self._pick(offered, stretch, NONE)
        return chosen if chosen and self._shown(chosen, stretch) else None

    def _pick(self, situations: list[str], stretch: list[Sentence], *others: str) -> str | None:
        options = (*map(self._statement, situations), *others)
        index = self._choose("statement", stretch, options) if situations else None
        return None if index is None or index >= len(situations) else situations[index]

    def _shown(self, situation: str, stretch: list[Sentence]) -> bool:
        return self._ask("shown", stretch, ("yes", "no"), statement=self._statement(situation)) == "yes"

    def _likeliest(self, situations: list[str], lines: list[Sentence], count: int) -> list[str]:
        best = sorted(situations, key=lambda id: self._shared(id, lines), reverse=True)[:count]
        return [id for id in situations if id in best]

    def _shared(self, situation: str, lines: list[Sentence]) -> tuple[int, int]:
        """How many of a statement's words the lines have: without names, and with them."""
        common = content(self._statement(situation)) & content(*(line.text for line in lines))
        return len(common - self._names), len(common)

    def _aloud(self, line: Sentence, stretch: list[Sentence]) -> bool:
        """What stands in quotation marks may be a letter, if someone is alone, or reads while nobody talks."""
        talks = any(other.cue or (other.spoken and _SAYING.search(other.narrated)) for other in stretch)
        reads = any(LEARNING.search(other.narrated) for other in stretch)
        return bool(line.spoken) and len(self._passage.present) > 1 and (talks or not reads)

    def _spoken(self, situation: str, line: Sentence, stretch: list[Sentence]) -> _Event | None:
        speaker = None if _UNFINISHED.search(line.spoken) else self._speaker(situation, line, stretch)
        if not speaker:
            return None
        statement = self._statement(situation)
        denied = False
        if self._may_deny(line.spoken, statement):
            answer = self._ask(
                "denial", stretch, ("affirms", "denies"), statement=statement, speaker=self._called(speaker)
            )
            denied = answer == "denies"
        to, unseen = self._listeners(situation, speaker, line, stretch)
        if not to and not unseen:
            return None if denied else _Event(situation, line, "used", speaker)
        return _Event(situation, line, "denied" if denied else "told", speaker, to, unseen)

    def _may_deny(self, speech: str, statement: str) -> bool:
        """Whether a "not" comes before one of the statement's own words."""
        own, said = content(statement) - self._names, speech.split()
        echoes = [index for index, word in enumerate(said) if own & content(word)]
        return bool(echoes) and negated(" ".join(said[: echoes[-1]])) != negated(statement)

    def _speaker(self, situation: str, line: Sentence, stretch: list[Sentence]) -> str | None:
        """Nobody is accused of knowing too much on one guess alone, whether code's or the model's."""
        tagged = [id for other in self._paragraph(line) if (id := self._speakers.tagged(other))]
        guess = self._turns[line.number].speaker
        if guess and (guess in tagged or self._snapshot.stance(guess, situation)):
            return guess
        addressed = self._speakers.addressed(self._paragraph(line))
        able = [id for id in self._passage.present if id not in addressed]
        if guess and self._snapshot.situations[situation].true:
            if len(able) < 2:
                return guess
            names = [self._called(id) for id in able]
            if self._ask("speaker", stretch, names, quote=line.spoken) == self._called(guess):
                return guess
        # Someone who says "I" of their own secret may be named nowhere in the text.
        own = self._snapshot.names.opening(self._statement(situation))
        spoken_of = self._snapshot.names.people_in(" ".join(other.spoken for other in self._paragraph(line)))
        if own and own in self._people and own not in spoken_of and not {"i", "my"}.isdisjoint(words(line.spoken)):
            able.append(own)
        informed = [id for id in able if self._snapshot.stance(id, situation) and self._snapshot.entities[id].living]
        if informed:
            return min(informed, key=lambda id: id in spoken_of)
        if self._snapshot.situations[situation].true:
            return None
        # Anyone can make up a lie, but whoever knows better has a reason to.
        rivals = self._snapshot.rivals(situation)
        liars = [id for id in able if any(self._snapshot.holds(id, rival.id) for rival in rivals if rival.true)]
        if len(liars) == 1:
            return liars[0]
        return guess or next((id for id in able if id != self._reacting(None, line)), None)

    def _narrated(self, situation: str, line: Sentence, stretch: list[Sentence]) -> _Event | None:
        if teller := self._teller(situation, line):
            to, unseen = self._listeners(situation, teller, line, stretch)
            if to or unseen:
                return _Event(situation, line, "told", teller, to, unseen)
        subject = self._subject(situation, line)
        if not subject:
            return None
        if self._snapshot.holds(subject, situation) or _KNOWING.match(line.narrated):
            return _Event(situation, line, "used", subject)
        options = ("tells", "finds", "knows")
        answer = self._ask("narration", stretch, options, statement=self._statement(situation))
        if answer == "finds":
            return _Event(situation, line, "found", subject)
        return _Event(situation, line, "used", subject) if answer == "knows" else None

    def _teller(self, situation: str, line: Sentence) -> str | None:
        """In reported speech: whoever the verb's own clause names, or for a "she", someone earlier who could know."""
        lead = [other for other in self._paragraph(line) if other.number <= line.number]
        for other in reversed(lead[-3:]):
            if verb := REPORTING.search(other.narrated) or (other == line and _SAYING.search(other.narrated)):
                if named := self._there(other.narrated[: verb.start()].rpartition(",")[2]):
                    return named[0]
                earlier = self._snapshot.names.people_in(" ".join(sentence.narrated for sentence in lead))
                holders = (id for id in (*earlier, *self._passage.present) if self._snapshot.stance(id, situation))
                return next((id for id in holders if self._snapshot.entities[id].living), None)
        return None

    def _subject(self, situation: str, line: Sentence) -> str | None:
        """Whom the narration follows: the first to act in the sentence, its paragraph or an earlier one."""
        involved = self._snapshot.situations[situation].involves
        if (
            opening := self._snapshot.names.opening(line.narrated)
        ) in self._passage.present and opening not in involved:
            return opening
        if self._passage.narrator:
            return self._passage.narrator
        earlier = self._lines[: line.number]
        for _, paragraph in groupby(reversed(earlier), key=lambda other: other.paragraph):
            subjects = [self._turns[other.number].subject for other in paragraph]
            if named := [id for id in subjects if id in self._passage.present]:
                return named[-1]
        return self._passage.present[0] if self._passage.present else None

    def _listeners(self, situation: str, speaker: str, line: Sentence, stretch: list[Sentence]) -> tuple[Ids, Ids]:
        """Those who seem to hear it openly, and those who seem to overhear."""
        others = [id for id in self._passage.present if id != speaker]
        company = [id for id in others if self._last_seen(id, line) or id in self._there(line.narrated)]
        to, unseen = [], []
        for id in others:
            if (stance := self._snapshot.stance(id, situation)) and stance.stance == "knows":
                continue
            answers = id == self._reacting(speaker, line) and (id in company or not company)
            if line.spoken and (len(others) == 1 or answers or id in self._speakers.addressed(self._paragraph(line))):
                to.append(id)
                continue
            about = {
                "statement": self._statement(situation),
                "person": self._called(id),
                "speaker": self._called(speaker),
            }
            if id in company:
                options = ("there", "hidden", "away") if line.spoken else ("there", "hidden", "away", "absent")
                answer = self._ask("whereabouts", stretch, options, **about)
            else:  # Whoever is first seen later has most likely come in later, so only eavesdropping counts.
                answer = self._ask("newcomer", stretch, ("overhears", "told", "misses", "absent"), **about)
            if answer == "there":
                to.append(id)
            elif answer in ("hidden", "overhears"):
                unseen.append(id)
        if line.spoken and company and not (to or unseen or any(self._snapshot.holds(id, situation) for id in company)):
            # The speaker is talking to somebody, and most likely to whoever was last seen.
            to.append(max(company, key=lambda id: (self._last_seen(id, line) or line).number))
        return tuple(to), tuple(unseen)

    def _claim(self, event: _Event) -> AuthoredClaim:
        def numbers(listeners: Ids) -> tuple[int, ...]:
            return tuple(self._people.index(id) + 1 for id in listeners if self._within_hearing(id, event.line))

        return AuthoredClaim(
            statement=self._passage.situations.index(event.situation) + 1,
            sentence=event.line.number,
            how=event.how,
            by=self._people.index(event.by) + 1,
            to=numbers(event.to),
            unseen=numbers(event.unseen),
        )

    def _within_hearing(self, person: str, line: Sentence) -> bool:
        """Shown a whole scene, a small model has everyone hear. So it is shown only where this person was last seen."""
        seen = self._last_seen(person, line)
        if not seen or person in (*self._speakers.addressed(self._paragraph(line)), *self._there(line.narrated)):
            return True
        following = (turn for turn in self._turns.values() if turn.line.paragraph == line.paragraph + 1)
        if (reply := next(following, None)) and reply.speaker == person:
            return True
        if seen.paragraph == line.paragraph - 1 and person == self._reacting(None, line):
            return True
        excerpt = self._lines[seen.number - 1 : min(seen.number + 2, line.number - 1)]
        options = ("stays", "leaves", "listens", "sleeps")
        return self._ask("before", excerpt, options, person=self._called(person)) in ("stays", "listens")

    def _last_seen(self, person: str, line: Sentence) -> Sentence | None:
        for earlier in reversed(self._lines[: line.number - 1]):
            if person in self._there(earlier.narrated) or person == self._turns[earlier.number].speaker:
                return earlier
        return None

    def _reacting(self, speaker: str | None, line: Sentence) -> str | None:
        """Who else first speaks or acts in the next paragraph."""
        turns = [turn for turn in self._turns.values() if turn.line.paragraph == line.paragraph + 1]
        people = (turn.speaker or self._snapshot.names.opening(turn.line.narrated) for turn in turns)
        return next((id for id in people if id and id != speaker), None)

    def _dead(self, stretch: list[Sentence]) -> Iterator[AuthoredFault]:
        for id, line in dead_acting(self._speakers, stretch, self._snapshot):
            excerpt = self._lines[max(line.number - 3, 0) : line.number]
            if self._ask("dead", excerpt, ("memory", "dream", "happening"), person=self._called(id)) == "happening":
                yield AuthoredFault(kind="dead", about=self._people.index(id) + 1, sentence=line.number)

    def _contradictions(self, stretch: list[Sentence], events: list[_Event]) -> Iterator[AuthoredFault]:
        """Holds each of a few sentences against a public fact. Held against secrets, they raise false alarms."""
        conveyed = {event.situation for event in events}
        facts = [id for id in self._passage.situations if self._snapshot.situations[id].common and id not in conveyed]
        pairs = [(self._bearing(id, line), id, line) for id in facts for line in stretch if not line.spoken]
        for bearing, id, line in sorted(pairs, key=lambda pair: -pair[0])[:CLASHES]:
            if bearing >= 2 and self._clashes(id, line):
                about = self._passage.situations.index(id) + 1
                yield AuthoredFault(kind="contradiction", about=about, sentence=line.number)

    def _clashes(self, situation: str, line: Sentence) -> bool:
        """Asked in two ways, since either alone raises false alarms."""
        statement = self._statement(situation)
        return (
            self._ask("possible", [line], ("possible", "impossible"), statement=statement) == "impossible"
            and self._ask("clash", [line], ("clashes", "fits"), statement=statement) == "clashes"
        )

    def _bearing(self, id: str, line: Sentence) -> int:
        """The words that they share. To be about the same person or thing counts as one more."""
        situation = self._snapshot.situations[id]
        shared = len((content(situation.statement) - self._names) & content(line.text))
        about = {self._turns[line.number].subject, *self._snapshot.names.named(line.text, "object", "location")}
        return shared if about.isdisjoint(situation.involves) else shared + 1

    def _statement(self, situation: str) -> str:
        return self._snapshot.situations[situation].statement

    def _called(self, person: str) -> str:
        """By the name that the text uses most, since the model is shown no list of aliases."""
        return max(self._snapshot.names.spellings(person), key=self._passage.text.count)

    def _there(self, text: str) -> list[str]:
        return [id for id in self._snapshot.names.people_in(text) if id in self._passage.present]

    def _paragraph(self, line: Sentence) -> list[Sentence]:
        return [other for other in self._lines if other.paragraph == line.paragraph]
