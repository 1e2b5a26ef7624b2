"""Several stories, several writers, and sudden death."""

import os
from concurrent.futures import ThreadPoolExecutor

from conftest import stances, state
from crashes import kill_repeatedly
from test_story import write

from scripted import Puppet
from untold.engine.api import Untold
from untold.engine.files.worldfiles import read_step


def test_stories_share_the_world_but_not_their_casts_or_readers(engine, lighthouse):
    write(engine, lighthouse, scenes=1, story="One", cast=["Maren", "Corwin", "Rusk"], leave_open=True)
    run = write(
        engine,
        lighthouse,
        model := Puppet(),
        scenes=1,
        story="Two",
        cast=["Maren", "Pell"],
        pov="Maren",
        leave_open=True,
    )
    assert set(run.scenes[0].present) <= {"maren ostby", "pell harker"}
    assert "Corwin let the light go out" in model.asked("scene")[0]
    assert set(stances(lighthouse, "Reader", story="one")) == {"light-out"}
    assert set(stances(lighthouse, "Reader", story="two")) == {run.scenes[0].focus} != {"light-out"}


def test_a_scene_whose_ground_has_moved_is_staged_again(engine, lighthouse):
    def meanwhile(step):
        def scene(request):
            lighthouse.record(read_step(step))
            return model.scene(request)

        return scene

    model = Puppet(scene=[meanwhile("{set: Corwin, status: dead}"), meanwhile("{set: Pell, mood: Cold}")])
    run = write(engine, lighthouse, model, scenes=1, leave_open=True)
    assert len(model.asked("scene")) == 2
    assert "corwin dace" not in run.scenes[0].present
    assert len(run.drafts) == 1


def test_four_writers_lose_no_update_and_no_reader_sees_half_a_commit(make):
    people = [f"p{number}" for number in range(12)]
    places = [{"id": f"s{number}", "statement": f"S{number}", "slot": "it", "truth": "later"} for number in range(40)]
    name = make({"characters": people, "situations": places}).name

    def writer(share):
        with Untold() as own:
            for number in range(share, 40, 4):
                own.world(name).record(read_step({"witness": f"s{number}", "by": "everyone"}))

    with ThreadPoolExecutor(4) as pool, Untold() as reader:
        world, writers = reader.world(name), [pool.submit(writer, share) for share in range(4)]
        while not all(each.done() for each in writers):
            rows = world.query(
                "MATCH (:Character {world: $world})-[k:KNOWS|BELIEVES]->(s) RETURN s.truth AS truth, count(k) AS n"
            ).rows
            assert rows in ((), ({"truth": "true", "n": 12},))
            assert world.gaps() == []
        assert [each.exception() for each in writers] == [None] * 4
        assert [each.tick for each in world.log()] == list(range(1, 42))
        assert sum(each.truth == "past" for each in state(world).values() if each.record == "situation") == 39


def test_four_stories_can_be_written_in_one_world_at_once(lighthouse):
    def writer(number):
        with Untold() as own:
            return write(own, lighthouse, scenes=4, story=f"s{number}", seed=number, leave_open=True)

    with ThreadPoolExecutor(4) as pool:
        runs = list(pool.map(writer, range(4)))
    assert [run.stopped for run in runs] == [""] * 4
    scenes = [scene for run in runs for scene in run.scenes]
    meetings = sum(each.scenes for each in state(lighthouse).values() if each.record == "meeting")
    assert meetings == sum(len(scene.present) * (len(scene.present) - 1) // 2 for scene in scenes)


def test_a_killed_command_loses_no_acknowledged_scene(engine, lighthouse):
    write(engine, lighthouse, scenes=500, max_tokens=1)
    assert kill_repeatedly(dict(os.environ), lighthouse.name, ["command"] * 4, seed=1) >= 3
