"""Admits a world drawn from a premise, or one complication. Both become a world file, and go the way of any other."""

from dataclasses import dataclass

from untold.engine.planning.inventor import MAIN, SIDE, Inventor, is_vague
from untold.engine.reading.weak.examples import copied_phrases
from untold.engine.world.from_file import opening
from untold.engine.world.snapshot import Snapshot
from untold.engine.world.text.words import one_line
from untold.schema.errors import ReplyError
from untold.schema.names import fold
from untold.schema.proposals import ProposedCharacter, ProposedSecret, ProposedWorld
from untold.schema.records import BONDS, Entity, Ids, Situation, Treatment
from untold.schema.settings import Rules
from untold.schema.worldfile import LocationEntry, WorldFile

PART = {"conflict", "need", "secret", *BONDS.values()}  # The planner's fields of a character.
MOST_CHARACTERS, MOST_PLACES, MOST_SECRETS = 7, 5, 8  # With a clue for each secret, 20 entities.


@dataclass(frozen=True)
class Invention:
    file: WorldFile
    title: str = ""
    setting: str = ""
    cast: Ids = ()
    dropped: tuple[str, ...] = ()
    voice: str = ""
    upfront: bool = False
    treatment: Treatment | None = None
    parts: tuple[Entity, ...] = ()  # Its people, for the planner's fields of each.
    undecided: bool = False  # Its secrets stay open, not true, until a scene makes them facts.

    def put_into(self, snapshot: Snapshot, rules: Rules) -> None:
        for record in opening(self.novel_in(snapshot), snapshot, rules).values():
            stays_open = self.undecided and isinstance(record, Situation) and record.true
            snapshot.put(record.model_copy(update={"truth": "open"}) if stays_open else record)
        for part in self.parts:
            snapshot.put(snapshot.entities[part.id].model_copy(update=part.model_dump(include=PART)))

    def novel_in(self, snapshot: Snapshot) -> WorldFile:
        """Its file, cut so that it overwrites nothing. `snapshot` must hold any situations that have its ids."""
        if any(
            entry.id in snapshot.situations and not entry.public and entry.truth == "true"
            for entry in self.file.situations
        ):
            raise ReplyError("the world already holds that secret")
        situations = tuple(entry for entry in self.file.situations if entry.id not in snapshot.situations)
        sections = {
            section: tuple(
                entry
                for entry in getattr(self.file, section)
                if snapshot.names.id_for(entry.name) not in snapshot.entities
            )
            for section in ("characters", "locations", "objects")
        }
        return self.file.model_copy(update={"situations": situations, **sections})


def admit_world(proposal: ProposedWorld, premise: str, snapshot: Snapshot, wanted: list[str], weak: bool) -> Invention:
    draft = Inventor(snapshot, copied_phrases(proposal, premise, snapshot, weak))
    people: dict[str, ProposedCharacter] = {}
    for person in proposal.characters:
        if len(people) < MOST_CHARACTERS and (id := draft.character(person.name)):
            people.setdefault(id, person)
    if len(people) < 2:
        raise ReplyError("it has fewer than two usable characters")
    if absent := [name for name in wanted if fold(name) not in people]:
        raise ReplyError(f"it leaves out {absent[0]}")
    cast = tuple(people)
    for secret in proposal.secrets[:MOST_SECRETS]:
        draft.secret(secret, cast, draft.next_importance)
    characters = [
        draft.newcomer(id, person.description, person.goal)
        for id, person in people.items()
        if id not in snapshot.entities
    ]
    places = [
        LocationEntry(name=name, atmosphere=draft.text(place.atmosphere), invented=True)
        for place in proposal.places[:MOST_PLACES]
        if (name := draft.new_name(place.name, "location"))
    ]
    for fact in proposal.common_knowledge[:3]:
        if not is_vague(fact):
            draft.common(fact)
    file = WorldFile(
        characters=tuple(characters),
        locations=tuple(places),
        objects=tuple(draft.objects),
        situations=tuple(draft.situations),
    )
    return Invention(file, one_line(proposal.title, 80), draft.text(proposal.setting), cast, tuple(draft.dropped))


def admit_complication(proposal: ProposedSecret, cast: Ids, snapshot: Snapshot, major: bool, weak: bool) -> Invention:
    draft = Inventor(snapshot, copied_phrases(proposal, "", snapshot, weak))
    draft.secret(proposal, cast, MAIN if major else SIDE)
    if not draft.secrets:
        raise ReplyError("; ".join(draft.dropped))
    return Invention(
        WorldFile(objects=tuple(draft.objects), situations=tuple(draft.situations)), dropped=tuple(draft.dropped)
    )
