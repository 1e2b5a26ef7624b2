"""Scores the reading step and `check` on labelled scenes, with the model that the settings name.

python benchmarks/scenes.py FOLDER [WORLD]...

FOLDER holds WORLD.yaml and WORLD.cases.jsonl. Each case has a `text`, the pairs of a character and a situation that it
`learns`, and its `faults`, each with a `quote` at which a finding of any kind must point. Each starts afresh from the
world's opening. benchmarks/scenes is such a folder.
"""

import json
import sys
import time
from collections import Counter
from pathlib import Path
from typing import Any

from scratch import scratch_engine

from untold.engine.api import Untold, World, typed_manuscript
from untold.engine.world.text.words import likeness

STANCES = """MATCH (c:Character {world: $world})-[:KNOWS|BELIEVES|SUSPECTS|DISBELIEVES]->(s) WHERE s.since = 1
RETURN c.name AS who, s.id AS what"""


def stances(world: World) -> set[tuple[str, str]]:
    return {(row["who"], row["what"]) for row in world.query(STANCES).rows}


def score(untold: Untold, world: World, case: dict[str, Any]) -> Counter[str]:
    text = typed_manuscript(case["text"])
    start = time.perf_counter()
    checked = untold.check(text, world.name)
    findings, seconds = checked.findings, round(time.perf_counter() - start)
    copy = world.fork(case["id"])
    untold.read(text, copy.name)
    learned, wanted = stances(copy) - stances(world), {tuple(pair) for pair in case["learns"]}
    found = sum(
        any(likeness(finding.quote, fault["quote"], 2) > 0.5 for finding in findings) for fault in case["faults"]
    )
    sound = not case["faults"]
    if learned != wanted or found < len(case["faults"]) or (sound and findings):
        messages = [finding.message for finding in findings]
        print(case["id"], "extra", learned - wanted, "missed", wanted - learned, messages, flush=True)
    counts = {"right": len(learned & wanted), "learned": len(learned), "wanted": len(wanted), "found": found}
    counts |= {"scenes": 1, "calls": checked.usage.calls, "seconds": seconds}
    return Counter(counts, faults=len(case["faults"]), sound=sound, alarms=sound and bool(findings))


def report(name: str, total: Counter[str]) -> None:
    print(
        f"{name}: precision {total['right']}/{total['learned']}, recall {total['right']}/{total['wanted']}, "
        f"faults {total['found']}/{total['faults']}, false alarms {total['alarms']}/{total['sound']}; "
        f"checking {total['scenes']} scenes took {total['calls']} calls and {total['seconds']} s",
        flush=True,
    )


def main(folder: str, *names: str) -> None:
    overall = Counter[str]()
    with scratch_engine() as untold:
        for name in names or [path.stem for path in sorted(Path(folder).glob("*.yaml"))]:
            world = untold.world(untold.import_files([Path(folder, f"{name}.yaml")])[0].world)
            cases = map(json.loads, Path(folder, f"{name}.cases.jsonl").read_bytes().splitlines())
            total = sum((score(untold, world, case) for case in cases), Counter[str]())
            report(name, total)
            overall += total
    report("all", overall)


if __name__ == "__main__":
    main(*sys.argv[1:])
