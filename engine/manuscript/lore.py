"""Draws situations and stances out of the notes that came in with a story bible."""

import re
from collections.abc import Iterator
from dataclasses import replace

from untold.engine.llm.asking import TRIES
from untold.engine.manuscript.parting import typed_manuscript
from untold.engine.manuscript.study import Readers, bearing_on, seed_of
from untold.engine.reading.gate.admission import admit
from untold.engine.store.stored import StoredWorld
from untold.engine.store.view import View
from untold.engine.world.beliefs.events import Events
from untold.engine.world.beliefs.scenes import add_new
from untold.engine.world.snapshot import Snapshot
from untold.engine.world.text.people import people_in
from untold.engine.world.text.words import words
from untold.schema.changes import Pending
from untold.schema.errors import ModelError
from untold.schema.progress import Listener, Notice, PartRead
from untold.schema.readings import Passage, Verdict
from untold.schema.records import Note, Situation
from untold.schema.steps import Disclosing

LEAST_WORDS = 4


def draw_out(store: StoredWorld, readers: Readers, listen: Listener, label: str) -> Iterator[int]:
    """How many situations each note gave, as it is committed. A note remembers what has been drawn from."""
    state = store.read(View.whole)
    notes = [each for each in state.records.values() if isinstance(each, Note) and len(words(each.text)) >= LEAST_WORDS]
    texts = [(note, part) for note in notes for part in _parts(note.text) if str(seed_of(part)) not in note.drawn]
    for done, (note, text) in enumerate(texts, 1):
        verdict = _read(note, text, state, readers)
        for reason in verdict.dropped:
            listen(Notice(f"Dropped {reason}."))
        _commit(store, note, text, verdict, readers, label)
        _apply(state, verdict, readers)
        drawn = tuple(each.statement for each in verdict.new if isinstance(each, Situation))
        listen(PartRead(state.name(note.id), done, len(texts), drawn))
        yield len(drawn)


def _parts(text: str) -> list[str]:
    """A note's headings say what is under them, so they are read as text."""
    plain = re.sub(r"^#+ *(.*)", r"\1:\n", text, flags=re.M)
    return [part.text for part in typed_manuscript(f"Notes:\n\n{re.sub(r'(?m)^[-*_ ]+$', '', plain)}").parts]


def _read(note: Note, text: str, snapshot: Snapshot, readers: Readers) -> Verdict:
    own = (note.id,) if snapshot.entities[note.id].kind == "character" else ()
    people = people_in(text, own, snapshot)
    passage = Passage(
        text,
        (),
        situations=bearing_on(text, people, snapshot),
        authored=True,
        spoken_of=people,
        topic=snapshot.name(note.id),
    )
    for attempt in range(TRIES):
        if (reading := readers.reader.read(passage, snapshot, seed_of(text) + attempt)).proposal:
            verdict = admit(passage, reading, snapshot, readers.rules)
            return replace(verdict, steps=tuple(step for step in verdict.steps if isinstance(step, Disclosing)))
    raise ModelError(f"{readers.reader.name} is too weak to draw situations out of notes. Name another with --model.")


def _commit(store: StoredWorld, note: Note, text: str, verdict: Verdict, readers: Readers, label: str) -> None:
    def decide(view: View) -> list[Pending]:
        state = view.snapshot(verdict.situations, None)
        for now in (each.record for each in view.versions([note.subject], view.tick) if isinstance(each.record, Note)):
            state.load(now)
            state.put(now.model_copy(update={"drawn": (*now.drawn, str(seed_of(text)))}))
        _apply(state, verdict, readers)
        return [Pending("import", f"Drew on the notes about {state.name(note.id)}", state.take(), label)]

    store.commit(decide)


def _apply(snapshot: Snapshot, verdict: Verdict, readers: Readers) -> None:
    add_new(snapshot, verdict)
    Events(snapshot, readers.rules).play(verdict.steps)
