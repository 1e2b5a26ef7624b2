"""Four-scene stories from premises, with the local model. Prints each story and each recorded disclosure, to be read.

python benchmarks/local_stories.py PREMISES.jsonl FIRST COUNT
"""

import json
import sys
import time
from pathlib import Path

from scratch import scratch_engine

from untold.schema.errors import UntoldError
from untold.schema.options import StoryOptions
from untold.schema.progress import Committed, Notice, Staged

DISCLOSURES = """MATCH (d:Disclosure {world: $world})-[:DISCLOSES]->(s) WHERE d.scene IS NOT NULL
RETURN d.scene AS scene, d.how AS how, d.speaker AS speaker, d.perceivers + d.unseen AS to, s.statement AS statement,
       d.quote AS quote ORDER BY d.tick, d.order"""


def main(path: str, first: str, count: str) -> None:
    premises = [json.loads(line)["premise"] for line in Path(path).read_text(encoding="utf-8").splitlines()]
    learned: list[str] = []

    def listen(progress: object) -> None:
        match progress:
            case Notice(text) | Staged(_, text):
                print(f"  [{text}]", flush=True)
            case Committed(_, scene, news):
                learned.extend(news)
                print(f"{scene.heading}\n{scene.text}\n", flush=True)

    with scratch_engine(listen) as untold:
        for number in range(int(first), int(first) + int(count)):
            print(f"==== {number}: {premises[number]}")
            start = time.monotonic()
            learned.clear()
            try:
                run = untold.write(StoryOptions(premise=premises[number], scenes=4, seed=number))
            except UntoldError as error:
                print(f"RESULT {number} failed: {error}")
                continue
            for row in untold.world(run.world).query(DISCLOSURES).rows:
                print("DISCLOSURE", json.dumps(row, ensure_ascii=False))
            seconds = time.monotonic() - start
            print(
                f"RESULT {number} finished={run.finished} learned={len(learned)} {run.usage} {seconds:.0f} s {run.stopped}",
                flush=True,
            )


if __name__ == "__main__":
    main(*sys.argv[1:])
