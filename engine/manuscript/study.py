"""Reads a manuscript part by part, in a world held in memory: its people first, then what happens."""

import re
import zlib
from dataclasses import dataclass, replace

from untold.engine.llm.asking import TRIES
from untold.engine.reading.gate.cast import Casting, admit_cast
from untold.engine.reading.path import read_weakly, read_well
from untold.engine.reading.reader import Reader
from untold.engine.world.beliefs.scenes import add_entities, after_text
from untold.engine.world.groups import party_in
from untold.engine.world.snapshot import Snapshot
from untold.engine.world.text.words import content, one_line, words
from untold.engine.world.time.chronicle import Chronicle
from untold.engine.world.time.order import Spot, Timing
from untold.schema.errors import InputError
from untold.schema.manuscripts import Part, Setup
from untold.schema.names import fold
from untold.schema.readings import Passage, Verdict
from untold.schema.records import (
    Account,
    Disclosure,
    Entity,
    Ids,
    Record,
    Scene,
    Situation,
    StoredStep,
    Story,
    scene_id,
)
from untold.schema.settings import Rules
from untold.schema.steps import Wait

STATEMENTS, PEOPLE = 30, 12
WEIGHTY = 0.7
LEAD_IN = 60  # Words.

_DATED = re.compile(r"\b\d{4}\b|^A\.? ?D\.? \d|^Day \d", re.I)


@dataclass(frozen=True)
class Studied:
    part: Part
    scene: Scene
    setup: Setup
    verdict: Verdict
    timing: Timing
    before: Snapshot  # The world at its moment of the story.


class Study:
    """What the model is asked depends only on a part's text and on what bears on it, so its answers can be kept."""

    def __init__(
        self, snapshot: Snapshot, story: Story, reader: Reader, rules: Rules, last: Scene | None = None
    ) -> None:
        self.snapshot = Snapshot(map(_lean, snapshot.records.values()), snapshot.tick)
        self._chronicle = Chronicle(self.snapshot, rules)
        self._spot = Spot()  # That of the part being read.
        self._story = story
        self._reader = reader
        self._rules = rules
        self._last = last

    def read(self, part: Part, source: str) -> Studied:
        casting, verdict, timing = self._reading(part)
        setup, last = casting.setup, self._last
        number, chapter = 1, 1
        if last:
            same_chapter = (last.title, last.source) == (part.chapter, source)
            number = last.number + 1
            chapter = last.chapter if same_chapter else last.chapter + 1
        scene = Scene(
            id=scene_id(self._story.id, number),
            story=self._story.id,
            number=number,
            text=part.text,
            summary=verdict.summary,
            role="side",
            move="reveal" if verdict.aired else "conceal",
            happened=verdict.judged,
            model=self._reader.name,
            why="The writer's own.",
            viewpoint=setup.viewpoint,
            present=setup.present,
            location=setup.location,
            shown=tuple(sorted(verdict.situations)),
            chapter=chapter,
            chapter_last=number,
            title=part.chapter,
            source=source,
            continues=part.continues,
        )
        steps, dropped = verdict.steps, (*casting.dropped, *verdict.dropped)
        if setup.date and not timing.date:
            dropped += (f'the date "{setup.date}", which can\'t be placed',)
        if setup.then_passes and self._can_place(f"{setup.then_passes} later") and not timing.flashback:
            steps += (Wait(wait=setup.then_passes),)
        verdict = replace(verdict, entities=casting.entities, steps=steps, dropped=dropped)
        before = Snapshot(
            (
                record
                for record in self.snapshot.records.values()
                if not isinstance(record, StoredStep | Disclosure | Scene)
            ),
            self.snapshot.tick,
        )
        studied = Studied(part, scene, setup, verdict, timing, before)
        self.snapshot.put(Entity(id=self._story.reader, kind="reader", name="Reader"))
        after_text(self._chronicle, replace(verdict, recollections=()), scene.model_copy(update={"text": ""}), timing)
        self._last = scene
        return studied

    def _reading(self, part: Part) -> tuple[Casting, Verdict, Timing]:
        """It leaves the snapshot at the part's moment of the story."""
        reader, text, last = self._reader, part.text, self._last
        before = tuple(id for id in last.present if id in self.snapshot.entities) if last else ()
        party = party_in(text, self.snapshot, before)
        begun = Passage(
            text, (), form=part.form, authored=True, spoken_of=self._known(text, (*before, *party)), party=party
        )
        if last and part.continues:
            begun = replace(begun, present=before, lead_in=" ".join(last.text.split()[-LEAD_IN:]))
        for seed in range(seed_of(text), seed_of(text) + TRIES):
            proposal = reader.setup(begun, self.snapshot, last.location if last else None, not last, seed)
            if not proposal:
                continue
            timing = self._go_to(part, one_line(proposal.date, 60), proposal.timing == "flashback")
            casting = admit_cast(text, proposal, begun.spoken_of, self.snapshot, party)
            verdict = read_well(*self._passage(begun, casting), reader, self._rules, seed)
            if verdict:
                return casting, verdict, timing
            self._chronicle.go_to()
        # A model that couldn't read the part isn't trusted on who is in it either.
        timing = self._go_to(part, "", flashback=False)
        casting = admit_cast(text, reader.weak.cast(begun, self.snapshot), (), self.snapshot, party)
        return casting, read_weakly(*self._passage(begun, casting), reader, self._rules), timing

    def _go_to(self, part: Part, date: str, flashback: bool) -> Timing:
        """A chapter's heading may be its date, as in a diary or a chronicle."""
        opens_chapter = not self._last or self._last.title != part.chapter
        heading = part.headings[-1] if opens_chapter and part.headings and _DATED.search(part.headings[-1]) else ""
        dates = (re.sub(r"^A\.? ?D\.? ", "", heading), date)
        timing = Timing(next(filter(self._can_place, filter(None, dates)), None), flashback, part.continues)
        self._spot = self._chronicle.for_scene(self._story.id, timing)
        self._chronicle.go_to(self._spot.start(self.snapshot.tick + 1))
        return timing

    def _can_place(self, date: str) -> bool:
        try:
            self._chronicle.for_scene(self._story.id, Timing(date))
        except InputError:
            return False
        return True

    def _known(self, text: str, before: Ids) -> Ids:
        """Whom the model is told of, so that it doesn't list them again under another name.

        They are those whom the text names, those just seen, anyone whose name is a word of the text or begins one,
        some of the dead, who would otherwise come back to life, and all of a small cast that the writer described.
        """
        people = self.snapshot.of_kind("character")
        known = set(self.snapshot.names.people_in(text, before))
        long_words = {word for word in words(text) if len(word) > 3}
        known.update(person.id for person in people if long_words.intersection(words(person.name)))
        capitalised = {fold(word) for word in re.findall(r"\w{4,}", text) if word[0].isupper()}
        known.update(person.id for person in people if any(word.startswith(fold(person.name)) for word in capitalised))
        known.update([person.id for person in people if not person.living][-PEOPLE:])
        described = [person.id for person in people if person.description]
        if len(described) <= PEOPLE:
            known.update(described)
        return tuple(sorted(known))

    def _passage(self, begun: Passage, casting: Casting) -> tuple[Passage, Snapshot]:
        snapshot, setup = self.snapshot.copy(), casting.setup
        add_entities(snapshot, casting.entities)
        people = snapshot.names.people_in(begun.text, (*setup.present, *casting.spoken_of))
        ids = bearing_on(begun.text, people, snapshot)
        # A statement may name someone whom the text only ever calls "she".
        situations = [snapshot.situations[id] for id in ids]
        involved = {id for situation in situations for id in (*situation.involves, *situation.by)}
        about = sorted(id for id in involved if snapshot.entities[id].kind == "character")
        passage = replace(
            begun,
            present=setup.present,
            viewpoint=setup.viewpoint,
            situations=ids,
            date=self._spot.date,
            minute=self._spot.minute,
            flashback=self._spot.flashback,
            narrator=setup.viewpoint if setup.first_person else None,
            spoken_of=(*casting.spoken_of, *about[: 2 * PEOPLE]),
        )
        return passage, snapshot


def seed_of(text: str) -> int:
    return zlib.crc32(" ".join(words(text)).encode())


def bearing_on(text: str, people: Ids, snapshot: Snapshot) -> Ids:
    """The situations that a text may touch: by its words, and by whom they matter to.

    A situation drawn from earlier text must share words with this one, or be weighty. That way an edit to one part
    changes what is asked about few others, and few are read again.
    """
    names = content(*(name for person in snapshot.of_kind("character") for name in (person.name, *person.aliases)))
    said, there = content(text) - names, set(people)

    def score(situation: Situation) -> float:
        stated = content(situation.statement) - names
        shared = len(stated & said) / max(len(stated), 1)
        near = not there.isdisjoint((*situation.involves, *situation.concerns, *situation.by))
        if situation.quote and shared < (0.2 if near else 0.5) and not (near and situation.importance >= WEIGHTY):
            return 0
        return 0.01 + 2 * shared + situation.importance * (1 if near else 0.3)

    scores = {id: score(situation) for id, situation in snapshot.situations.items()}
    ranked = sorted((id for id in scores if scores[id]), key=lambda id: (-scores[id], id))
    return tuple(sorted(ranked[:STATEMENTS]))


def _lean(record: Record) -> Record:
    """Without the prose, so that a long book takes no more memory than its facts do."""
    if isinstance(record, Scene):
        return record.model_copy(update={"text": "", "prompt": None})
    return record.model_copy(update={"text": ""}) if isinstance(record, Account) else record
