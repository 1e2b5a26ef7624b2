"""Builds the three worlds, each with 5,000 steps, and gives warm medians through the Python API.

python benchmarks/speed.py [--beside CHECKOUT] [--no-steps] [novel] [saga] [huge]

With --beside, another checkout is measured too, on a Neo4j of its own. The two take turns, so both feel any drift.
"""

import argparse
import json
import os
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import ExitStack
from functools import cached_property
from itertools import count, pairwise
from pathlib import Path
from statistics import median

from scratch import ROOT, scratch_engine
from worlds import SIZES, generated, history

from untold.engine.api import Models, Untold, World
from untold.schema.errors import UntoldError
from untold.schema.options import StoryOptions
from untold.schema.progress import Committed, Progress

CAST = [f"Person{number:02}" for number in range(20)]
# Each job, with how many of its runs count. Half as many again come first, to warm up.
JOBS = {
    "import": 5,
    "one scene, cast of 20": 8,
    "top ten threads, cast of 20": 41,
    "the paper's pairwise sum, cast of 20": 3,
    "top ten threads, whole world": 41,
    "one character's knowledge, now": 101,
    "one character's knowledge, at tick 1": 101,
    "one scene, whole world": 8,
    "an undo": 21,
    "a fork": 5,
}


class Bench:
    def __init__(self, untold: Untold, size: str, steps: bool) -> None:
        self._untold, self._size, self._numbers, self._stories = untold, size, count(), set[str]()
        file = generated(*SIZES[size])
        self._path = untold.settings.untold_home / f"{size}.json"
        self._path.write_text(json.dumps(file | {"history": history(file) if steps else []}), encoding="utf-8")

    @cached_property
    def _world(self) -> World:
        return self._untold.world(f"{self._size}-0")

    def run(self, job: str) -> float:
        """In seconds."""
        untold = self._untold
        if job.startswith("one scene"):
            return self._scene("cast" if "cast" in job else "whole")
        if job == "import":
            return _timed(lambda: untold.import_files([self._path], f"{self._size}-{next(self._numbers)}"))
        world, rules = self._world, untold.settings.rules.model_dump()
        asked = {"cast": [name.lower() for name in CAST], "rules": rules, "limit": 10}
        works: dict[str, Callable[[], object]] = {
            "top ten threads, cast of 20": lambda: world.gaps("cast"),
            "the paper's pairwise sum, cast of 20": lambda: world._stored.read(
                lambda view: view.run("questions/pairwise", **asked)
            ),
            "top ten threads, whole world": world.gaps,
            "one character's knowledge, now": lambda: world.knows("Person01"),
            "one character's knowledge, at tick 1": lambda: world.knows("Person01", at=1),
            "an undo": world.undo,
            "a fork": lambda: world.fork(f"fork-{next(self._numbers)}"),
        }
        return _timed(works[job])

    def _scene(self, story: str) -> float:
        """The median of a few in one sitting. The model is scripted, and its own time is taken off."""
        from scripted import Puppet

        class Timed(Puppet):
            spent = 0.0

            def complete(self, request):
                start = time.perf_counter()
                reply = super().complete(request)
                self.spent += time.perf_counter() - start
                return reply

        model, stamps, name = Timed(), list[float](), f"{self._size}-0"

        def listen(progress: Progress) -> None:
            if isinstance(progress, Committed):
                stamps.append(time.perf_counter() - model.spent)

        with Untold(self._untold.settings, listen) as writer:
            if story not in self._stories:
                options = StoryOptions(story=story, scenes=100, cast=CAST if story == "cast" else [], seed=1)
                # The plain loop, in a way that a checkout from before planning was the default can take too.
                writer.write(options.model_copy(update={"no_plan": True}), name, Models(Puppet(), max_tokens=1))
                self._stories.add(story)
            if (run := writer.world(name).resume(story, 4, models=Models(model))).stopped:
                raise UntoldError(run.stopped)
        return median(later - earlier for earlier, later in pairwise(stamps))


def _timed(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def work(size: str, steps: bool) -> None:
    """Runs each job that is named on standard input."""
    with scratch_engine() as untold:
        bench = Bench(untold, size, steps)
        untold.worlds()
        for job in sys.stdin:
            print(bench.run(job.strip()), flush=True)


def measure(size: str, checkouts: list[Path], steps: bool) -> None:
    command = [sys.executable, __file__, "--worker", size, *([] if steps else ["--no-steps"])]
    with ExitStack() as stack:
        workers = []
        for checkout in checkouts:
            env = os.environ | {"PYTHONPATH": os.pathsep.join(str(checkout / part) for part in (".dev", "tests"))}
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
            workers.append(stack.enter_context(subprocess.Popen(command, env=env, **pipes)))
        for job, runs in JOBS.items():
            if size != "novel" and job in ("import", "a fork"):
                runs = 1 if job == "import" else 0
            times: list[list[float]] = [[] for _ in workers]
            for _ in range(runs + runs // 2):
                for worker, own in zip(workers, times, strict=True):
                    print(job, file=worker.stdin, flush=True)
                    own.append(float(worker.stdout.readline()))
            if runs:
                ours, *theirs = (median(own[-runs:]) * 1000 for own in times)
                beside = "".join(f", beside {other:,.1f} ms ({ours / other - 1:+.0%})" for other in theirs)
                print(f"{size}: {job}: {ours:,.1f} ms{beside}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="*", default=list(SIZES))
    parser.add_argument("--beside", type=Path)
    parser.add_argument("--no-steps", action="store_true")
    parser.add_argument("--worker", action="store_true", help=argparse.SUPPRESS)
    given = parser.parse_args()
    for name in given.sizes:
        if given.worker:
            work(name, not given.no_steps)
        else:
            measure(name, [ROOT, *filter(None, [given.beside])], not given.no_steps)
