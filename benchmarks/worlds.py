"""The three sizes of world that speed is measured on."""

import random
from typing import Any

# Characters, situations and stances.
SIZES = {"novel": (30, 2000, 15_000), "saga": (300, 20_000, 150_000), "huge": (1000, 100_000, 1_000_000)}


def generated(characters: int, situations: int, stances: int) -> dict[str, Any]:
    """A world file. Each situation has a doer and concerns two others, and every tenth is a false rival."""
    chance = random.Random(1)
    people, places = [f"Person{n:02}" for n in range(characters)], [f"Place {n}" for n in range(10)]
    entries = []
    for number in range(situations):
        false = number % 10 == 9
        holders = chance.sample(people, (stances * (number + 1)) // situations - (stances * number) // situations)
        knowers, believers = ([], holders) if false else (holders[:3], holders[3:])
        entries.append(
            {
                "id": f"s{number}",
                "statement": f"{holders[0]} did deed{number} with thing{chance.randrange(300)} for reason{number}.",
                "importance": round(chance.betavariate(2, 4), 2),
                "truth": not false,
                "contradicts": [f"s{number - 1}"] if false else [],
                "involves": holders[:1],
                "concerns": chance.sample(people, 2),
                "knows": knowers,
                "believes": {name: round(chance.uniform(0.5, 0.95), 2) for name in believers},
            }
        )
    cast = [{"name": name, "at": chance.choice(places)} for name in people]
    return {"characters": cast, "locations": places, "situations": entries}


def history(world: dict[str, Any], count: int = 5000, dependants: int = 50) -> list[dict[str, object]]:
    """Seeded steps: mostly hearsay, with some moves and trusts.

    The first sets a trust, and the second tells a rumour that is then passed on so many times, all through the rest.
    """
    chance = random.Random(2)
    people, situations = [entry["name"] for entry in world["characters"]], world["situations"]
    rumour, others = situations[0], situations[1:]
    source, (first, *_) = (
        rumour["knows"][0],
        [name for name in people if name not in {*rumour["knows"], *rumour["believes"]}],
    )
    steps: list[dict[str, object]] = [
        {"set": first, "trusts": {source: 0.9}},
        {"tell": rumour["id"], "from": source, "to": [first]},
    ]
    tellers, every = [first], (count - 2) // dependants
    while len(steps) < count:
        one, other = chance.sample(people, 2)
        roll = chance.random()
        if len(steps) % every == 2 and len(tellers) <= dependants:
            teller = chance.choice(tellers)
            steps.append({"tell": rumour["id"], "from": teller, "to": [other if one == teller else one]})
            tellers.append(other if one == teller else one)
        elif roll < 0.1:
            steps.append({"set": one, "at": chance.choice(world["locations"])})
        elif roll < 0.15:
            steps.append({"set": one, "trusts": {other: round(chance.random(), 2)}})
        else:
            told = chance.choice(others)
            teller = chance.choice([*told["knows"], *told["believes"]])
            steps.append({"tell": told["id"], "from": teller, "to": [other if one == teller else one]})
    return steps
