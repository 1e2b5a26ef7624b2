"""What stays the same from one of a viewpoint's scenes to the next: the people, the places and the fixed details."""

from collections.abc import Collection
from dataclasses import dataclass

from untold.engine.sight import texts
from untold.engine.sight.people import figure
from untold.engine.sight.rule import Sight
from untold.schema.plots import Plot
from untold.schema.records import Entity, Ids
from untold.schema.sight import Figure, Seen, Thought

BEATS, PEOPLE, PLACES = 30, 12, 8


@dataclass(frozen=True)
class Bible:
    people: Ids
    places: Ids
    facts: Ids

    @classmethod
    def of(cls, plot: Plot, viewpoint: str | None) -> "Bible":
        """From the latest of the beats that the viewpoint is in, whether they are written yet or not."""
        near = [beat for beat in plot.beats if beat.number <= plot.written + BEATS // 2][-BEATS:]
        beats = [beat for beat in near if not viewpoint or viewpoint in beat.characters]
        people = dict.fromkeys(id for beat in beats for id in beat.characters)
        places = dict.fromkeys(beat.location for beat in beats if beat.location)
        return cls(tuple(people)[:PEOPLE], tuple(places)[:PLACES], plot.facts)

    def fixed(self, sight: Sight, viewpoint: str | None, ended: Collection[str]) -> dict[str, Thought]:
        """What everyone knows, and what the viewpoint has always known. What they learn is told with each scene.

        `ended` was common knowledge, and stays, so that the prompt's start does. The pages show how it ended.
        """
        snapshot, found = sight.snapshot, {}
        for id in self.facts:
            stance = snapshot.stance(viewpoint, id) if viewpoint and id in snapshot.situations else None
            always_known = stance and stance.stance == "knows" and not stance.via and snapshot.situations[id].true
            situation = sight.secrets.situations[id] if sight.may_see(id) else None
            if situation and (situation.common or always_known or id in ended):
                found[id] = Thought(statement=sight.statement(id), certainty="sure")
        return found

    def cast(self, sight: Sight, facts: str) -> tuple[Figure, ...]:
        """Also those whom its facts name, such as the dead."""
        people = sight.snapshot.names.people_in(facts, self.people)[:PEOPLE]
        figures = {id: figure(sight, sight.snapshot.entities[id]) for id in people if id in sight.snapshot.entities}
        return tuple(found for id, found in figures.items() if id in self.people or found.description)

    def settings(self, sight: Sight) -> tuple[Figure, ...]:
        places = [sight.snapshot.entities[id] for id in self.places if id in sight.snapshot.entities]
        figures = (
            Figure(name=sight.show(texts.name_of(place)), description=atmosphere(sight, place)) for place in places
        )
        return tuple(found for found in figures if found.name)


def atmosphere(sight: Sight, place: Entity) -> Seen:
    return sight.show(texts.atmosphere(place) if place.atmosphere else texts.description(place, sight.snapshot))
