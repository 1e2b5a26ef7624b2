"""The planner with a scripted model, plan files, and a plan followed by the loop."""

import json
import re

import pytest
import yaml
from conftest import stances, state
from test_sight import CANARIES
from test_story import write

from scripted import Puppet, filler, served
from untold.engine.api import Models
from untold.schema.errors import InputError
from untold.schema.options import StoryOptions


def plan(engine, world, model=None, scenes=None, **options):
    story = StoryOptions(story="Fog", seed=1, scenes=scenes, plan=options)
    run = engine.plan(story, world.name, Models(model or Puppet()))
    assert not run.stopped
    return world.plan()


def test_ten_beats_have_two_climaxes_and_planning_stops_when_nothing_is_found(engine, lighthouse):
    before = stances(lighthouse, "Maren")
    beats = [{"what": f"They quarrel for time {n}.", "people": [1, 2], "discloses": [1] * (n == 7)} for n in range(10)]
    report = plan(engine, lighthouse, model := Puppet(plan_beats=[{"beats": beats}]), scenes=10)
    stages = [beat.stage for beat in report.plan.beats]
    assert (len(stages), stages[3], stages[7], report.faults) == (10, "climax", "climax", ())
    assert (len(report.rounds), len(model.requests)) == (1, 6)
    assert stances(lighthouse, "Maren") == before
    cypher = (
        "MATCH p = (:Beat {world: $world, stage: 'beginning'})-[:CAUSES*]->({stage: 'ending'}) RETURN length(p) AS n"
    )
    assert lighthouse.query(cypher).rows == ({"n": 9},)
    cypher = "MATCH (a:Character {world: $world})-[:CONFLICTS_WITH]->(b) RETURN a.conflict AS conflict"
    assert lighthouse.query(cypher).rows == ({"conflict": "Duty or love"},)
    assert [entry.summary.split()[0] for entry in lighthouse.log()[-3:]] == ["Began", "Drafted", "Planned"]


def test_each_operation_is_applied_and_nonsense_is_dropped_with_a_reason(engine, lighthouse):
    critics = [{"issues": [{"kind": kind, "beat": beat} for kind, beat in (("vague", 2), ("dull", 2), ("slack", 99))]}]
    twist = {"who": "Pell", "did": "is the Board's own spy", "hidden_from": "Maren"}
    edits = [
        {"operation": "revise", "beat": 2, "what": "Maren counts the drums."},
        {"operation": "bridge", "beat": 3, "what": "Corwin wavers."},
        {
            "operation": "twist",
            "beat": 6,
            "what": "Pell shows his badge.",
            "people": [1, 2, 3, 4, 5],
            "secret": [twist],
        },
        {"operation": "foreshadow", "beat": 2, "to": 8},
        {"operation": "suspense", "beat": 3, "to": 8},
        {"operation": "foreshadow", "beat": 8, "to": 2},
        {"operation": "bridge", "beat": 1, "what": "Before all things."},
        {"operation": "burn it", "beat": 2},
        {"operation": "revise", "beat": 4, "what": "Corwin's true intentions"},
    ]
    model = Puppet(plan_critic=critics, plan_editor=[{"edits": [each | {"issue": 1} for each in edits]}, ...])
    report = plan(engine, lighthouse, model)
    first = report.rounds[0]
    assert [each.split()[0] for each in first.edits] == ["revise", "bridge", "twist", "foreshadow", "suspense"]
    assert len(first.dropped) == 6
    assert [beat.what for beat in report.plan.beats[1:3]] == ["Maren counts the drums.", "Corwin wavers."]
    assert (len(report.plan.beats), report.faults) == (14, ())
    assert [each.truth for each in state(lighthouse).values() if "spy" in getattr(each, "statement", "")] == ["open"]


def test_too_few_beats_are_grown_with_their_ancestors_in_view(engine, lighthouse):
    beats = [{"what": f"They quarrel for time {number}.", "people": [1, 2]} for number in range(3)]
    report = plan(engine, lighthouse, model := Puppet(plan_beats=[{"beats": beats}]), scenes=15, rounds=0)
    assert (len(report.plan.beats), report.faults, lighthouse.stories()[0].target) == (15, (), 15)
    assert model.inputs("plan_split")[-1].whole.ancestors[0].startswith("They quarrel")


def test_a_weak_planner_that_is_asked_for_a_plan_makes_short_cards_with_no_treatment(engine, lighthouse):
    class Small(Puppet):
        window = 8192

    report = plan(engine, lighthouse, model := Small(treatment=[], telling=[]), scenes=12)
    assert (len(report.plan.beats), report.faults, model.inputs("plan_beats")[0].terse) == (12, (), True)
    assert report.plan.beats[0].opens == ("light-out",)


def test_points_an_ending_suspense_and_backstory(engine, lighthouse):
    chains = [
        {"who": 1, "because": ["Short."]},
        {"who": 1, "because": ["Maren once lost a ship off Skye.", "Maren trusted a bad chart."]},
    ]
    model = Puppet(plan_backstory=[{"unexplained": "Why so bitter?", "chains": chains}])
    options = {"points": ["A whale strands", "The crane falls"], "ending": "Maren burns her report"}
    beats = plan(engine, lighthouse, model, scenes=12, rounds=0, suspense=True, backstory=True, **options).plan.beats
    assert re.search("whale strands.*crane falls", " ".join(beat.what for beat in beats))
    assert beats[-1].what.endswith("Maren burns her report.")
    assert [index for index, beat in enumerate(beats) if beat.builds_suspense] == [6, 7, 8]
    held = " ".join(each.statement for each in lighthouse.knows("Maren"))
    assert all(words in held for words in ("off Skye", "bad chart"))


def test_the_loop_follows_a_plan_and_later_beats_stay_behind_the_firewall(engine, make):
    world = make(CANARIES)
    beats = [
        {
            "what": "Ada asks for water. Bram, who poisoned the Zyxone well, lies.",
            "people": [1, 2, 3],
            "feels": "thirsty",
        },
        {"what": "Ada finds the Zyxlater gate shut.", "people": [1]},
        {"what": "Ada corners Bram at last.", "people": [1, 2, 3], "discloses": [1]},
        {"what": "Ada leaves on the Zyxlast coach.", "people": [1], "relies": [1]},
    ]
    run = write(engine, world, model := Puppet(plan_beats=[{"beats": beats}]), scenes=4, pov="Ada", plan={"rounds": 0})
    assert [(scene.role, scene.happened) for scene in run.scenes] == [
        (role, True) for role in ("hook", "deepening", "climax", "ending")
    ]
    asked = model.asked("scene")
    assert [set(re.findall("Zyx(one|later|last)", each)) - {"later"} for each in asked] == [
        set(),
        set(),
        {"one"},
        {"one", "last"},
    ]
    assert "Zyxlater" not in asked[0]
    first = model.briefs()[0]
    assert (first.direction, first.feeling, first.need) == ("Someone behaves oddly.", "thirsty", "To be trusted")
    assert [spoiler.sentence for spoiler in model.inputs("plan_reword")[0].spoilers] == [
        "Bram, who poisoned the Zyxone well, lies."
    ]
    assert len(model.inputs("screening")) == 1


def test_when_a_scene_departs_from_the_plan_the_rest_is_mended(engine, lighthouse):
    beats = [{"what": f"They quarrel for time {number}.", "people": [1, 2]} for number in range(5)]
    beats[1]["discloses"], beats[3]["relies"] = [1], [1]
    plan(engine, lighthouse, Puppet(plan_beats=[{"beats": beats}]), scenes=5, rounds=0)
    assert not lighthouse.resume("fog", 2, models=Models(Puppet(scene=[None, filler(1)]))).scenes[1].happened
    after = lighthouse.plan()
    assert (after.plan.beats[2].learns, after.faults) == (("light-out",), ())
    assert lighthouse.resume("fog", models=Models(Puppet())).finished


def test_a_story_is_finished_from_its_opening_in_the_writers_voice(engine, lighthouse):
    opening = "Maren Ostby came ashore. The crane groaned behind her."
    run = write(
        engine,
        lighthouse,
        model := Puppet(),
        scenes=4,
        pov="Maren",
        opening=opening,
        examples=["Rain. More rain."],
        plan={"rounds": 0},
    )
    assert ([scene.number for scene in run.scenes], run.scenes[0].text) == ([1, 2, 3, 4], opening)
    assert "The crane groaned" in model.asked("plan_beats")[0]
    assert all(words in model.asked("scene")[0] for words in ("The crane groaned", "Rain. More rain."))


def test_the_model_can_choose_among_moves(engine, lighthouse):
    run = write(engine, lighthouse, model := Puppet(choice=[{"best": 2}, {"best": 9}] * 4), scenes=4, choose=True)
    assert run.finished
    first, second = model.inputs("choice")[:2]
    assert [scene.why for scene in run.scenes[:2]] == [first.candidates[1].why, second.candidates[0].why]


@pytest.fixture
def edit(engine, lighthouse, tmp_path):
    plan(engine, lighthouse, scenes=5, rounds=0, points=["A whale strands"])
    path = lighthouse.export_plan(tmp_path / "plan.yaml")

    def imported(index, **fields):
        file = yaml.safe_load(path.read_text(encoding="utf-8"))
        file["beats"][index] |= fields
        path.write_text(yaml.safe_dump(file), encoding="utf-8")
        return lighthouse.import_plan(path)

    return imported


def test_a_plan_can_be_edited_and_its_knowledge_faults_are_shown(cli, lighthouse, edit):
    before = lighthouse.plan().plan
    assert edit(0).plan == before
    (fault,) = edit(1, characters="maren", relies="oil-sold", at="landing").faults
    assert fault.message.startswith("Maren Ostby acts on what they can't know yet: Pell sells")
    assert json.loads(cli("plan", "check", "--json", status=1).stdout)[0]["beat"] == "b2"
    assert "The plan is sound" in cli("plan", "revise", "--rounds", 0, "--model", "unused").stdout


@pytest.mark.parametrize(
    ("index", "fields", "message"),
    [
        (2, {"causes": ["b4", "b2"]}, r'line \d+ .*"b[23]" is in a cycle'),
        (1, {"characters": ["Marren"]}, 'beat "b2".*Did you mean "Maren"'),
        (3, {"foreshadows": ["b2"]}, '"b4" leads to "b2", which doesn\'t come after it'),
        (1, {"causes": ["b4"]}, '"b3" is stranded'),
        (1, {"causes": ["b9"]}, '"b2" leads to "b9", which is no beat'),
        (1, {"stage": "ending"}, '"b2" is out of place'),
        (2, {"elements": []}, 'No beat carries "A whale strands"'),
    ],
)
def test_a_broken_plan_is_refused_naming_the_beat(lighthouse, edit, index, fields, message):
    before = lighthouse.plan()
    with pytest.raises(InputError, match=message):
        edit(index, **fields)
    assert lighthouse.plan() == before


def test_plan_commands(cli, tmp_path):
    with served() as (url, _):
        env = {"OPENAI_BASE_URL": url, "UNTOLD_MODEL": "m"}
        made = cli(
            "plan", "A town has bad water.", "--scenes", 4, "--rounds", 0, "--ending", 'She says "<no>"', env=env
        )
        assert "4. [b4, ending]" in made.stdout
        assert "## Scene 1" in cli("continue", "--scenes", 1, env=env).stdout
        assert (
            "4. [b3, ending]"
            in cli("plan", "make", "--story", "the salt road", "--scenes", 3, "--rounds", 0, env=env).stdout
        )
        assert (
            "## Scene 3"
            in cli(
                "write", "Bad water again.", "--scenes", 3, "--ending", 'She says "<no>"', "--rounds", 0, env=env
            ).stdout
        )
    cli("plan", "export", "-o", tmp_path / "plan.mmd")
    diagram = (tmp_path / "plan.mmd").read_text()
    assert "n0 --> n1" in diagram
    assert "#34;#60;no#62;#34;" in diagram
