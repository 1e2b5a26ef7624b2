"""Nested belief against Hi-ToM's no-deception questions (He et al. 2023), each story given as a world file.

python benchmarks/hi_tom.py HI_TOM.jsonl
"""

import json
import re
import sys
import tempfile
from collections import Counter
from pathlib import Path

from scratch import scratch_engine

from untold.engine.api import World

TRUE_NOW = "MATCH (s:Situation {world: $world, truth: 'true'}) RETURN s.id AS id"


def world_file(story: str) -> dict[str, object]:
    """People see what happens in a room while they are in it, and on coming in they see where its things are."""
    people: set[str] = set()
    here: list[str] = []
    room: str | None = None
    kept: dict[str, tuple[str | None, str]] = {}  # The room that each thing is in, and its place there.
    situations: dict[str, dict[str, str]] = {}
    history = []

    def seen(thing: str, place: str) -> None:
        kept[thing] = room, place
        id = f"{thing} {place}"
        situations[id] = {"id": id, "statement": f"The {thing} is in the {place}.", "slot": thing}
        history.append({"witness": id, "by": list(here)})

    for numbered in story.splitlines():
        line = re.sub(r"^\d+ ", "", numbered)
        if match := re.fullmatch(r"(.*) entered the (\w+)\.", line):
            here, room = re.findall(r"[A-Z]\w+", match[1]), match[2]
            people |= set(here)
            for thing, (where, place) in list(kept.items()):
                if where == room:
                    seen(thing, place)
        elif match := re.fullmatch(r"(\w+) exited the \w+\.", line):
            here.remove(match[1])
        elif match := re.fullmatch(r"(?:The|\w+ moved the) (\w+) (?:is in|to) the (\w+)\.", line):
            seen(match[1], match[2])
    return {"characters": sorted(people), "situations": list(situations.values()), "history": history}


def answers(world: World, question: str) -> list[str]:
    """Where the thing asked about is: in fact, or as the first person named thinks that the next thinks, and so on."""
    _, *chain = re.findall(r"[A-Z]\w+", question)  # The first capital only starts the question.
    thing = re.findall(r"the (\w+)", question)[-1]
    if chain:
        ids = [known.id for known in world.knows(chain[0], chain[1:])]
    else:
        ids = [row["id"] for row in world.query(TRUE_NOW).rows]
    return [id.removeprefix(f"{thing} ") for id in ids if id.startswith(f"{thing} ")]


def main(path: str) -> None:
    cases = [json.loads(line) for line in Path(path).read_bytes().splitlines()]
    cases = [case for case in cases if not case["deception"]]
    world_names: dict[str, str] = {}
    right: Counter[int] = Counter()
    with scratch_engine() as untold, tempfile.TemporaryDirectory() as folder:
        for case in cases:
            story = case["story"]
            if story not in world_names:
                file = Path(folder, f"story-{len(world_names)}.json")
                file.write_text(json.dumps(world_file(story)), encoding="utf-8")
                world_names[story] = untold.import_files([file])[0].world
            if answers(untold.world(world_names[story]), case["question"]) == [case["answer"]]:
                right[case["question_order"]] += 1
    for order, asked in sorted(Counter(case["question_order"] for case in cases).items()):
        print(f"order {order}: {right[order]} of {asked}")


if __name__ == "__main__":
    main(*sys.argv[1:])
