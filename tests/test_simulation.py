"""A world ages with no model."""

from conftest import stances, state

VILLAGE = """
    characters:
      - {name: Ada, at: Inn}
      - {name: Bram, at: Inn, trusts: {Cleo: 0.95}}
      - {name: Cleo, at: Mill, goal: To watch Bram}
      - {name: Dov, at: Mill}
      - {name: Brannoc, at: Inn, player: true}
      - {name: Old Tam, status: dead}
    locations: [Inn, Mill, {name: Crypt, access: 0}]
    situations:
      - {id: well, statement: Bram poisoned the well., kind: crime, by: Bram, concerns: Ada}
      - {id: drought, statement: A drought spoiled the water., truth: false, contradicts: well}
      - {id: map, statement: Ada forged the map., kind: crime, by: Ada}
"""


def test_people_confide_gossip_and_lie_and_one_undo_takes_it_back(make):
    world = make(VILLAGE)
    before = state(world)
    done = world.simulate(600, seed=1)
    assert min(done.moves, done.confidences, done.rumours, done.lies) > 0
    assert done.ripe == tuple(world.gaps(limit=5))
    assert world.why("Cleo", "well").links[0].speaker == "Bram"
    assert [name for name in ("Bram", "Cleo", "Dov") if "map" in stances(world, name)] == []
    assert stances(world, "Brannoc") == stances(world, "Old Tam") == {}
    assert state(world)["entity:brannoc"] == before["entity:brannoc"]
    world.undo()
    assert state(world) == before


def test_a_seed_repeats_a_run(cli, make):
    runs = []
    for seed in (1, 1, 2):
        world = make(VILLAGE)
        assert "Ripest now" in cli("simulate", "--steps", 200, "--seed", seed).stdout
        runs.append({key: each for key, each in state(world).items() if each.record != "source"})
    assert runs[0] == runs[1] != runs[2]
