"""Who may see what: provenance, marks, screening, accounts and guarded secrets."""

import ast
import random
import re
from dataclasses import replace
from pathlib import Path
from typing import ClassVar
from uuid import uuid4

import pytest
from test_story import write

from scripted import WORLD, Puppet, number_of, served, word
from untold.engine.api import Models
from untold.schema.progress import Notice
from untold.schema.sight import Figure, Thought
from untold.schema.steps import Forget, Tell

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


MILL = """
    characters:
      - {name: Nora Vane, description: A young auditor., goal: To close the accounts, trusts: {Tobias: 0.5}}
      - name: Tobias Reed
        description: The miller. His sleeves still smell of the lamp oil that he lit it with.
        traits: [gruff, set fire to the old granary at night]
        goal: To keep the mill. Nobody must learn that he set fire to the old granary.
      - {name: Edda Frost, description: The carter., goal: To leave the valley}
    locations: [{name: The bridge, atmosphere: Wet planks. Here Edda hid the letter from the bank in her cart.}]
    situations:
      - {id: fire, statement: Tobias set fire to the old granary at night., kind: crime, by: [Tobias], concerns: [Nora]}
      - {id: letter, statement: Edda hid the letter from the bank in her cart., kind: betrayal, by: [Edda], concerns: [Tobias]}
"""
SMELL = "His sleeves still smell of the lamp oil that he lit it with."


class Shrewd(Puppet):
    sees_through: ClassVar = {"smell of the lamp oil": "granary", "ashes are on his conscience": "granary"}


@pytest.fixture
def heard(engine, monkeypatch):
    """What the engine tells its listener."""
    events = []
    monkeypatch.setitem(vars(engine), "_wiring", replace(engine._wiring, listen=events.append))
    monkeypatch.setattr(engine.services, "listen", events.append)
    return events


def notices(heard):
    return " ".join(event.text for event in heard if isinstance(event, Notice))


def tobias(world, seen_by="Nora"):
    return next(person for person in world.brief(seen_by, ["Tobias"]).people if person.name == "Tobias Reed")


def pairs(model):
    """Each text and secret that it has been asked about together."""
    questions = [inputs.screening for template in ("screening", "reading") for inputs in model.inputs(template)]
    return [
        (text.label, text.lines[0].text, question.secrets[number - 1])
        for question in filter(None, questions)
        for text in question.texts
        for number in text.only or range(1, len(question.secrets) + 1)
        if "Ottoline" not in text.label + question.secrets[number - 1]
    ]


def test_with_no_model_the_floor_withholds_restatements_and_the_author_is_told_why(make):
    report = make(MILL).explain_brief("Nora", ["Tobias"])
    assert report.given.people[1] == Figure(name="Tobias Reed", description=f"The miller. {SMELL}", traits=("gruff",))
    assert [(item.source, item.reason, item.situations) for item in report.withheld] == [
        ("a trait of Tobias Reed", "restated", ("Tobias set fire to the old granary at night.",))
    ]
    assert "the description of Tobias Reed" in report.unscreened


def test_what_a_model_has_screened_holds_with_no_model_and_in_a_fork_and_an_archive(engine, make, tmp_path):
    world = make(MILL)
    before = world.log()
    assert world.screen(Models(Shrewd())).spoilers == 1
    restored = engine.world(engine.import_files([world.export(tmp_path / "mill.zip")], uuid4().hex)[0].world)
    for copy in (engine.world(world.name), world.fork(uuid4().hex), restored):
        assert tobias(copy).description == "The miller."
        assert copy.screen(Models(Puppet(screening=[]))).usage.calls == 0
    assert (world.log(), world.explain_brief("Nora", ["Tobias"]).unscreened) == (before, ())


def test_someone_sees_what_they_once_had_a_stance_on_but_not_what_was_undone(make):
    world = make(MILL)
    world.record(Tell(tell="fire", speaker="Tobias", to=["Nora"]))
    assert len(tobias(world).traits) == 2
    world.undo()
    assert len(tobias(world).traits) == 1
    world.redo()
    world.record(Forget(forget="fire", by=["Nora"]))
    assert len(tobias(world).traits) == 2
    assert len(world.handout("Nora", at=1).people[0].traits) == 1


def test_a_liar_may_see_the_lie_once_they_have_told_it(make):
    world = make("""
        characters: [Ada, {name: Bram, description: A drover. He was at the fair all night.}]
        situations: [{id: alibi, statement: Bram was at the fair all night., truth: false}]
    """)
    assert world.brief("Bram").people[0].description == "A drover."
    world.record(Tell(tell="alibi", speaker="Bram", to=["Ada"]))
    assert world.brief("Bram").people[0].description == "A drover. He was at the fair all night."


def test_the_authors_marks_outrank_the_floor_and_the_model(make):
    description = (
        "The miller. He hates bonfires (spoiler for fire). His wife left. (Spoiler) ||He drinks.|| "
        f"{SMELL} (no spoiler) He set fire to the old granary at night, in the village play. (no spoiler)"
    )
    world = make(MILL.replace(f"The miller. {SMELL}", description))
    world.screen(Models(Shrewd()))
    safe = f"{SMELL} He set fire to the old granary at night, in the village play."
    assert tobias(world).description == f"The miller. {safe}"
    world.record(Tell(tell="fire", speaker="Tobias", to=["Nora"]))
    assert tobias(world).description == f"The miller. He hates bonfires. {safe}"


def test_marks_may_be_typed_on_a_chinese_keyboard(make):
    world = make(MILL.replace(f"The miller. {SMELL}", "磨坊主。他怕火（spoiler for fire）。｜｜他喝酒。｜｜"))
    assert tobias(world).description == "磨坊主。"


@pytest.mark.parametrize(
    "reply", ["Nothing to report.", "", {}, {"spoilers": [{"line": 999, "gives_away": [1]}]}], ids=str
)
def test_a_screening_of_no_use_leaves_the_text_withheld_and_says_so(engine, make, heard, reply):
    def answer(request):
        passed = Puppet().screening(request)["spoilers"]
        return {"spoilers": passed + reply["spoilers"]} if "spoilers" in reply else reply

    world, model = make(MILL), Puppet(screening=[answer])
    world.talk("Nora", "Tobias", models=Models(model)).ask("Who is he?")
    assert "miller" not in model.asked("talk")[0]
    assert "Screening failed" in notices(heard)
    assert {item.reason for item in world.explain_brief("Nora", ["Tobias"]).withheld} == {"unscreened", "restated"}
    world.talk("Nora", "Tobias", models=Models(Shrewd())).ask("Who is he?")
    assert tobias(world).description == "The miller."


def test_a_reading_that_leaves_its_screening_out_leaves_the_text_withheld(engine, make, heard):
    def reading(request):
        fact = {"statement": "Tobias broke the sluice gate.", "sentence": 1, "known_to": [number_of(request, "Tobias")]}
        answer = Puppet().reading(request, new_facts=[fact] if "sluice" in request.inputs.sentences[0].text else [])
        return {key: value for key, value in answer.items() if key != "spoilers"}

    model = Shrewd(
        scene=[lambda request: f"Tobias broke the sluice gate. {model.scene(request)}", ...], reading=[reading] * 2
    )
    write(engine, world := make(MILL), model, scenes=6, pov="Nora", max_tokens=1)
    world.resume("", 2, models=Models(model))
    assert len(model.inputs("reading")) == 2
    assert "the reading left it out" in notices(heard)
    assert tobias(world).description == ""


@pytest.mark.parametrize("flags", [lambda line: False, lambda line: True], ids=["nothing", "everything"])
def test_a_model_too_weak_to_screen_leaves_the_floor_and_private_notes(make, heard, flags):
    def careless(request):
        lines = [line for text in request.inputs.screening.texts for line in text.lines if flags(line)]
        spoilers = [{"line": line.number, "gives_away": [1]} for line in lines]
        return {"spoilers": spoilers, "descriptions": [{"note": 1, "description": "A smuggler."}]}

    world = make(MILL.replace("description: The carter.", "notes: A smuggler., imported: true"))
    talk = world.talk("Nora", "everyone", models=Models(model := Puppet(screening=[careless])))
    talk.ask("Who are they?")
    talk.ask("And?")
    assert "The miller." in model.asked("talk")[0]
    assert "smuggler" not in model.asked("talk")[0]
    assert "too weak to screen" in notices(heard)


def test_imported_prose_is_private_until_a_description_is_drawn_and_other_notes_always(make):
    world = make("""
        characters: [Nora, {name: Osk, notes: A priest. He drowned the sexton., imported: true}, {name: Pia, notes: A spy.}]
    """)
    assert [person.description for person in world.brief("Nora", ["Osk", "Pia"]).people] == ["", "", ""]
    assert world.screen(Models(model := Puppet())).described == 1
    assert [person.description for person in world.brief("Nora", ["Osk", "Pia"]).people] == [
        "",
        "A neighbour called Osk.",
        "",
    ]
    assert "spy" not in model.asked("screening")[0]


@pytest.mark.parametrize("plan", [None, {"rounds": 1}], ids=["plain", "planned"])
def test_a_story_screens_in_one_call_and_no_pair_twice(engine, make, plan):
    class Inventive(Shrewd):
        def scene(self, request):
            return f"{request.inputs.brief.viewpoint} buried the {word(random.Random(request.seed))} lantern. {super().scene(request)}"

        def reading(self, request):
            first, *_ = lines = request.inputs.sentences
            there = [number for number, person in enumerate(request.inputs.people, 1) if person.name in lines[1].text]
            mood = {"person": 1, "what": "mood", "value": f"Low, {request.seed}", "sentence": 1}
            request = replace(
                request, inputs=request.inputs.model_copy(update={"sentences": (lines[1], first, *lines[2:])})
            )
            account = [{"text": f"They met at {request.seed}.", "seen_by": there}]
            answer = super().reading(request, changes=[mood], account=account)
            return answer | {"new_facts": [{"statement": first.text, "sentence": 1, "known_to": [1]}]}

    world, model = make(MILL), Inventive()
    run = write(engine, world, model, scenes=12, plan=plan, examples=["Rain. More rain."])
    assert (run.finished, len(model.inputs("screening"))) == (True, 1)
    world.resume(run.story, 2, models=Models(model))
    write(engine, world, model, story="Other eyes", scenes=2, pov="Edda", cast=["Edda", "Nora"])
    assert any(inputs.screening for inputs in model.inputs("reading"))
    assert len(pairs(model)) == len(set(pairs(model)))
    assert SMELL not in model.asked("scene")[0]


def test_a_new_secret_reopens_only_the_texts_about_those_it_involves(engine, make, tmp_path):
    (world := make(MILL)).screen(Models(Shrewd()))
    (path := tmp_path / "more.yaml").write_text("situations: [{statement: Edda cannot read., by: [Edda]}]")
    engine.import_files([path], world.name)
    world.screen(Models(model := Shrewd()))
    assert {(label, secret) for label, _, secret in pairs(model)} == {
        (label, "Edda cannot read.")
        for label in ("the description of Edda Frost", "the goal of Edda Frost", "the atmosphere of The bridge")
    }
    assert tobias(world).description == "The miller."


def test_the_authors_note_goes_whole_and_they_are_told_what_it_gives_away(engine, make, heard):
    run = write(engine, world := make(MILL), Shrewd(), scenes=6, pov="Edda", max_tokens=1)
    note = "Make it rain on the old granary at night. The ashes are on his conscience."
    world.resume(run.story, 1, note, models=Models(model := Shrewd()))
    assert model.briefs()[0].note == note
    assert "though it tells what Edda Frost lacks: Tobias set fire" in notices(heard)


def test_a_premise_and_its_peoples_descriptions_arrive_whole_unless_they_tell(engine):
    premise = "A surveyor comes to a salt town, but its northern well has gone bad. Bram poisoned the northern well last spring."
    people = [person | {"description": "A stranger to the northern well."} for person in WORLD["characters"]]
    model = Puppet(premise=[WORLD | {"characters": people, "secrets": WORLD["secrets"][:2]}])
    write(engine, model=model, premise=premise, scenes=4, pov="Ada Quill")
    first = model.briefs()[0]
    assert first.premise == "A surveyor comes to a salt town, but its northern well has gone bad."
    assert {person.description for person in first.people} == {"A stranger to the northern well."}


def test_a_story_shows_its_author_what_was_withheld(cli, make):
    make(MILL)
    with served() as (url, _):
        result = cli(
            "write",
            "--scenes",
            1,
            "--pov",
            "Nora",
            "--leave-open",
            "--no-plan",
            "--model",
            "m",
            env={"OPENAI_BASE_URL": url},
        )
    assert "The atmosphere of The bridge. It says a secret outright.\n    | Here Edda hid the letter" in result.stderr


def test_chinese_arrives_whole_and_is_stored_as_it_was_written(engine, make):
    world = make("""
        characters:
          - {name: 林小满, description: 她是一个刚到镇上的年轻账房，说话不多。, goal: 她想在年底之前把账查清}
          - {name: 周大川, description: 他是磨坊的主人，一个不爱说话的老人。周大川放火烧了旧粮仓。他养了一条狗。}
        situations: [{statement: 周大川放火烧了旧粮仓。, kind: crime, by: [周大川], concerns: [林小满]}]
    """)
    text = "林小满推开磨坊的门。屋里很暗，石磨上落了一层灰。周大川坐在窗下补麻袋，没有抬头。“账本呢？”她问。老人把针别在衣襟上，慢慢站起来。一个晚上就这样过去了。他们谁也没有再提旧粮仓。"
    model = Puppet(scene=[text, ...])
    run = write(engine, world, model, scenes=4, pov="林小满", invent=False)
    first, second = model.briefs()[:2]
    assert [person.description for person in first.people] == ["她是一个刚到镇上的年轻账房，说话不多。", "他是磨坊的主人，一个不爱说话的老人。他养了一条狗。"]  # fmt: skip
    assert (run.scenes[0].text, second.pages[0].text) == (text, text)


def test_everyone_there_gets_an_account_of_what_they_could_see(engine, make, tmp_path):
    def reading(request):
        nora, miller, edda = (number_of(request, name) for name in ("Nora", "Tobias", "Edda"))
        account = [
            {"text": "The rail gave way, and Nora fell into the race.", "seen_by": [nora, miller, edda]},
            {"text": "Nora had slipped the receipt into her boot.", "seen_by": [nora]},
            {"text": "Edda watched from the alders.", "seen_by": [nora, miller, edda]},
            {
                "text": "The carter's cargo was on her mind.",
                "seen_by": [miller, edda],
                "gives_away": [number_of(request, "letter")],
            },
        ]
        return Puppet().reading(request, account=account, hidden=[edda])

    world = make(MILL)
    write(engine, world, story="Seam", max_tokens=1)
    (plan := tmp_path / "plan.yaml").write_text("""
        beats:
          - {id: one, stage: beginning, what: They argue., characters: [Nora, Tobias, Edda], at: The bridge, causes: [two]}
          - {id: two, stage: climax, what: Tobias looks for help., characters: [Tobias], causes: [three]}
          - {id: three, stage: ending, what: Edda drives off., characters: [Edda]}
    """)
    world.import_plan(plan)
    model = Puppet(reading=[reading, ...])
    world.resume("seam", 3, models=Models(model))
    fall = "The rail gave way, and Nora fell into the race."
    by_tobias, by_edda = (brief.pages[0].text for brief in model.briefs()[1:3])
    assert by_tobias == f"With Nora Vane, at The bridge. {fall}"
    assert by_edda.endswith(f"{fall} Edda watched from the alders. The carter's cargo was on her mind.")
    assert world.handout("Tobias").memories[0].text == world.brief("Tobias").earlier[0] == by_tobias
    assert [person.name for person in world.handout("Tobias").people] == ["Nora Vane"]


def test_the_authors_own_scene_is_whole_for_its_writer_but_not_in_a_handout(engine, make):
    aside = "Little did she know whose match it had been."

    def study(request):
        return Puppet().study(request, asides=[{"line": 2, "gives_away": [number_of(request, "granary")]}])

    world, model = make(MILL), Puppet(study=[study])
    write(engine, world, model, scenes=12, pov="Nora", opening=f"Nora Vane came to the mill. {aside}", max_tokens=6500)
    assert aside in model.briefs()[0].pages[0].text
    assert world.handout("Nora").memories[0].text == "Nora Vane came to the mill."


def test_a_secret_is_guarded_by_its_doers_whatever_its_kind_and_by_its_keepers(make):
    world = make("""
        characters:
          - Ann
          - {name: Cora, description: A maid. She stole the rubies from the safe., mood: Afraid. She stole the rubies.}
          - {name: Dan, trusts: {Eve: 0.95}}
          - Eve
          - Fay
        situations: [{id: rubies, statement: Cora stole the rubies from the safe., by: [Cora], kept_by: [Dan], knows: [Fay]}]
    """)
    for name, to, tells in (("Cora", "Ann", False), ("Dan", "Ann", False), ("Dan", "Eve", True), ("Cora", "Dan", True), ("Fay", "Ann", True)):  # fmt: skip
        world.talk(name, to, models=Models(model := Puppet())).ask("Any news?")
        assert ("rubies" in model.asked("talk")[0]) == ("rubies" in world.brief(name, [to]).model_dump_json()) == tells
    assert world.brief("Cora").mind.mood == "Afraid."


def test_a_keeper_spreads_no_rumour_of_it(make):
    world = make("""
        characters: [Ann, Dan, Eve]
        situations: [{statement: The well is dry., importance: 1, kept_by: [Dan]}, {statement: The ale is sour., importance: 1, knows: [Dan]}]
    """)
    world.simulate(300, 1)
    assert [known.statement for known in world.knows("Ann")] == ["The ale is sour."]


def test_someone_in_a_guise_talks_as_the_guise(make):
    world = make(
        "characters: [Ann, {name: Viola, description: A noblewoman disguised as a boy., guises: [{name: Cesario}]}]"
    )
    assert world.talk("Viola", "Ann", models=Models(model := Puppet())).ask("Who are you?").character == "Cesario"
    assert not any(word in model.asked("talk")[0] for word in ("Viola", "noblewoman"))


def test_a_handout_says_whom_a_fact_names_and_joins_no_guise_to_its_wearer(make):
    world = make("""
        characters:
          - {name: Ann, trusts: {Viola: 0.5, Tom Reed: 0.5, May Reed: 0.5}}
          - {name: Viola, guises: [{name: Cesario}]}
          - Tom Reed
          - May Reed
        situations:
          - {statement: Cesario paid Tom Reed., knows: [Ann]}
          - {statement: Viola was lost at sea., truth: false, believes: [Ann]}
    """)
    assert [thought.about for thought in world.handout("Ann").thoughts] == [("Cesario", "Tom Reed"), ()]


def test_a_false_belief_is_not_marked_and_a_truth_is_unknown_to_whoever_believes_otherwise(make):
    world = make(
        CANARIES + "      - {id: f, statement: Ada is left-handed., by: [Ada], knows: [Dov], disbelieves: [Bram]}"
    )
    assert (
        Thought(statement="A drought ruined the water.", certainty="sure") in world.brief("Ada", ["Bram"]).mind.thoughts
    )
    assert (
        Thought(statement="Ada is left-handed.", certainty="sure", unknown_to=("Bram",))
        in world.brief("Dov", ["Bram"]).mind.thoughts
    )


@pytest.mark.parametrize(("pov", "seed"), [("", 1), ("Ada", 3), ("Dov", 4), ("Bram", 5)])
def test_goals_moods_and_guises_stay_with_their_owners(engine, make, pov, seed):
    world, model = make(CANARIES), Puppet()
    run = write(engine, world, model, scenes=8, pov=pov, seed=seed)
    for scene, request in zip(run.scenes, model.asked("scene"), strict=True):
        moment = f"{run.story}:{'closing' if scene.role == 'closing' else scene.number}"
        held = " ".join(known.statement for known in world.knows(scene.viewpoint, at=moment))
        own = {"ada": "Zyxada", "bram": "Zyxbram Zyxmood", "cleo": "Zyxcleo Zyxface", "dov": "Zyxdov"}[scene.viewpoint]
        unmasked = "Zyxface" if "is really Cleo" in held else ""
        assert set(re.findall(r"Zyx\w+", request)) <= set(re.findall(r"Zyx\w+", f"{held} {own} {unmasked}")), moment
        assert scene.viewpoint == "cleo" or unmasked or "Cleo" not in request or "Cleo" in held


def test_an_omniscient_narrator_sees_everyone_present_and_needs_no_screening(engine, make):
    write(engine, make(CANARIES), model := Puppet(screening=[]), scenes=6, pov="omniscient")
    bram = next(mind for mind in model.briefs()[0].minds if mind.name == "Bram")
    assert (bram.goal, bram.thoughts[0].statement) == ("To hide Zyxbram", "Bram poisoned the Zyxone well.")


def test_only_the_rule_makes_a_seen_text():
    """Strict typing lets nothing but a `Seen` into a brief or a handout, so this is the only way in."""
    root = Path(__file__).parent.parent
    makers = set()
    for path in (path for folder in ("engine", "cli", "schema") for path in (root / folder).rglob("*.py")):
        for call in (node for node in ast.walk(ast.parse(path.read_bytes())) if isinstance(node, ast.Call)):
            name = getattr(call.func, "id", None)
            if name == "Seen" or (name == "worded" and not isinstance(call.args[0], ast.Constant)):
                makers.add(path.relative_to(root).as_posix())
    assert makers == {"engine/sight/rule.py", "engine/reading/weak/lines.py", "schema/sight.py"}
