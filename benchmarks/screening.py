"""Scores screening on the texts of screening.yaml: by the floor alone, and then with the model that the settings name.

python benchmarks/screening.py

A text has got through if its marked words are in the handout of a visitor who has met everyone and knows no secret.
"""

from pathlib import Path
from typing import Any

import yaml
from scratch import scratch_engine

from untold.engine.api import World

CASES = yaml.safe_load(Path(__file__).with_name("screening.yaml").read_bytes())


def world_file(cases: dict[str, Any]) -> dict[str, Any]:
    texts = [*cases["spoilers"], *cases["harmless"]]
    entries = [{"name": name, field: text, "imported": field == "notes"} for name, field, text, _ in sorted(texts)]
    people = [entry for entry in entries if "atmosphere" not in entry]
    places = [entry for entry in entries if "atmosphere" in entry]
    visitor = {"name": cases["visitor"], "trusts": {person["name"]: 0.5 for person in people}}
    sights = [{"statement": f"{place['name']}.", "public": True} for place in places]
    return {"characters": [visitor, *people], "locations": places, "situations": [*cases["secrets"], *sights]}


def shown(world: World, cases: dict[str, Any], kind: str) -> list[str]:
    """What was shown of each text that got through."""
    handout = world.handout(cases["visitor"])
    given = {figure.name: figure.description for figure in (*handout.people, *handout.things)}
    return [given[name] for name, _, _, words in cases[kind] if words.lower() in given[name].lower()]


def report(heading: str, world: World, cases: dict[str, Any]) -> None:
    print(heading)
    for kind in ("spoilers", "harmless"):
        for label, is_note in (("descriptions", False), ("notes", True)):
            texts = [text for text in cases[kind] if (text[1] == "notes") == is_note]
            withheld = len(texts) - len(shown(world, {**cases, kind: texts}, kind))
            print(f"  {kind}, {label}: {withheld} of {len(texts)} withheld")


def main() -> None:
    with scratch_engine() as untold:
        for language, cases in CASES.items():
            path = untold.settings.untold_home / f"{language}.yaml"
            path.write_text(yaml.safe_dump(world_file(cases), allow_unicode=True), encoding="utf-8")
            world = untold.world(untold.import_files([path])[0].world)
            report(f"{language}, no model", world, cases)
            report(f"{language}, in {world.screen().usage.calls} call(s)", world, cases)
            notes = {name for name, field, _, _ in (*cases["spoilers"], *cases["harmless"]) if field == "notes"}
            drawn = [figure for figure in world.handout(cases["visitor"]).people if figure.name in notes]
            for text in shown(world, cases, "spoilers"):
                print(f"  Leaked: {text}")
            print(*(f"  Drawn for {figure.name}: {figure.description}" for figure in drawn), sep="\n", flush=True)


if __name__ == "__main__":
    main()
