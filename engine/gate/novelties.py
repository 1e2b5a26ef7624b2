"""Admits what a reading adds to the world: entities, situations, and changes of mood, goal, trust and place."""

import hashlib

from untold.engine.beliefs.opening import situation_id
from untold.engine.gate.disclosures import item
from untold.engine.gate.evidence import Evidence
from untold.engine.text.words import betrays, content, coverage, mentions, negated
from untold.schema.errors import InputError
from untold.schema.names import RESERVED, fold
from untold.schema.proposals import NewEntity, NewSituation, Shift
from untold.schema.readings import Passage, Reading
from untold.schema.records import Entity, Record, Situation, Stance
from untold.schema.settings import IMPORTANCE, Rules
from untold.schema.snapshot import Snapshot
from untold.schema.steps import Set, Step, Tell, Witness

TRUST_STEP = 0.15
# A detail that a scene throws up should rarely outweigh what the story was built on.
INCIDENTAL = 0.4


class DroppedError(Exception):
    """A claim that the text or the world doesn't support."""


class Novelties:
    def __init__(self, world: Snapshot, reading: Reading, evidence: Evidence, rules: Rules, passage: Passage) -> None:
        self._world = world
        self._reading = reading
        self._evidence = evidence
        self._rules = rules
        self._present = passage.present
        self._stamp = hashlib.sha256(passage.text.encode()).hexdigest()[:4]

    def entity(self, proposed: NewEntity) -> Entity:
        name = " ".join(proposed.name.split())
        if (
            not mentions(self._evidence.text, [fold(name).removeprefix("the ")])
            or len(name) > 60
            or fold(name) in RESERVED
        ):
            raise DroppedError(f'the name "{name[:60]}", which is not in the text')
        known = {fold(each).removeprefix("the ") for id in self._world.entities for each in self._world.spellings(id)}
        if fold(name).removeprefix("the ") in known:
            raise DroppedError(f'the name "{name}", which the world already has')
        return Entity(id=fold(name), kind=proposed.kind, name=name, access=0.5, invented=True, extra=True)

    def situation(self, proposed: NewSituation) -> tuple[list[Record], Step]:
        """What is shown becomes true. What a character merely claims stays open."""
        world, statement = self._world, " ".join(proposed.statement.split())
        line = self._evidence.line(proposed.sentence)
        if not line or len(statement) > 300 or coverage(statement, self._evidence.text) < 0.4:
            raise DroppedError(f'"{statement[:80]}", which the text doesn\'t show')
        if self.gives_away(statement) or any(_same(statement, each.statement) for each in world.situations.values()):
            raise DroppedError(f'"{statement}", which restates what the world has')
        kind = fold(proposed.kind) if fold(proposed.kind) in IMPORTANCE else "observation"
        speaker = self._living(proposed.said_by) if proposed.said_by else ""
        known_to = tuple(self._living(number) for number in proposed.known_to)
        ended = world.situations.get(item(self._reading.situations, proposed.ends))
        if ended and not (ended.slot or ended.kind in ("observation", "possession", "plan", "promise")):
            raise DroppedError(f'"{statement}", which would undo something that can\'t change')
        if speaker and {kind, ended and ended.kind} & {"promise", "plan"}:  # To say it is to make it, or to drop it.
            speaker, known_to = "", (speaker, *known_to)
        situation = Situation(
            id=f"{situation_id(statement, world)}-{self._stamp}",
            statement=statement,
            kind=kind,
            importance=round(self._rules.importance_of(kind) * INCIDENTAL, 3),
            truth="later" if not speaker else "false" if ended and ended.true else "open",
            involves=tuple(
                id
                for id, each in world.entities.items()
                if each.kind != "reader" and mentions(statement, world.spellings(id))
            ),
            contradicts=(ended.id,) if ended else (),
            slot=ended.slot if ended else "",
            invented=True,
        )
        if not speaker:
            opening = " ".join(statement.split()[:2])  # Whoever did it knows.
            doers = [id for id in self._present if mentions(opening, world.spellings(id)) and "'s" not in fold(opening)]
            return [situation], Witness(witness=situation.id, by=(*known_to, *doers), quote=line.text[:2000])
        own = Stance(character=speaker, situation=situation.id, stance="believes", confidence=1.0, origins=(speaker,))
        told = Tell(tell=situation.id, speaker=speaker, to=known_to, quote=line.text[:2000])
        return [situation, *([own] if situation.true else [])], told

    def shift(self, proposed: Shift) -> Set:
        world, value = self._world, " ".join(proposed.value.split())[:160]
        person = self._living(proposed.person)
        name = world.name(person)
        if not self._evidence.line(proposed.sentence) or world.entities[person].player:
            raise DroppedError(f"a change to {name} that cites no sentence, or steers a player")
        try:
            match proposed.what:
                case "dies":
                    return Set(set=person, status="dead")
                case "place":
                    return Set(set=person, at=world.entity(value, "location").id)
                case "trusts" | "distrusts":
                    other = item(self._reading.people, int(value)) if value.isdecimal() else value
                    other = world.entity(other, "character").id
                    now = world.trust(person, other)
                    moved = (self._rules.trust if now is None else now) + TRUST_STEP * (
                        1 if proposed.what == "trusts" else -2
                    )
                    return Set(set=person, trusts={other: round(min(max(moved, 0.1), 1.0), 3)})
        except InputError as error:
            raise DroppedError(f'a change to {name} that names the unknown "{value}"') from error
        unheld = [each.statement for each in world.situations.values() if not world.stance(person, each.id)]
        unheld += [text for each in world.of_kind("character") if each.id != person for text in (each.goal, each.mood)]
        own = world.entities[person]
        held = [own.goal, own.mood] + [
            each.statement for each in world.situations.values() if world.stance(person, each.id)
        ]
        if not value or betrays(value, unheld, [*held, *self._names()], tolerance=int(len(value.split()) > 3)):
            raise DroppedError(f"a {proposed.what} for {name} that touches on something they don't know")
        return Set.model_validate({"set": person, proposed.what: value})

    def gives_away(self, text: str) -> bool:
        """The reader sees every statement. What it writes may hold only what the scene itself does."""
        secrets = [each.statement for each in self._world.situations.values() if not each.common]
        return betrays(text, secrets, [self._evidence.text, *self._names()])

    def _names(self) -> list[str]:
        return [each.name for each in self._world.of_kind("character")]

    def _living(self, number: int) -> str:
        person = item(self._reading.people, number)
        if not person or not self._world.entities[person].living:
            raise DroppedError("a claim about someone who is unlisted or dead")
        return person


def _same(statement: str, other: str) -> bool:
    own, others = content(statement), content(other)
    return negated(statement) == negated(other) and len(own & others) >= 0.7 * len(own | others)
