"""A canary that the viewpoint lacks reaches no request for prose before the scene that discloses it."""

import re

import pytest
from scripted import WORLD, Puppet, numbered
from test_story import write

from untold.engine.api import Models

CANARIES = """
    characters:
      - {name: Ada, goal: To find Zyxada, at: Inn}
      - {name: Bram, goal: To hide Zyxbram, mood: Afraid of Zyxmood, at: Inn}
      - {name: Cleo, goal: To sell Zyxcleo, description: Famous for Zyxface., guises: [{name: The pedlar, known_to: [Bram]}]}
      - {name: Dov, goal: To win Zyxdov}
    locations: [Inn, Yard, Road]
    objects: [The cup]
    situations:
      - {id: a, statement: Bram poisoned the Zyxone well., kind: crime, by: [Bram], concerns: [Ada, Dov], involves: [The cup]}
      - {id: b, statement: Dov stole the Zyxtwo mule., kind: crime, importance: 0.7, by: [Dov], concerns: [Bram]}
      - {id: c, statement: Ada forged the Zyxthree map., kind: crime, importance: 0.7, by: [Ada], concerns: [Dov]}
      - {id: d, statement: Gold lies under the Zyxfour stone., importance: 0.7, concerns: [Bram]}
      - {id: e, statement: A drought ruined the water., truth: false, contradicts: [a], believes: {Ada: 0.6}}
"""


class Blabbermouth(Puppet):
    """Repeats in its prose all that it is shown, and puts every secret that it reads into summaries and moods."""

    def scene(self, request):
        shown = " ".join(dict.fromkeys(re.findall(r"Zyx\w+", request.user)))
        return f"{super().scene(request)} Thoughts turned to {shown or 'rest'} once more ({request.seed})."

    def reading(self, request):
        secrets = " ".join(numbered(request.user, "Statements"))
        words = " ".join(re.findall(r"Zyx\w+", request.user))
        people = numbered(request.user, "People").values()
        changes = [
            {"person": each, "what": what, "value": words, "sentence": 1}
            for each in people
            for what in ("mood", "goal")
        ]
        return super().reading(
            request,
            summary=secrets,
            changes=changes,
            new_facts=[{"statement": secrets[:200], "sentence": 1, "known_to": list(people)}],
        )


def check(world, run, model):
    assert run.finished
    assert len(model.asked("scene")) == len(run.scenes)
    for scene, request in zip(run.scenes, model.asked("scene"), strict=True):
        moment = f"{run.story}:{'closing' if scene.role == 'closing' else scene.number}"
        held = " ".join(each.statement for each in world.knows(scene.viewpoint, at=moment))
        own = {"ada": "Zyxada", "bram": "Zyxbram Zyxmood Zyxface", "cleo": "Zyxcleo Zyxface", "dov": "Zyxdov"}.get(
            scene.viewpoint, ""
        )
        unmasked = "Zyxface" if "is really Cleo" in held else ""
        assert set(re.findall(r"Zyx\w+", request)) <= set(re.findall(r"Zyx\w+", f"{held} {own} {unmasked}")), moment
        if scene.viewpoint != "cleo" and not unmasked:
            assert "Cleo" not in request or "Cleo" in held


@pytest.mark.parametrize(("pov", "seed"), [("", 1), ("", 2), ("Ada", 3), ("Dov", 4), ("Bram", 5)])
def test_secrets_goals_moods_and_guises(engine, make, pov, seed):
    world, model = make(CANARIES), Blabbermouth()
    run = write(engine, world, model, scenes=10, pov=pov, seed=seed)
    check(world, run, model)
    assert "Zyxone" in "".join(model.asked("scene"))


def test_the_premise_and_whatever_a_model_copies_from_it(engine):
    secret = WORLD["secrets"][0] | {
        "did": "Bram poisoned the Zyxone well.",
        "clue": "The Zyxone cup",
        "lie": "Nobody touched the Zyxone water.",
    }
    careless = WORLD | {
        "setting": "A salt town. Its people will die of Zyxone.",
        "characters": [
            each | {"description": "A local, who fears Zyxone.", "goal": "To expose Zyxone"}
            for each in WORLD["characters"]
        ],
        "places": [{"name": "Zyxone Springs"}, {"name": "The inn", "atmosphere": "It smells of Zyxone"}],
        "common_knowledge": ["Everyone avoids the Zyxone well."],
        "secrets": [secret, *WORLD["secrets"][1:3]],
    }
    model = Blabbermouth(premise=[careless])
    run = write(
        engine,
        model=model,
        premise="A town thrives, but Zyxpremise an innkeeper poisoned the Zyxone well.",
        scenes=6,
        pov="Ada Quill",
    )
    check(engine.world(run.world), run, model)
    assert "A salt town." in model.asked("scene")[0]


def test_a_false_belief_is_not_marked_as_false(engine, make):
    write(engine, make(CANARIES), model := Puppet(), scenes=6, pov="Ada")
    assert "\n- A drought ruined the water.\n" in model.asked("scene")[0]


def test_a_note_steers_without_leaking(engine, make):
    world = make(CANARIES)
    run = write(engine, world, scenes=12, pov="Ada", max_tokens=3500)
    assert len(run.scenes) == 1
    note = "Make it rain. Hint that Bram poisoned the Zyxone well. Bring up the gold under the stone."
    (scene,) = world.resume(run.story, 1, note, models=Models(model := Puppet())).scenes
    assert scene.focus == "d"
    assert "Make it rain." in model.asked("scene")[0]
    assert "Zyxone" not in model.asked("scene")[0]


def test_an_omniscient_narrator_sees_everyone_present(engine, make):
    write(engine, make(CANARIES), model := Puppet(), scenes=6, pov="omniscient")
    assert re.search(
        r"In the back of Bram's mind:\n- Bram poisoned the Zyxone well. \(Unknown to", model.asked("scene")[0]
    )


def test_what_is_public_may_share_its_places_and_days_with_a_secret(engine):
    secret = WORLD["secrets"][0] | {"did": "plans to burn the Delmar warehouse down on Friday for the insurance"}
    people = [each | {"description": "A local, who plans to burn things."} for each in WORLD["characters"]]
    world = WORLD | {"secrets": [secret], "characters": people, "common_knowledge": ["The Delmar is sold on Friday."]}
    write(engine, model=(model := Puppet(premise=[world])), premise="A sale.", scenes=4)
    assert all(
        words in model.asked("scene")[0] for words in ("The Delmar is sold on Friday.", "Bram Stoll. A local.\n")
    )
