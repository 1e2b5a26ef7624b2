"""A world as evidence: its bible in sentences, and then the scenes that it already has."""

from collections.abc import Iterator

from untold.engine.continuity.book import Unit
from untold.engine.world.snapshot import Snapshot
from untold.engine.world.text.sentences import sentences
from untold.schema.continuity import Jotting
from untold.schema.names import listed
from untold.schema.records import Entity, Note, Scene, Situation, Story

_TRUTHS = {
    "false": "It is untrue that: ",
    "past": "No longer so: ",
    "later": "Not yet so when the book begins: ",
    "open": "Claimed, but unproved: ",
}
_HOLDING = {"knows": "known to", "believes": "believed by", "suspects": "suspected by", "disbelieves": "disbelieved by"}
_ASPECTS = {"eyes": "eyes", "eye colour": "eyes", "eye color": "eyes", "hair": "hair", "age": "age"}
NAMED = 12  # So many of those who hold a thing are named.


def given(snapshot: Snapshot) -> Iterator[Unit]:
    for entity in sorted(snapshot.entities.values(), key=lambda entity: entity.id):
        if entity.kind != "reader":
            yield from _of_entity(entity, snapshot)
    for id in sorted(snapshot.situations):
        yield _of_situation(snapshot.situations[id], snapshot)
    forms = {story.id: story.form for story in snapshot.every(Story)}
    for scene in sorted(snapshot.every(Scene), key=lambda scene: (scene.sequence, scene.id)):
        heading = f"{scene.story}, {scene.title or scene.heading.lower()}"
        yield Unit(scene.text, "told", heading, forms[scene.story], scene.continues)


def _of_entity(entity: Entity, snapshot: Snapshot) -> Iterator[Unit]:
    name, people = entity.name, (entity.id,) if entity.kind == "character" else ()
    note = snapshot.records.get(f"note:{entity.id}")
    prose = (entity.description, entity.atmosphere, note.text if isinstance(note, Note) else "")
    short = [*(f"also called {alias}" for alias in entity.aliases), entity.pronouns, *entity.traits]
    lines = ["; ".join(filter(None, short)), *(line.text for text in prose for line in sentences(text))]
    yield from (Unit(f"{name}: {line}", "bible", people=people) for line in lines if line)
    if entity.status == "dead":
        death = Jotting(sentence=1, about=name, aspect="death", fact=f"{name} is dead.")
        yield Unit(f"{name} is dead when the book begins.", "bible", jottings=(death,), people=people)


def _of_situation(situation: Situation, snapshot: Snapshot) -> Unit:
    held = []
    for kind, worded in _HOLDING.items():
        holders = (snapshot.entities[one.character] for one in snapshot.stances_on(situation.id) if one.stance == kind)
        names = sorted(holder.name for holder in holders if holder.kind == "character")
        held += [f"{worded} {listed(names, NAMED)}"] if names else []
    who = f"When the book begins it is {', '.join(held)}, and that is all." if held else "Nobody knows it at first."
    reach = " Everyone knows it." if situation.public else f" {who}" if held or situation.true else ""
    jottings = []
    if (
        situation.true
        and situation.about
        and (aspect := "holder" if situation.holder else _ASPECTS.get(situation.detail or ""))
    ):
        value = snapshot.name(situation.holder) if situation.holder else situation.value or ""
        about = snapshot.name(situation.about)
        jottings.append(Jotting(sentence=1, about=about, aspect=aspect, fact=situation.statement, value=value))
    text = f"{_TRUTHS.get(situation.truth, '')}{situation.statement}{reach}"
    return Unit(text, "bible", jottings=tuple(jottings), facts=(situation.id,))
