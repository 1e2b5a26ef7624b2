"""Four-scene stories from premises, with the local model. Prints each story and each recorded disclosure, to be read.

python benchmarks/local_stories.py PREMISES.jsonl FIRST COUNT
"""

import json
import sys
import time
from pathlib import Path

from scratch import scratch_engine

from untold.engine.api import Untold
from untold.schema.errors import UntoldError
from untold.schema.options import StoryOptions
from untold.schema.progress import Committed, Notice, Staged

DISCLOSURES = """MATCH (d:Disclosure {world: $world})-[:DISCLOSES]->(s) WHERE d.scene IS NOT NULL
RETURN d.scene AS scene, d.how AS how, d.speaker AS speaker, d.perceivers + d.unseen AS to, s.statement AS statement,
       d.quote AS quote ORDER BY d.tick, d.order"""


def story(number: int, premise: str) -> None:
    lines, learned = [f"==== {number}: {premise}"], list[str]()

    def listen(progress: object) -> None:
        match progress:
            case Notice(text) | Staged(_, text):
                lines.append(f"  [{text}]")
            case Committed(_, scene, news):
                learned.extend(news)
                lines.append(f"{scene.heading}\n{scene.text}\n")

    start = time.monotonic()
    with Untold(listen=listen) as untold:
        try:
            run = untold.write(StoryOptions(premise=premise, scenes=4, seed=number), f"premise-{number}")
            lines += [f"DISCLOSURE {row}" for row in untold.world(run.world).query(DISCLOSURES).rows]
            lines.append(f"RESULT {number} finished={run.finished} learned={len(learned)} {run.usage} {run.stopped}")
        except UntoldError as error:
            lines.append(f"RESULT {number} failed: {error}")
    print("\n".join(lines), f"TOOK {time.monotonic() - start:.0f} s", sep="\n", flush=True)


def main(path: str, first: str, count: str) -> None:
    premises = [json.loads(line)["premise"] for line in Path(path).read_bytes().splitlines()]
    with scratch_engine():
        for number in range(int(first), int(first) + int(count)):
            story(number, premises[number])


if __name__ == "__main__":
    main(*sys.argv[1:])
