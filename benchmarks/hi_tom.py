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


def world_file(story: str) -> dict[str, object]:
    """People see what happens in a room while they are in it, and on coming in they see where its things are."""
    people: set[str] = set()
    here: list[str] = []
    room = ""
    kept: dict[str, tuple[str, str]] = {}
    situations: dict[str, dict[str, str]] = {}
    history = []

    def seen(thing: str, place: str) -> None:
        kept[thing] = room, place
        id = f"{thing} {place}"
        situations[id] = {"id": id, "statement": f"The {thing} is in the {place}.", "slot": thing}
        history.append({"witness": id, "by": list(here)})

    for line in (re.sub(r"^\d+ ", "", each) for each in story.splitlines()):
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


def main(path: str) -> None:
    questions = [each for line in Path(path).read_bytes().splitlines() if not (each := json.loads(line))["deception"]]
    worlds: dict[str, str] = {}
    right: Counter[int] = Counter()
    with scratch_engine() as untold, tempfile.TemporaryDirectory() as folder:
        for each in questions:
            if each["story"] not in worlds:
                file = Path(folder, f"story-{len(worlds)}.json")
                file.write_text(json.dumps(world_file(each["story"])), encoding="utf-8")
                worlds[each["story"]] = untold.import_files([file])[0].world
            world = untold.world(worlds[each["story"]])
            chain, thing = re.findall(r"[A-Z]\w+", each["question"])[1:], re.findall(r"the (\w+)", each["question"])[-1]
            if chain:
                ids = [known.id for known in world.knows(chain[0], chain[1:])]
            else:
                ids = [
                    row["id"]
                    for row in world.query("MATCH (s:Situation {world: $world, truth: 'true'}) RETURN s.id AS id").rows
                ]
            right[each["question_order"]] += [id for id in ids if id.startswith(f"{thing} ")] == [
                f"{thing} {each['answer']}"
            ]
    for order, asked in sorted(Counter(each["question_order"] for each in questions).items()):
        print(f"order {order}: {right[order]} of {asked}")


if __name__ == "__main__":
    main(*sys.argv[1:])
