"""Reads a manuscript part by part, in a world held in memory: its people first, then what happens."""

import zlib
from dataclasses import dataclass, replace

from untold.engine.llm.asking import TRIES
from untold.engine.reading.gate.cast import Casting, admit_cast
from untold.engine.reading.path import read_weakly, read_well
from untold.engine.reading.reader import Reader
from untold.engine.world.beliefs.scenes import after_text, with_entities
from untold.engine.world.snapshot import Snapshot
from untold.engine.world.text.words import content, words
from untold.schema.manuscripts import Part, Setup
from untold.schema.readings import Passage, Verdict
from untold.schema.records import Account, Disclosure, Ids, Scene, Situation, Story, scene_id
from untold.schema.settings import Rules

STATEMENTS, PEOPLE = 30, 12
WEIGHTY = 0.7
LEAD_IN = 60  # Words.


@dataclass(frozen=True)
class Studied:
    part: Part
    scene: Scene
    setup: Setup
    verdict: Verdict
    before: Snapshot


class Study:
    """What the model is asked depends only on a part's text and on what bears on it, so its answers can be kept."""

    def __init__(
        self, snapshot: Snapshot, story: Story, reader: Reader, rules: Rules, last: Scene | None = None
    ) -> None:
        self.snapshot = _lean(snapshot)
        self._story = story
        self._reader = reader
        self._rules = rules
        self._last = last

    def read(self, part: Part, source: str) -> Studied:
        casting, verdict = self._casting_and_verdict(part)
        number, setup, last = self._last.number + 1 if self._last else 1, casting.setup, self._last
        chapter = last.chapter + (last.title != part.chapter or last.source != source) if last else 1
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
            location=None if setup.timing == "flashback" else setup.location,
            shown=tuple(sorted(verdict.situations)),
            chapter=chapter,
            chapter_last=number,
            title=part.chapter,
            source=source,
        )
        verdict = replace(verdict, entities=casting.entities, dropped=(*casting.dropped, *verdict.dropped))
        studied = Studied(part, scene, setup, verdict, self.snapshot)
        self.snapshot, self._last = _lean(after_text(self.snapshot, verdict, self._rules, scene)), scene
        return studied

    def _casting_and_verdict(self, part: Part) -> tuple[Casting, Verdict]:
        reader, text, last = self._reader, part.text, self._last
        before = tuple(id for id in last.present if id in self.snapshot.entities) if last else ()
        begun = Passage(text, (), form=part.form, authored=True, spoken_of=self._known(text, before))
        if last and part.continues:
            begun = replace(begun, present=before, lead_in=" ".join(last.text.split()[-LEAD_IN:]))
        for seed in range(seed_of(text), seed_of(text) + TRIES):
            if proposal := reader.setup(begun, self.snapshot, last.location if last else None, not last, seed):
                casting = admit_cast(text, proposal, begun.spoken_of, self.snapshot)
                if verdict := read_well(*self._passage(begun, casting), reader, self._rules, seed):
                    return casting, verdict
        # Whom a reader listed counts for no more than its reading.
        casting = admit_cast(text, reader.weak.cast(begun, self.snapshot), (), self.snapshot)
        return casting, read_weakly(*self._passage(begun, casting), reader, self._rules)

    def _known(self, text: str, before: Ids) -> Ids:
        """Those who share a name with the text, those just seen, and all of a small cast that the writer listed."""
        people, said = self.snapshot.of_kind("character"), set(words(text))
        described = [each.id for each in people if each.description]
        alike = [each.id for each in people if said & {word for word in words(each.name) if len(word) > 3}]
        return tuple(
            sorted(
                {*self.snapshot.names.people_in(text, before), *alike, *(described if len(described) <= PEOPLE else [])}
            )
        )

    def _passage(self, begun: Passage, casting: Casting) -> tuple[Passage, Snapshot]:
        snapshot, setup = with_entities(self.snapshot, casting.entities), casting.setup
        situations = bearing_on(
            begun.text, snapshot.names.people_in(begun.text, (*setup.present, *casting.spoken_of)), snapshot
        )
        # The text may call someone "she" throughout, whom a statement names.
        about = [
            id
            for each in map(snapshot.situations.__getitem__, situations)
            for id in (*each.involves, *each.by)
            if snapshot.entities[id].kind == "character"
        ]
        return replace(
            begun,
            present=setup.present,
            viewpoint=setup.viewpoint,
            situations=situations,
            narrator=setup.viewpoint if setup.first_person else None,
            spoken_of=(*casting.spoken_of, *sorted(set(about))[: 2 * PEOPLE]),
        ), snapshot


def seed_of(text: str) -> int:
    return zlib.crc32(" ".join(words(text)).encode())


def bearing_on(text: str, people: Ids, snapshot: Snapshot) -> Ids:
    """The situations that a text may touch: by its words, and by whom they matter to.

    What earlier text threw up must share a word with it, or be weighty, so that an edit has few parts read again.
    """
    names = content(*(name for each in snapshot.of_kind("character") for name in (each.name, *each.aliases)))
    said, there = content(text) - names, set(people)

    def score(each: Situation) -> float:
        own = content(each.statement) - names
        shared = len(own & said) / max(len(own), 1)
        near = not there.isdisjoint((*each.involves, *each.concerns, *each.by))
        if each.quote and shared < (0.2 if near else 0.5) and not (near and each.importance >= WEIGHTY):
            return 0
        return 0.01 + 2 * shared + each.importance * (1 if near else 0.3)

    scores = {id: score(each) for id, each in snapshot.situations.items()}
    return tuple(sorted(sorted((id for id in scores if scores[id]), key=lambda id: (-scores[id], id))[:STATEMENTS]))


def _lean(snapshot: Snapshot) -> Snapshot:
    """Without the prose, so that a long book takes no more memory than its facts do."""
    return Snapshot(
        (each for each in snapshot.records.values() if not isinstance(each, Scene | Account | Disclosure)),
        snapshot.tick + 1,
    )
