"""Gives the worlds 5,000 steps, and times corrections to the earliest through the Python API.

python benchmarks/corrections.py [novel] [saga]
"""

import json
import sys
from itertools import cycle

from scratch import scratch_engine, timed
from worlds import SIZES, generated, history

from untold.engine.api import Untold


def measure(untold: Untold, size: str) -> None:
    file = generated(*SIZES[size])
    _, telling, *_ = file["history"] = history(file)
    path = untold.settings.untold_home / f"{size}.json"
    path.write_text(json.dumps(file), encoding="utf-8")
    untold.import_files([path], size)
    world, moved = untold.world(size), []

    def amend(step: str, fields: dict[str, object]) -> None:
        done = world.amend(step, fields)
        moved.append(len(done.learned) + len(done.unlearned))

    # Each differs from the one before, so that every run has the same work to do.
    proofs, trusts = cycle((True, False)), cycle((0.2, 0.9))
    timed(f"{size}: amend the proof of a step with 50 dependants", lambda: amend("3.1", {"proof": next(proofs)}))
    listeners = cycle(([telling["from"]], telling["to"]))
    timed(f"{size}: amend who was told in it", lambda: amend("3.1", {"to": next(listeners)}))
    world.amend("3.1", {"to": telling["to"], "proof": False, "quote": "Listen."})
    timed(f"{size}: amend a trust", lambda: amend("2.1", {"trusts": {telling["from"]: next(trusts)}}))
    print(f"  {moved[-1]} stances moved")
    timed(f"{size}: one character's knowledge, at the middle step", lambda: world.knows("Person01", at="2500.1"), 3)
    timed(f"{size}: who holds the rumour", lambda: world.who(str(telling["tell"])), 3)


if __name__ == "__main__":
    with scratch_engine() as engine:
        for name in sys.argv[1:] or ("novel", "saga"):
            measure(engine, name)
