"""Warm medians on a novel-sized world, and the start-up time and memory of the command line."""

import json
import random
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from statistics import median
from unittest.mock import patch

import psutil
from scratch import ROOT, scratch_engine

from untold.engine.api import Models, Untold
from untold.engine.store.world import Decide, StoredWorld
from untold.schema.changes import Change
from untold.schema.options import StoryOptions


def generated(characters: int, situations: int, stances: int) -> dict[str, object]:
    chance = random.Random(1)
    people, places = [f"Person{n:02}" for n in range(characters)], [f"Place {n}" for n in range(10)]
    entries = []
    for number in range(situations):
        false = number % 10 == 9
        holders = chance.sample(people, stances // situations + number % 2)
        entries.append(
            {
                "id": f"s{number}",
                "statement": f"{holders[0]} did deed{number} with thing{chance.randrange(300)} for reason{number}.",
                "importance": round(chance.betavariate(2, 4), 2),
                "truth": not false,
                "contradicts": [f"s{number - 1}"] * false,
                "involves": holders[:1],
                "concerns": chance.sample(people, 2),
                "knows": [] if false else holders[:3],
                "believes": {name: round(chance.uniform(0.5, 0.95), 2) for name in holders[0 if false else 3 :]},
            }
        )
    cast = [{"name": name, "at": chance.choice(places)} for name in people]
    return {"characters": cast, "locations": places, "situations": entries}


def timed(name: str, work: Callable[[], object], runs: int = 15) -> None:
    times = []
    for _ in range(runs + runs // 2):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    print(f"{name}: {median(times[-runs:]) * 1000:,.0f} ms", flush=True)


@contextmanager
def commits(name: str) -> Iterator[None]:
    times, commit = [], StoredWorld.commit

    def noted(world: StoredWorld, decide: Decide) -> list[Change]:
        start = time.perf_counter()
        changes = commit(world, decide)
        if changes and changes[-1].kind in ("scene", "undo"):
            times.append(time.perf_counter() - start)
        return changes

    with patch.object(StoredWorld, "commit", noted):
        yield
    print(f"{name}: {median(times[len(times) // 2 :]) * 1000:.1f} ms", flush=True)


def ordinary(untold: Untold) -> None:
    from scripted import Puppet

    command = str(Path(sys.executable).with_name("untold"))
    untold.import_files([ROOT / "examples" / "lighthouse.yaml"])
    for arguments in (["--help"], ["gaps"]):
        timed(
            f"untold {arguments[0]}",
            lambda line=[command, *arguments]: subprocess.run(line, capture_output=True, check=True),
            7,
        )
    with commits("lighthouse, a scene's commit"):
        untold.write(StoryOptions(scenes=120, seed=1), models=Models(Puppet()))
    memory = sum(each.memory_info().rss for each in (psutil.Process(), *psutil.Process().children(recursive=True)))
    print(f"Untold and Neo4j after 120 scenes: {memory / 2**20:.0f} MB")
    world = untold.world()
    with commits("lighthouse, an undo"):
        for _ in range(100):
            world.undo()


def novel(untold: Untold) -> None:
    from scripted import Puppet

    path, names = untold.settings.untold_home / "novel.json", (f"novel-{number}" for number in count())
    path.write_text(json.dumps(generated(30, 2000, 15_000)), encoding="utf-8")
    timed("novel, import", lambda: untold.import_files([path], next(names)), 3)
    world = untold.world()
    timed("novel, fork", lambda: world.fork(next(names)), 3)
    timed("novel, top ten threads", world.gaps)
    timed("novel, one character's knowledge", lambda: world.knows("Person01"))
    with commits("novel, a scene's commit"):
        run = untold.write(StoryOptions(scenes=24, seed=1), world.name, Models(Puppet()))
    with commits("novel, an undo"):
        for _ in run.scenes:
            world.undo()


def simulation(untold: Untold) -> None:
    path, seeds = untold.settings.untold_home / "town.json", count()
    path.write_text(json.dumps(generated(50, 300, 1200)), encoding="utf-8")
    untold.import_files([path])
    timed("50 characters, 1,000 simulated steps", lambda: untold.world().simulate(1000, next(seeds)), 3)


if __name__ == "__main__":
    with scratch_engine() as engine:
        ordinary(engine)
        simulation(engine)
        novel(engine)
