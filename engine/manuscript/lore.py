"""Draws situations and stances out of the notes that came in with a story bible."""

import re
from collections.abc import Iterator
from dataclasses import replace

from untold.engine.llm.asking import TRIES
from untold.engine.manuscript.cutting.parting import parted
from untold.engine.manuscript.cutting.plaintext import blocks_of_text
from untold.engine.manuscript.study import bearing_on, seed_of
from untold.engine.reading.path import Admitted, commit_text, read_well
from untold.engine.reading.reader import Reader
from untold.engine.store.stored import StoredWorld
from untold.engine.store.view import View
from untold.engine.world.beliefs.scenes import after_text
from untold.engine.world.snapshot import Snapshot
from untold.engine.world.text.words import words
from untold.engine.world.time.chronicle import Chronicle
from untold.schema.errors import ModelError
from untold.schema.progress import Listener, Notice, PartRead
from untold.schema.readings import Passage, Verdict
from untold.schema.records import Note, Situation
from untold.schema.settings import Rules
from untold.schema.steps import Dies, Disclosing

LEAST_WORDS = 4


def draw_out(store: StoredWorld, reader: Reader, rules: Rules, listen: Listener, label: str) -> Iterator[int]:
    """How many situations each note gave, as it is committed. A note remembers what has been drawn from."""
    snapshot = store.read(View.whole)
    chronicle = Chronicle(snapshot, rules)
    notes = [record for record in snapshot.records.values() if isinstance(record, Note)]
    notes = [note for note in notes if len(words(note.text)) >= LEAST_WORDS]
    texts = [(note, part) for note in notes for part in _parts(note.text) if str(seed_of(part)) not in note.drawn]
    for done, (note, text) in enumerate(texts, 1):
        verdict = _read(note, text, snapshot, reader, rules)
        for reason in verdict.dropped:
            listen(Notice(f"Dropped {reason}."))
        summary = f"Drew on the notes about {snapshot.name(note.id)}"
        _commit(store, note, text, Admitted(verdict, None, "import", summary, label), rules)
        after_text(chronicle, verdict)
        drawn = tuple(record.statement for record in verdict.new if isinstance(record, Situation))
        listen(PartRead(snapshot.name(note.id), done, len(texts), facts=drawn))
        yield len(drawn)


def _parts(text: str) -> list[str]:
    """A note's headings say what is under them, so they are read as text. So is all else in it but its comments."""
    without_headings = re.sub(r"^#+ *(.*)", r"\1:\n", text, flags=re.M)
    without_breaks = re.sub(r"^[-*_ ]+$", "", without_headings, flags=re.M)
    blocks = blocks_of_text(f"Notes:\n\n{without_breaks}")
    return [part.text for part in parted(blocks, None, "A note", "", "prose").parts]


def _read(note: Note, text: str, snapshot: Snapshot, reader: Reader, rules: Rules) -> Verdict:
    subject = (note.id,) if snapshot.entities[note.id].kind == "character" else ()
    people = snapshot.names.people_in(text, subject)
    situations = bearing_on(text, people, snapshot)
    passage = Passage(text, (), situations=situations, authored=True, spoken_of=people, topic=snapshot.name(note.id))
    verdict = read_well(passage, snapshot, reader, rules, seed_of(text), TRIES)
    if not verdict:
        raise ModelError(f"{reader.name} is too weak to draw situations out of notes.", "name_model")
    return replace(
        verdict, steps=tuple(step for step in verdict.steps if isinstance(step, Disclosing | Dies)), screenings=()
    )


def _commit(store: StoredWorld, note: Note, text: str, admitted: Admitted, rules: Rules) -> None:
    def remember(view: View, snapshot: Snapshot) -> None:
        for current in view.notes([note.id]):
            snapshot.load(current)
            snapshot.put(current.model_copy(update={"drawn": (*current.drawn, str(seed_of(text)))}))

    commit_text(store, admitted, rules, remember)
