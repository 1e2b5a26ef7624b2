"""The worlds on which the guide and the atlas are compared with the API."""

from conftest import EXAMPLES
from test_story import write

from scripted import Puppet
from untold import Models, StoryOptions
from untold.schema.steps import Forget, Tell, Witness

PEOPLE = ["Ada Quill", "Séamus O'Néill", "Éloïse", "Bram", "Cleo", "Dov", "Old Tam"]


def much_ado(engine, make):
    return make(EXAMPLES / "much-ado.yaml")


def lighthouse(engine, make):
    """With one story that has no plan, and one that has a plan and a single scene."""
    world = make(EXAMPLES / "lighthouse.yaml")
    write(engine, world, scenes=3, story="Aside", cast=["Pell", "Corwin", "Maren"], leave_open=True)
    engine.plan(StoryOptions(story="Fog", scenes=8, seed=1, plan={"rounds": 0}), world.name, Models(Puppet()))
    world.resume("fog", 1, models=Models(Puppet()))
    world.record(Tell(tell="unsigned-letter", speaker="Isolde", to=["reader of aside"]))
    world.record(Forget(forget="going-blind", by=["Pell"]))
    return world


def seventy(engine, make):
    """Seventy secrets, of which the fifty weightiest are told. It has dates, things and a death, and a corrected past."""
    secrets = [
        {"id": f"s{n}", "statement": f"{PEOPLE[n % 6]} hid the parcel numbered {n}.", "importance": 0.99 - n / 100}
        | {"by": [PEOPLE[n % 6]], "concerns": [PEOPLE[(n + 1) % 6]]}
        for n in range(70)
    ]
    others = [
        {"id": "lie", "statement": "No parcel was ever sent.", "truth": False, "contradicts": ["s69"]},
        {"id": "fair", "statement": "The fair is on Monday.", "public": True},
        {"id": "flood", "statement": "The cellar is flooded.", "truth": "later"},
    ]
    told = [
        {"tell": f"s{n}", "from": PEOPLE[n % 6], "to": [PEOPLE[(n + 1) % 6]], "proof": True}
        | {"date": f"2025-03-{1 + n // 10:02} 10:00"}
        for n in range(50)
    ]
    world = make(
        {
            "characters": [
                {"name": PEOPLE[0], "at": "Mill", "details": {"eyes": "grey"}, "goal": "To leave"},
                *PEOPLE[1:],
            ],
            "locations": ["Mill"],
            "objects": [{"name": "The key", "holder": "Bram", "known_to": ["Cleo"]}],
            "relations": [{"who": "Bram", "is": "father", "of": "Cleo", "secret": True}],
            "situations": [*secrets, *others],
            "history": [
                *told[:30],
                {"mark": "Midway"},
                *told[30:],
                {"tell": "lie", "from": "Bram", "to": ["Dov"], "unseen": ["Old Tam"]},
                {"give": "The key", "to": "Dov", "from": "Bram"},
                {"dies": "Old Tam", "by": ["Cleo"]},
            ],
        }
    )
    world.record(Witness(witness="s60", by=["Old Tam"]), after="opening")
    return world


WORLDS = (much_ado, lighthouse, seventy)
