"""The three sizes of world that speed is measured on."""

import random

# Characters, situations and stances.
SIZES = {"novel": (30, 2000, 15_000), "saga": (300, 20_000, 150_000), "huge": (1000, 100_000, 1_000_000)}


def generated(characters: int, situations: int, stances: int) -> dict[str, object]:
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
