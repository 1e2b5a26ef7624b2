"""Admits the people of a writer's text, their other names, and where it is set."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from untold.engine.reading.gate.evidence import item
from untold.engine.world.snapshot import Snapshot
from untold.engine.world.text.words import coverage, has_phrase, one_line, plain_words
from untold.schema.manuscripts import Setup
from untold.schema.names import RESERVED, fold
from untold.schema.proposals import ProposedPerson, ProposedSetup
from untold.schema.records import Entity, Ids

NARRATOR = "Narrator"
MOST_PRESENT = 20

_PRONOUNS = re.compile(r"\w{1,8}(?:/\w{1,8}){0,2}")


@dataclass(frozen=True)
class Casting:
    setup: Setup
    entities: tuple[Entity, ...]  # Those that are new, or have new names.
    spoken_of: Ids
    dropped: tuple[str, ...]


def admit_cast(text: str, proposal: ProposedSetup, listed: Ids, snapshot: Snapshot, party: Ids = ()) -> Casting:
    cast = _Cast(text, snapshot)
    setup = cast.setup(proposal, listed, party)
    entities = tuple(record for record in cast.snapshot.take().put if isinstance(record, Entity))
    return Casting(setup, entities, tuple(cast.named), tuple(cast.dropped))


class _Cast:
    def __init__(self, text: str, snapshot: Snapshot) -> None:
        guises = [situation for situation in snapshot.situations.values() if situation.guise]
        self.snapshot = Snapshot([*snapshot.entities.values(), *guises])
        self.dropped: list[str] = []
        self.named: list[str] = []
        self._text = text

    def setup(self, proposal: ProposedSetup, listed: Ids, party: Ids) -> Setup:
        people = [(person, id) for person in proposal.people if (id := self._person(person, listed))]
        named = [id for person, id in people if fold(person.name) == fold(proposal.viewpoint)]
        viewpoint = next(iter(self._living([*named, self._called(proposal.viewpoint)])), None)
        return Setup(
            present=self._living([viewpoint, *(id for person, id in people if person.here), *party]),
            viewpoint=viewpoint,
            first_person=bool(viewpoint and proposal.first_person),
            location=self._place(one_line(proposal.place, 60)),
            date=one_line(proposal.date, 60) or None,
            then_passes=one_line(proposal.then_passes, 60) or None,
            voice=one_line(proposal.voice, 200),
            language=one_line(proposal.language, 40),
        )

    def _person(self, person: ProposedPerson, listed: Ids) -> str | None:
        name = one_line(person.name, 80)
        id = item(listed, person.known) or self._called(name)
        if not id and (fold(name) == "the party" or self.snapshot.names.find(name, "group")):
            return None
        if not id:
            shown = name == NARRATOR or coverage(name, self._text) == 1
            if not shown or not self._free(name):
                self.dropped.append(f'the character "{name}", whose name is taken or not in the text')
                return None
            self.snapshot.put(Entity(id=(id := fold(name)), kind="character", name=name, extra=True))
        self.named.append(id)
        own = self.snapshot.entities[id]
        names = (one_line(other, 80) for other in (name, *person.also_called))
        aliases = {fold(other): other for other in names if has_phrase(self._text, other) and self._free(other)}
        # Whoever first came in as a name alone can be cast once they have been in a scene.
        update = {"aliases": (*own.aliases, *aliases.values()), "extra": own.extra and not person.here}
        update["pronouns"] = own.pronouns or (fold(person.pronouns) if _PRONOUNS.fullmatch(person.pronouns) else "")
        self.snapshot.put(own.model_copy(update=update))
        return id

    def _called(self, name: str) -> str | None:
        found = self.snapshot.names.find(name, "character")
        return found.id if found else None

    def _free(self, name: str) -> bool:
        """Whether it can stand for one person: "my son" can't, nor can another's name. A part of a name can."""
        names = self.snapshot.names
        taken = any(fold(name) in map(fold, names.of(entity.id)) for entity in names.candidates(name))
        whose = fold(name).partition(" ")[0] in ("my", "your", "his", "her", "our", "their", "a", "an")
        return bool(plain_words(name)) and not whose and not taken and fold(name) not in RESERVED

    def _place(self, name: str) -> str | None:
        if known := self.snapshot.names.find(name, "location"):
            return known.id
        if not self._free(name) or coverage(name, self._text) < 0.5:
            return None
        self.snapshot.put(Entity(id=fold(name), kind="location", name=name[0].upper() + name[1:], access=0.7))
        return fold(name)

    def _living(self, ids: Iterable[str | None]) -> Ids:
        return tuple(id for id in dict.fromkeys(ids) if id and self.snapshot.entities[id].living)[:MOST_PRESENT]
