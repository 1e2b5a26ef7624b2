"""A world as one character has it, or all of a group. Whatever is given out `--as` someone is made from this alone."""

from dataclasses import dataclass

from untold.engine.sight.firewall import Firewall
from untold.engine.world.snapshot import Snapshot
from untold.engine.world.text.words import content, coverage, mentions
from untold.schema.errors import InputError
from untold.schema.records import Disclosure, Entity, Ids, Scene, Stance, Trust
from untold.schema.staging import Certainty, Figure, certainty_of


@dataclass(frozen=True)
class Handout:
    """Keys are the world's ids, which can give things away. They are for looking up, and never for showing."""

    name: str
    eyes: Ids
    goal: str
    thoughts: dict[str, tuple[str, Certainty]]  # In alphabetical order, since any other would say what matters.
    people: dict[str, Figure]  # Those they have met, each under the name that they go by.
    things: dict[str, Figure]
    scenes: tuple[Scene, ...]  # Those told through their eyes.


def handout(snapshot: Snapshot, name: str, story: str = "") -> Handout:
    own = snapshot.entity(name, "character", "group")
    if not (eyes := snapshot.people([own.id])):
        raise InputError(f"{own.name} has no living members.")
    walls = [Firewall(snapshot, id) for id in eyes]
    shared = {id: shared_certainty([snapshot.stance(each, id) for each in eyes]) for id in snapshot.situations}
    thoughts = {id: (snapshot.situations[id].statement, sure) for id, sure in shared.items() if sure}
    said = " ".join(statement for statement, _ in thoughts.values())
    met = set.intersection(*(_met(snapshot, id) | set(eyes) for id in eyes))
    things = [each for each in snapshot.entities.values() if each.kind in ("location", "object", "concept", "group")]
    return Handout(
        name=own.name,
        eyes=eyes,
        goal=own.goal,
        thoughts=dict(sorted(thoughts.items(), key=lambda each: each[1])),
        people=_figures([each for each in snapshot.of_kind("character") if each.id in met], walls),
        things=_figures([each for each in things if mentions(said, [each.name])], walls),
        scenes=tuple(each for each in _scenes(snapshot, own.id, walls[0]) if story in ("", each.story)),
    )


def shared_certainty(stances: list[Stance | None]) -> Certainty | None:
    """To know and to believe are one, since the difference would say what is true."""
    each = {certainty_of(stance) if stance else None for stance in stances}
    return each.pop() if len(each) == 1 else "suspects" if each == {"sure", "suspects"} else None


def _met(snapshot: Snapshot, character: str) -> set[str]:
    """Those they have openly been with, or have a tie to. Being at one place isn't enough, since one may be hiding."""
    own = snapshot.entities[character]
    met = {each.id for each in snapshot.of_kind("character") if set(own.groups) & set(each.groups)}
    hidden = {
        (each.scene, id) for each in snapshot.records.values() if isinstance(each, Disclosure) for id in each.unseen
    }
    for record in snapshot.records.values():
        match record:
            case Scene() if character in record.present:
                hiding = record.viewpoint if record.move == "overhear" else ""
                met |= {id for id in record.present if id != hiding and (record.id, id) not in hidden}
            case Disclosure() if character in (record.speaker, *record.perceivers, *record.unseen):
                met |= {record.speaker, *record.perceivers}
            case Trust() if record.character == character:
                met.add(record.other)
    ties = [
        each
        for each in snapshot.situations.values()
        if character in (each.who, each.of) and snapshot.holds(character, each.id)
    ]
    return met | {id for each in ties for id in (each.who, each.of)}


def _figures(entities: list[Entity], walls: list[Firewall]) -> dict[str, Figure]:
    """Of several people's views of someone, the one that shows least."""
    found = {}
    for entity in entities:
        views = [
            wall.figure(entity.model_copy(update={"description": entity.description or entity.atmosphere}))
            for wall in walls
        ]
        found[entity.id] = min(views, key=lambda each: (each.name == entity.name, len(each.description)))
    return dict(sorted(found.items(), key=lambda each: each[1].name))


def _scenes(snapshot: Snapshot, character: str, wall: Firewall) -> list[Scene]:
    """A scene is left out whole if its brief held anything that they lack, or if its words plainly give that."""
    withheld = [
        each.statement for each in snapshot.situations.values() if not wall.allows(each.id) and content(each.statement)
    ]
    return sorted(
        (
            scene
            for scene in snapshot.records.values()
            if isinstance(scene, Scene) and scene.viewpoint == character
            if all(wall.allows(id) for id in scene.shown if id in snapshot.situations)
            if not any(
                coverage(secret, line) == 1
                for secret in withheld
                if coverage(secret, scene.text) == 1
                for line in scene.text.splitlines()
            )
        ),
        key=lambda each: each.id,
    )
