"""Builds the three worlds, and gives warm medians through the Python API.

python benchmarks/speed.py [novel] [saga] [huge]
"""

import json
import sys
import time
from itertools import pairwise
from statistics import median

from scratch import scratch_engine, timed
from worlds import SIZES, generated

from untold.engine.api import Models, Untold, World
from untold.engine.store.view import View
from untold.schema.errors import UntoldError
from untold.schema.options import StoryOptions
from untold.schema.progress import Committed, Progress
from untold.schema.steps import Mark

CAST = [f"Person{number:02}" for number in range(20)]
SCENES = 36


def build(untold: Untold, size: str) -> World:
    path = untold.settings.untold_home / f"{size}.json"
    path.write_text(json.dumps(generated(*SIZES[size])), encoding="utf-8")
    runs = 3 if size == "novel" else 1
    names = [size, *(f"{size}-{number}" for number in range(runs + runs // 2 - 1))]
    timed(f"{size}: import", lambda: untold.import_files([path], names.pop()), runs)
    return untold.world(size)


def scenes(untold: Untold, world: World, cast: list[str]) -> str:
    """The model is scripted, and its own time is taken off."""
    from scripted import Puppet

    class Timed(Puppet):
        spent = 0.0

        def complete(self, request):
            start = time.perf_counter()
            reply = super().complete(request)
            self.spent += time.perf_counter() - start
            return reply

    model, stamps = Timed(), list[float]()

    def listen(progress: Progress) -> None:
        if isinstance(progress, Committed):
            stamps.append(time.perf_counter() - model.spent)

    with Untold(untold.settings, listen) as writer:
        run = writer.write(StoryOptions(scenes=SCENES, cast=cast, seed=1), world.name, Models(model))
    if run.stopped:
        raise UntoldError(run.stopped)
    took = median(later - earlier for earlier, later in pairwise(stamps[SCENES // 2 :]))
    who = f"cast of {len(cast)}" if cast else "whole world"
    print(f"{world.name}: one scene, {who}: {took * 1000:,.0f} ms", flush=True)
    return run.story


def measure(untold: Untold, size: str) -> None:
    world = build(untold, size)
    world.record(Mark(mark="Before the story"))
    story = scenes(untold, world, CAST)
    timed(f"{size}: top ten threads, cast of 20", lambda: world.gaps(story))
    rules, cast = untold.settings.rules.model_dump(), [name.lower() for name in CAST]

    def pairwise_sum(view: View) -> object:
        return view.run("questions/pairwise", cast=cast, rules=rules, limit=10)

    timed(f"{size}: the paper's pairwise sum, cast of 20", lambda: world._stored.read(pairwise_sum), 3)
    timed(f"{size}: top ten threads, whole world", world.gaps)
    timed(f"{size}: one character's knowledge, now", lambda: world.knows("Person01"))
    timed(f"{size}: one character's knowledge, at tick 1", lambda: world.knows("Person01", at=1))
    scenes(untold, world, [])
    timed(f"{size}: an undo", world.undo)
    if size == "novel":
        forks = (f"fork-{number}" for number in range(9))
        timed("novel: a fork", lambda: world.fork(next(forks)), 3)


if __name__ == "__main__":
    with scratch_engine() as engine:
        for name in sys.argv[1:] or SIZES:
            measure(engine, name)
