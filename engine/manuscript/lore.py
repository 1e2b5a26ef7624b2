"""Draws situations and stances out of the notes that came in with a story bible."""

import re
from collections.abc import Iterator
from dataclasses import replace

from untold.engine.beliefs.events import Events
from untold.engine.beliefs.scenes import add_new
from untold.engine.gate.admission import admit
from untold.engine.llm.asking import TRIES
from untold.engine.manuscript.parting import typed_manuscript
from untold.engine.manuscript.study import Readers, bearing_on, seed_of
from untold.engine.store.view import View
from untold.engine.store.world import StoredWorld
from untold.engine.text.people import people_in
from untold.engine.text.words import words
from untold.schema.changes import Pending
from untold.schema.errors import ModelError
from untold.schema.progress import Listener, Notice, Perused
from untold.schema.readings import Passage, Verdict
from untold.schema.records import Note, Situation
from untold.schema.snapshot import Snapshot
from untold.schema.steps import Disclosing

LEAST_WORDS = 4


def draw_out(world: StoredWorld, readers: Readers, listen: Listener, label: str) -> Iterator[int]:
    """How many situations each note gave, as it is committed. A note remembers what has been drawn from."""
    state = world.read(View.whole)
    notes = [each for each in state.records.values() if isinstance(each, Note) and len(words(each.text)) >= LEAST_WORDS]
    texts = [(note, part) for note in notes for part in _parts(note.text) if str(seed_of(part)) not in note.drawn]
    for done, (note, text) in enumerate(texts, 1):
        verdict = _read(note, text, state, readers)
        for reason in verdict.dropped:
            listen(Notice(f"Dropped {reason}."))
        _commit(world, note, text, verdict, readers, label)
        _apply(state, verdict, readers)
        drawn = tuple(each.statement for each in verdict.new if isinstance(each, Situation))
        listen(Perused(state.name(note.id), done, len(texts), drawn))
        yield len(drawn)


def _parts(text: str) -> list[str]:
    """A note's headings say what is under them, so they are read as text."""
    plain = re.sub(r"^#+ *(.*)", r"\1:\n", text, flags=re.M)
    return [part.text for part in typed_manuscript(f"Notes:\n\n{re.sub(r'(?m)^[-*_ ]+$', '', plain)}").parts]


def _read(note: Note, text: str, world: Snapshot, readers: Readers) -> Verdict:
    own = (note.id,) if world.entities[note.id].kind == "character" else ()
    people = people_in(text, own, world)
    passage = Passage(
        text, (), situations=bearing_on(text, people, world), authored=True, spoken_of=people, topic=world.name(note.id)
    )
    for attempt in range(TRIES):
        if (reading := readers.reader.read(passage, world, seed_of(text) + attempt)).proposal:
            verdict = admit(passage, reading, world, readers.rules)
            return replace(verdict, steps=tuple(step for step in verdict.steps if isinstance(step, Disclosing)))
    raise ModelError(f"{readers.reader.name} is too weak to draw situations out of notes. Name another with --model.")


def _commit(world: StoredWorld, note: Note, text: str, verdict: Verdict, readers: Readers, label: str) -> None:
    def decide(view: View) -> list[Pending]:
        state = view.snapshot(verdict.situations, None)
        for now in (each.record for each in view.versions([note.subject], view.tick) if isinstance(each.record, Note)):
            state.load(now)
            state.put(now.model_copy(update={"drawn": (*now.drawn, str(seed_of(text)))}))
        _apply(state, verdict, readers)
        return [Pending("import", f"Drew on the notes about {state.name(note.id)}", state.take(), label)]

    world.commit(decide)


def _apply(world: Snapshot, verdict: Verdict, readers: Readers) -> None:
    add_new(world, verdict)
    Events(world, readers.rules).play(verdict.steps)
