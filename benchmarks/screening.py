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


def shown(world: World, cases: dict[str, Any], kind: str) -> list[tuple[str, str]]:
    """The field of each text that got through, and what was shown."""
    handout = world.handout(cases["visitor"])
    given = {figure.name: figure.description for figure in (*handout.people, *handout.things)}
    return [(field, given[name]) for name, field, _, words in cases[kind] if words.lower() in given[name].lower()]


def main() -> None:
    with scratch_engine() as untold:
        for language, cases in CASES.items():
            path = untold.settings.untold_home / f"{language}.yaml"
            path.write_text(yaml.safe_dump(world_file(cases), allow_unicode=True), encoding="utf-8")
            world = untold.world(untold.import_files([path])[0].world)
            fields = sum(field != "notes" for _, field, _, _ in cases["harmless"])
            print(
                f"{language}, no model: {len(shown(world, cases, 'harmless'))} of {fields} harmless descriptions shown"
            )
            calls = world.screen().usage.calls
            leaked, kept = shown(world, cases, "spoilers"), shown(world, cases, "harmless")
            print(
                f"{language}, in {calls} call(s): {len(cases['spoilers']) - len(leaked)} of {len(cases['spoilers'])} "
                f"spoilers and {len(cases['harmless']) - len(kept)} of {len(cases['harmless'])} harmless texts withheld"
            )
            notes = {name for name, field, _, _ in (*cases["spoilers"], *cases["harmless"]) if field == "notes"}
            drawn = [figure for figure in world.handout(cases["visitor"]).people if figure.name in notes]
            print(*(f"  Leaked: {text}" for _, text in leaked), sep="\n")
            print(*(f"  Drawn for {figure.name}: {figure.description}" for figure in drawn), sep="\n", flush=True)


if __name__ == "__main__":
    main()
