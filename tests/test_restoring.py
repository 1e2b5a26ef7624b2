"""Whatever has been written in a world, every export succeeds and the ones that are backups restore it."""

import random
from uuid import uuid4

import pytest
from conftest import EXAMPLES, state
from test_story import write

from scripted import Puppet, word
from untold import Discover, Forget, Set, Tell, typed_manuscript
from untold.engine.api import Models
from untold.schema.errors import UntoldError

AWKWARD = ["No", "007", "null", "O’Neil: Jr", "李 雷", "Ann #2", "~x", "*Star*", "1e3", "Zoë\u00a0Marsh"]
# What a world file doesn't hold: how a stance came about, and the planner's notes on people.
UNSTATED = {"origins", "via", "grew_from", "drawn", "conflict", "need", "secret"}
UNSTATED |= {"conflicts_with", "cooperates_with", "feels_for", "conceals_from"}


class Inventive(Puppet):
    """Its scenes name someone or something new, and its readings record that, with a new fact and a change."""

    def __init__(self, chance):
        super().__init__()
        self.chance = chance

    def scene(self, request):
        self.named = self.chance.choice([*AWKWARD, word(self.chance).title()])
        self.thing = word(self.chance)
        return f"{super().scene(request)}\n\nThen came {self.named} with the {self.thing} in a sack."

    def reading(self, request):
        last, kinds = len(request.inputs.sentences), ["character", "location", "object"]
        fact = {"statement": f"The {self.thing} is in a sack.", "sentence": last, "known_to": [1]}
        change = {"person": 1, "what": self.chance.choice(["mood", "goal"]), "value": self.named, "sentence": last}
        entity = {"name": self.named, "kind": self.chance.choice(kinds)}
        return super().reading(request) | {"new_names": [entity], "new_facts": [fact], "changes": [change]}


def lived_in(engine, make, seed):
    chance = random.Random(seed)
    world = make(EXAMPLES / chance.choice(["lighthouse.yaml", "much-ado.yaml"]))
    write(
        engine,
        world,
        Inventive(chance),
        scenes=3,
        seed=seed,
        story="Sacks",
        **({"plan": {"rounds": 0}} if seed % 2 else {}),
    )
    records = state(world).values()
    people = [each.name for each in records if each.record == "entity" and each.living]
    situations = [each.id for each in records if each.record == "situation"]
    for _ in range(12):
        (one, other), id = chance.sample(people, 2), chance.choice(situations)
        steps = [Tell(tell=id, speaker=one, to=[other]), Discover(discover=id, by=[one]), Forget(forget=id, by=[one])]
        steps += [Set(set=one, status="dead"), Set(set=one, trusts={other: chance.random()})]
        try:
            world.record(chance.choice(steps))
        except UntoldError:  # Such as a telling by the dead.
            continue
        if chance.random() < 0.2:
            world.undo()
    notes = "In the barn, Silas Crane met Emma Harrow. Silas Crane claimed that Emma Harrow burned the signal flags."
    engine.read(typed_manuscript(notes), world.name, models=Models(Puppet()))
    world.simulate(20, seed)
    return world


def today(world):
    def is_stated(record):
        if record.record == "stance":
            return not record.character.startswith("reader of ")
        return record.record in ("note", "situation", "trust") or (
            record.record == "entity" and record.kind != "reader"
        )

    return {key: each.model_dump(exclude=UNSTATED) for key, each in state(world).items() if is_stated(each)}


def history(world):
    whole = world._stored.read(lambda view: view.history())
    return whole.changes, set(whole.versions), set(whole.screenings)


@pytest.mark.parametrize("seed", range(4))
def test_every_export_succeeds_and_a_backup_restores_the_world(engine, make, tmp_path, seed):
    world = lived_in(engine, make, seed)
    assert any(each.record == "entity" and each.extra for each in state(world).values())
    for story in world.stories():
        for suffix in (".md", ".html", ".epub", ".docx", ".fountain"):
            assert world.export(tmp_path / f"{story.id}{suffix}", story.id).stat().st_size
    assert world.export(tmp_path / "world.graphml").stat().st_size
    (restored,) = engine.import_files([world.export(tmp_path / "world.zip")], uuid4().hex)
    assert history(engine.world(restored.world)) == history(world)
    for suffix in (".yaml", ".json"):
        path = world.export(tmp_path / f"world{suffix}")
        assert today(make(path)) == today(world)
        assert engine.import_files([path], world.name)[0].changed == 0
