"""Every free text of a world, each with where it came from. That decides who may see it."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

from untold.engine.world.snapshot import Snapshot
from untold.engine.world.text.marks import Marked, read_marks
from untold.schema.records import Beat, Entity, Ids, Note, Story
from untold.schema.screening import Screening, digest

VOICES = 8  # Passages of the author's that a story draws its voice from.


class Provenance(Enum):
    DIRECT = auto()  # The author's words to the writer, or the writer's own earlier scene. It is shown whole.
    INFORMED = auto()  # Written by someone who knew more. Each sentence needs all that it gives away.
    INNER = auto()  # A goal, a mood or a need: as INFORMED, but for its owner alone.
    PREMISE = auto()  # What the secrets were drawn from: as INFORMED, but only once a model has screened it.
    NAME = auto()  # Of a thing or a story: as INFORMED, but never worth a call of its own.
    READ = auto()  # A scene or an account: as INFORMED, but tagged when it was read, and never screened.
    IMPORTED = auto()  # Another tool's prose. Only a description that a model has drawn from it is shown.


@dataclass(frozen=True)
class Text:
    written: str
    provenance: Provenance
    source: str = ""  # What the author would call it.
    about: str | None = None  # The entity that it describes.
    carries: Ids = ()  # The situations that all of it counts as giving away, if it has no tags.

    @cached_property
    def marked(self) -> Marked:
        if self.provenance in (Provenance.DIRECT, Provenance.READ):
            return Marked(self.written, (), ())
        return read_marks(self.written)

    @property
    def words(self) -> str:
        return self.marked.text

    @cached_property
    def key(self) -> str:
        return digest(self.about, self.words)


def direct(written: str, source: str = "") -> Text:
    return Text(written, Provenance.DIRECT, source)


def description(entity: Entity, snapshot: Snapshot) -> Text:
    note = snapshot.records.get(f"note:{entity.id}")
    if not entity.description and isinstance(note, Note) and note.imported:
        return Text(note.text, Provenance.IMPORTED, f"the imported notes on {entity.name}", entity.id)
    return Text(entity.description, Provenance.INFORMED, f"the description of {entity.name}", entity.id)


def drawn(notes: Text, written: str) -> Text:
    return Text(written, Provenance.INFORMED, f"the description drawn from {notes.source}", notes.about)


def with_drawn_description(entity: Entity, snapshot: Snapshot, screenings: Mapping[str, Screening]) -> Entity:
    """For a planner, who may see every secret but no notes."""
    screening = None if entity.description else screenings.get(description(entity, snapshot).key)
    return entity.model_copy(update={"description": screening.description or ""}) if screening else entity


def traits(entity: Entity) -> list[Text]:
    return [Text(trait, Provenance.INFORMED, f"a trait of {entity.name}", entity.id) for trait in entity.traits]


def pronouns(entity: Entity) -> Text:
    return Text(entity.pronouns, Provenance.NAME, f"the pronouns of {entity.name}", entity.id)


def atmosphere(entity: Entity) -> Text:
    return Text(entity.atmosphere, Provenance.INFORMED, f"the atmosphere of {entity.name}", entity.id)


def inner(entity: Entity, field: str) -> Text:
    """Their goal, mood or need."""
    return Text(getattr(entity, field), Provenance.INNER, f"the {field} of {entity.name}", entity.id)


def name_of(thing: Entity) -> Text:
    return Text(thing.name, Provenance.NAME, "a name", thing.id)


def title(written: str) -> Text:
    return Text(written, Provenance.NAME, "a title")


def premise(story: Story) -> Text:
    return Text(story.premise, Provenance.DIRECT if story.upfront else Provenance.PREMISE, "the premise")


def setting(story: Story) -> Text:
    return Text(story.setting, Provenance.INFORMED, "the setting")


def manner(story: Story) -> Text:
    return Text(story.voice, Provenance.INFORMED, "the book's voice")


def voices(story: Story) -> list[Text]:
    """A few of the author's passages, from all through those that the story keeps."""
    step = -(-len(story.examples) // VOICES) or 1
    return [Text(passage, Provenance.INFORMED, "a passage for voice") for passage in story.examples[::step]]


def card(beat: Beat) -> Text:
    if beat.dictated:
        return direct(beat.description, "your scene")
    return Text(beat.description, Provenance.INFORMED, f'the beat "{beat.name}"')


def outcome(beat: Beat) -> Text:
    return Text(beat.outcome, Provenance.INFORMED, f'the outcome of the beat "{beat.name}"')


def on_card(beat: Beat, written: str) -> Text:
    """Its time, or one of its plants."""
    return Text(written, Provenance.INFORMED, f'a detail of the beat "{beat.name}"')


def feeling(beat: Beat) -> Text:
    return Text(beat.feels, Provenance.INNER, f'the feeling in the beat "{beat.name}"', beat.characters[0])


def of_entities(entities: Iterable[Entity], snapshot: Snapshot) -> Iterator[Text]:
    for entity in entities:
        yield from (description(entity, snapshot), *traits(entity), atmosphere(entity))
        yield from (inner(entity, field) for field in ("goal", "mood", "need"))
        if entity.kind in ("location", "object", "concept"):
            yield name_of(entity)


def of_story(story: Story, beats: Iterable[Beat]) -> Iterator[Text]:
    yield from () if story.upfront else [premise(story)]
    yield from (setting(story), manner(story), *voices(story))
    for beat in beats:
        yield from (card(beat), outcome(beat), feeling(beat))
        yield from (on_card(beat, written) for written in (beat.when, *beat.plants, *beat.deadlines, *beat.pays_off))
