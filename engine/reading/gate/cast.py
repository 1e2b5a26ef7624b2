"""Admits the people of a writer's text, their other names, and where it is set."""

from dataclasses import dataclass

from untold.engine.planning.inventions import one_line
from untold.engine.reading.gate.disclosures import item
from untold.engine.world.snapshot import Snapshot
from untold.engine.world.text.people import people_in, speakers_named
from untold.engine.world.text.speakers import Speakers
from untold.engine.world.text.words import coverage, mentions, plain_words
from untold.schema.manuscripts import Setup
from untold.schema.names import RESERVED, fold
from untold.schema.proposals import ProposedPerson, ProposedSetup
from untold.schema.records import Entity, Ids

NARRATOR = "Narrator"
MOST_PRESENT = 20


@dataclass(frozen=True)
class Casting:
    setup: Setup
    entities: tuple[Entity, ...]  # Those that are new, or have new names.
    spoken_of: Ids
    dropped: tuple[str, ...]


def admit_cast(text: str, proposal: ProposedSetup | None, listed: Ids, snapshot: Snapshot) -> Casting:
    """With no proposal, its people are those who plainly speak or act."""
    cast = _Cast(text, snapshot)
    setup = cast.proposed(proposal, listed) if proposal else cast.plain()
    return Casting(
        setup,
        tuple(each for each in cast.snapshot.take().put if isinstance(each, Entity)),
        tuple(cast.named),
        tuple(cast.dropped),
    )


class _Cast:
    def __init__(self, text: str, snapshot: Snapshot) -> None:
        self.snapshot = Snapshot(
            [*snapshot.entities.values(), *(each for each in snapshot.situations.values() if each.guise)]
        )
        self.dropped: list[str] = []
        self.named: list[str] = []
        self._text = text

    def plain(self) -> Setup:
        for name in speakers_named(self._text):
            if not people_in(name, (), self.snapshot):
                self._person(ProposedPerson(name=name, here=True), ())
        present = self._living(Speakers(self._text, self.snapshot, ()).actors())
        return Setup(present=present)

    def proposed(self, proposal: ProposedSetup, listed: Ids) -> Setup:
        people = [(person, id) for person in proposal.people if (id := self._person(person, listed))]
        viewpoint = next((id for person, id in people if fold(person.name) == fold(proposal.viewpoint)), "")
        viewpoint = "".join(self._living((viewpoint or self._called(proposal.viewpoint),)))
        return Setup(
            present=self._living((viewpoint, *(id for person, id in people if person.here))),
            viewpoint=viewpoint,
            first_person=bool(viewpoint and proposal.first_person),
            location=self._place(one_line(proposal.place, 60)),
            when=fold(proposal.when),
            timing=proposal.timing,
            voice=one_line(proposal.voice, 200),
            language=one_line(proposal.language, 40),
        )

    def _person(self, person: ProposedPerson, listed: Ids) -> str:
        name = one_line(person.name, 80)
        id = item(listed, person.known) or self._called(name)
        if not id:
            shown = name == NARRATOR or coverage(name, self._text) == 1
            if not shown or not self._free(name):
                self.dropped.append(f'the character "{name}", whose name is taken or not in the text')
                return ""
            self.snapshot.put(Entity(id=(id := fold(name)), kind="character", name=name, extra=True))
        self.named.append(id)
        own = self.snapshot.entities[id]
        names = (one_line(each, 80) for each in (name, *person.also_called))
        aliases = {fold(each): each for each in names if mentions(self._text, [each]) and self._free(each)}
        # Whoever first came in as a name alone can be cast once they have been in a scene.
        update = {"aliases": (*own.aliases, *aliases.values()), "extra": own.extra and not person.here}
        self.snapshot.put(own.model_copy(update=update))
        return id

    def _called(self, name: str) -> str:
        found = [
            each.id
            for each in self.snapshot.of_kind("character")
            if fold(name) in map(fold, self.snapshot.spellings(each.id))
        ]
        return fold(name) if fold(name) in found else found[0] if len(found) == 1 else ""

    def _free(self, name: str) -> bool:
        """Whether it can stand for one person: "my son" can't."""
        taken = {fold(each) for id in self.snapshot.entities for each in self.snapshot.names_of(id)}
        whose = fold(name).partition(" ")[0] in ("my", "your", "his", "her", "our", "their", "a", "an")
        return bool(plain_words(name)) and not whose and fold(name) not in (*RESERVED, *taken)

    def _place(self, name: str) -> str:
        for place in self.snapshot.of_kind("location"):
            if plain_words(name) in map(plain_words, (place.name, *place.aliases)):
                return place.id
        if not self._free(name) or coverage(name, self._text) < 0.5:
            return ""
        self.snapshot.put(Entity(id=fold(name), kind="location", name=name[0].upper() + name[1:], access=0.7))
        return fold(name)

    def _living(self, ids: Ids) -> Ids:
        return tuple(id for id in dict.fromkeys(ids) if id and self.snapshot.entities[id].living)[:MOST_PRESENT]
