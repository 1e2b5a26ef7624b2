"""Admits what a reading adds to the world: entities, and changes of mood, goal, trust and place."""

from untold.engine.reading.gate.disclosures import item
from untold.engine.reading.gate.evidence import Evidence
from untold.engine.world.snapshot import Snapshot
from untold.engine.world.text.words import betrays, mentions
from untold.schema.errors import InputError
from untold.schema.names import RESERVED, fold
from untold.schema.proposals import NewEntity, Shift
from untold.schema.readings import Passage, Reading
from untold.schema.records import Entity
from untold.schema.settings import Rules
from untold.schema.steps import Set

TRUST_STEP = 0.15


class DroppedError(Exception):
    """A claim that the text or the world doesn't support."""


class Novelties:
    def __init__(
        self, snapshot: Snapshot, reading: Reading, evidence: Evidence, rules: Rules, passage: Passage
    ) -> None:
        self.snapshot = snapshot
        self.reading = reading
        self.evidence = evidence
        self.rules = rules
        self.passage = passage

    def entity(self, proposed: NewEntity) -> Entity:
        name = " ".join(proposed.name.split())
        if (
            not mentions(self.evidence.text, [fold(name).removeprefix("the ")])
            or len(name) > 60
            or fold(name) in RESERVED
        ):
            raise DroppedError(f'the name "{name[:60]}", which is not in the text')
        known = {
            fold(each).removeprefix("the ") for id in self.snapshot.entities for each in self.snapshot.spellings(id)
        }
        if fold(name).removeprefix("the ") in known:
            raise DroppedError(f'the name "{name}", which the world already has')
        return Entity(
            id=fold(name), kind=proposed.kind, name=name, access=0.5, invented=not self.passage.authored, extra=True
        )

    def shift(self, proposed: Shift) -> Set:
        snapshot, value = self.snapshot, " ".join(proposed.value.split())[:160]
        person = self.living(proposed.person)
        name = snapshot.name(person)
        if not self.evidence.line(proposed.sentence) or (
            snapshot.entities[person].player and not self.passage.authored
        ):
            raise DroppedError(f"a change to {name} that cites no sentence, or steers a player")
        try:
            match proposed.what:
                case "dies":
                    return Set(set=person, status="dead")
                case "place":
                    return Set(set=person, at=snapshot.entity(value, "location").id)
                case "trusts" | "distrusts":
                    other = item(self.reading.people, int(value)) if value.isdecimal() else value
                    other = snapshot.entity(other, "character").id
                    now = snapshot.trust(person, other)
                    moved = (self.rules.trust if now is None else now) + TRUST_STEP * (
                        1 if proposed.what == "trusts" else -2
                    )
                    return Set(set=person, trusts={other: round(min(max(moved, 0.1), 1.0), 3)})
        except InputError as error:
            raise DroppedError(f'a change to {name} that names the unknown "{value}"') from error
        unheld = [each.statement for each in snapshot.situations.values() if not snapshot.stance(person, each.id)]
        unheld += [
            text for each in snapshot.of_kind("character") if each.id != person for text in (each.goal, each.mood)
        ]
        own = snapshot.entities[person]
        held = [own.goal, own.mood] + [
            each.statement for each in snapshot.situations.values() if snapshot.stance(person, each.id)
        ]
        if not value or betrays(value, unheld, [*held, *self._names()], tolerance=int(len(value.split()) > 3)):
            raise DroppedError(f"a {proposed.what} for {name} that touches on something they don't know")
        return Set.model_validate({"set": person, proposed.what: value})

    def gives_away(self, text: str) -> bool:
        """The reader sees every statement. What it writes may hold only what the scene itself does."""
        secrets = [each.statement for each in self.snapshot.situations.values() if not each.common]
        return betrays(text, secrets, [self.evidence.text, *self._names()])

    def _names(self) -> list[str]:
        return [each.name for each in self.snapshot.of_kind("character")]

    def living(self, number: int) -> str:
        person = item(self.reading.people, number)
        if not person or not self.snapshot.entities[person].living:
            raise DroppedError("a claim about someone who is unlisted or dead")
        return person
