"""The default way to write: a treatment, cards, the writer's memory, and mending."""

from itertools import pairwise

import pytest
import yaml
from conftest import stances
from test_sight import CANARIES

from scripted import Puppet, filler, number_of
from untold.engine.api import Models, Untold, typed_manuscript
from untold.schema.changes import Edits, Pending
from untold.schema.errors import InputError
from untold.schema.options import StoryOptions
from untold.schema.plots import ProposedEdit
from untold.schema.progress import Notice, Tally

PREMISE = "A surveyor comes to a town with bad water."


def planned(engine, world=None, model=None, max_tokens=None, **options):
    models = Models(model or Puppet(), max_tokens=max_tokens)
    return engine.write(StoryOptions(**{"seed": 1, **options}), world and world.name, models)


def treated(**changes):
    return lambda request: Puppet().treatment(request) | changes


def cards(*each):
    usual = [
        {"what": filler(number, 1), "people": [1, 2], "outcome": "Things stand otherwise."}
        for number in range(len(each))
    ]
    return [{"beats": [card | own for card, own in zip(usual, each, strict=True)]}]


@pytest.fixture
def heard(engine):
    progress = []
    with Untold(engine.settings, progress.append) as listening:
        yield listening, progress


def notices(progress):
    return " ".join(each.text for each in progress if isinstance(each, Notice))


@pytest.mark.parametrize(
    ("words", "window", "told_in"), [(300, None, 800), (2000, None, 2000), (60_000, None, 3000), (4000, 12_000, 1200)]
)
def test_a_story_is_drafted_twice_for_its_editor_alone(engine, words, window, told_in):
    drafts = [f"Zyxfirst. {filler(1, 20)} Zyxfirstend.", f"Zyxsecond. {filler(2, 20)} Zyxsecondend."]
    model = type("Windowed", (Puppet,), {"window": window})(telling=list(drafts))
    engine.plan(StoryOptions(premise=PREMISE, words=words, scenes=max(words // 1500, 2)), None, Models(model))
    assert [inputs.told_in for inputs in model.inputs("telling")] == [told_in, told_in]
    assert all(draft in model.asked("treatment")[0] for draft in drafts)
    assert {request.template for request in model.requests if "Zyxfirstend" in request.user} == {"treatment"}


def test_a_payoff_is_screened_with_the_other_cards_though_its_plant_is_written(engine):
    fact = {"statement": "Ada Quill buried a tin of coins.", "sentence": 1, "known_to": [1]}
    model = Puppet(
        treatment=[treated(secrets=[])],
        plan_beats=cards({"plants": ["a dented kettle"]}, {}, {}, {"pays_off": ["a dented kettle"]}),
        scene=[lambda request: f"{fact['statement']} {Puppet().scene(request)}", ...],
        reading=[lambda request: Puppet().reading(request) | {"new_facts": [fact]}, ...],
    )
    assert planned(engine, None, model, premise=PREMISE, scenes=4).finished
    assert len(model.asked("screening")) == 1


def test_a_premise_is_conceived_and_planned_and_the_writer_sees_no_treatment_secret_or_later_card(engine):
    treatment = treated(treatment=f"Zyxtreatment. {filler(1, 4)}", premise_spoils=False)
    beats = cards({"opens": [1]}, {"what": "Ada finds the Zyxlater gate shut."}, {"discloses": [1]}, {})
    run = planned(engine, None, model := Puppet(treatment=[treatment], plan_beats=beats), premise=PREMISE, scenes=4)
    assert (run.finished, len(run.scenes), run.usage.calls) == (True, 4, 14)
    asked = model.asked("scene")
    assert not any("Zyxtreatment" in each or "boundary stones" in each for each in asked)
    assert ["poisoned" in each for each in asked] == [False, False, True, True]
    assert "Zyxlater" not in asked[0]
    first = model.briefs()[0]
    assert (first.premise, first.style, first.viewpoint) == (PREMISE, "Dry and exact.", "Ada Quill")
    assert [fact.statement for fact in first.facts] == ["The last caravan leaves on Sunday."]
    assert [scene.focus is not None for scene in run.scenes] == [True, False, True, False]


def test_a_story_needs_no_secret(engine):
    model = Puppet(treatment=[treated(secrets=[])], complication=[], screening=[])
    run = planned(engine, None, model, premise="Two bakers fall in love.", scenes=3)
    assert (run.finished, [scene.role for scene in run.scenes]) == (True, ["hook", "climax", "ending"])
    assert engine.world().gaps() == []


def test_in_a_world_the_heaviest_threads_are_the_material_and_nothing_is_made_true(engine, lighthouse):
    secret = {"statement": "Pell Harker is the Board's own spy.", "by": ["Pell"], "hidden_from": ["Maren"]}
    model = Puppet(treatment=[treated(secrets=[secret], facts=["The Zyxcrane lifts two tons."])])
    heaviest = lighthouse.gaps()[0].statement
    assert planned(engine, lighthouse, model, scenes=3).finished
    assert model.inputs("treatment")[0].secrets[0].startswith(heaviest)
    found = lighthouse.query("MATCH (s:Situation {world: $world, invented: true}) RETURN s.truth AS truth").rows
    assert found == ({"truth": "open"},)
    assert "Zyxcrane" in model.briefs()[0].setting


def test_a_treatment_keeps_to_the_cast_and_invents_nothing_if_told(engine, lighthouse):
    people = [{"name": name} for name in ("Maren", "Rusk", "A stranger")]
    treatment = treated(
        people=people, places=[{"name": "The moon"}], secrets=[{"statement": "Maren is a spy for Norway."}]
    )
    model = Puppet(treatment=[treatment], plan_beats=cards({"place": "Mars"}, {"people": [1, 2, 3]}))
    run = planned(engine, lighthouse, model, scenes=2, cast=["Maren", "Pell"], invent=False)
    assert {id for scene in run.scenes for id in scene.present} == {"maren ostby", "pell harker"}
    assert lighthouse.query("MATCH (n {world: $world, invented: true}) RETURN n").rows == ()


def test_each_prompt_begins_with_the_last_one_and_has_the_story_word_for_word(engine):
    model = Puppet()
    run = planned(engine, None, model, premise=PREMISE, words=4000)
    asked = model.asked("scene")
    assert all(scene.text in asked[-1] for scene in run.scenes[:-1])
    assert all(later.startswith(earlier.partition("People here")[0].strip()) for earlier, later in pairwise(asked))
    assert run.scenes[0].text not in run.scenes[-1].prompt.user


def test_a_fact_that_a_scene_ends_leaves_the_prompts_start_as_it_was(engine):
    def ending(request):
        fact = {"statement": "The last caravan has been cancelled.", "sentence": 2, "known_to": [1, 2]}
        return Puppet().reading(request, new_facts=[fact | {"ends": number_of(request, "Sunday")}])

    text = f"Ada Quill and Bram Stoll came in. The last caravan has been cancelled. {filler(1)}"
    planned(engine, None, model := Puppet(scene=[text, None], reading=[ending, ...]), premise=PREMISE, scenes=2)
    assert engine.world().query("MATCH (s:Situation {world: $world, truth: 'past'}) RETURN s.id").rows
    first, second = model.briefs()
    assert first.facts == second.facts


def test_past_its_budget_the_memory_is_flat_and_brings_back_what_a_card_needs(engine):
    class Small(Puppet):
        window = 7000

    planted = "Ada Quill came in. The zyxkettle had a dent like a thumb, just under the spout, from the flood."
    beats = cards(*[{}] * 13, {"what": "Ada mends the zyxkettle."})
    writer, planner = Small(scene=[f"{planted}\n\n{filler(0)}", ...]), Puppet(plan_beats=beats)
    run = engine.write(StoryOptions(premise=PREMISE, scenes=14, seed=1), None, Models(writer, planner=planner))
    assert run.finished
    sizes, briefs = list(map(len, writer.asked("scene"))), writer.briefs()
    assert max(sizes[10:]) <= max(sizes[:10]) * 1.15
    assert (planted in briefs[-1].recalled, briefs[-2].recalled) == (True, ())
    assert briefs[-1].earlier
    assert {request.template for request in planner.requests} == {
        "telling",
        "treatment",
        "plan_beats",
        "plan_critic",
    }


def test_a_viewpoint_has_its_own_pages_and_only_accounts_of_the_others(engine):
    treatment = treated(viewpoints=["Ada", "Bram"])
    model = Puppet(treatment=[treatment], plan_beats=cards({}, {"people": [2, 1]}, {"people": [2]}, {"people": [3]}))
    run = planned(engine, None, model, premise=PREMISE, scenes=4)
    assert [scene.viewpoint for scene in run.scenes] == ["ada quill", "bram stoll", "bram stoll", "ada quill"]
    last = model.briefs()[-1]
    assert [page.whole for page in last.pages] == [True, False]
    assert run.scenes[1].text not in model.asked("scene")[-1]


def test_cards_set_the_time_the_place_and_the_length(engine):
    beats = cards(
        {"words": 100}, {"date": "3 days later", "place": "The Zyxdune", "words": 300}, {"date": "1066", "words": 200}
    )
    run = planned(engine, None, model := Puppet(plan_beats=beats), premise=PREMISE, scenes=3, words=1200)
    assert [brief.words for brief in model.briefs()] == [(180, 220), (540, 660), (360, 440)]
    assert [scene.date for scene in run.scenes] == ["", "Day 4", "Day 4"]
    assert run.scenes[1].location == "the zyxdune"


def test_a_long_story_is_planned_a_chapter_at_a_time_and_exported_as_a_book(heard, tmp_path):
    engine, progress = heard
    model = Puppet()
    run = planned(engine, None, model, premise=PREMISE, words=15_000, scenes=19)
    asked = model.inputs("plan_beats")
    assert [(each.chapter, each.plot.written) for each in asked] == [((1, 3), 0), ((2, 3), 6), ((3, 3), 12)]
    assert len(asked[2].so_far) == 12
    assert (run.finished, [scene.ends for scene in run.scenes].count(True)) == (True, 1)
    titles = list(dict.fromkeys(scene.title for scene in run.scenes))
    book = engine.world().export(tmp_path / "book.md", run.story).read_text()
    assert [line[3:] for line in book.splitlines() if line.startswith("## ")] == titles
    assert (len(titles), "Scene" in book, book.count("* * *")) == (3, False, 16)
    tallies = [each for each in progress if isinstance(each, Tally)]
    assert (tallies[-1].scenes, tallies[-1].target, tallies[-1].usage) == (19, 19, run.usage)


def test_the_chapters_are_those_of_the_outline(engine):
    planned(engine, None, model := Puppet(), premise=PREMISE, words=15_000)
    assert [inputs.chapter for inputs in model.inputs("plan_beats")] == [(1, 4), (2, 4), (3, 4), (4, 4)]


@pytest.mark.parametrize("template", ["treatment", "plan_beats"])
def test_a_model_that_cannot_plan_falls_back_to_the_plain_loop_with_a_notice(heard, template):
    engine, progress = heard
    run = planned(engine, None, Puppet(**{template: ["Once upon a time.", {"beats": []}]}), premise=PREMISE, scenes=4)
    assert run.finished
    assert "plain loop" in notices(progress)


def test_a_small_window_gets_the_plain_loop_unasked(heard):
    class Small(Puppet):
        window = 4096

    engine, progress = heard
    assert planned(engine, None, Small(treatment=[], plan_beats=[]), premise=PREMISE, scenes=2).finished
    assert "too small to plan" in notices(progress)


@pytest.mark.parametrize("template", ["plan_beats", "plan_critic", "screening", "scene", "reading"])
def test_a_stop_at_any_point_loses_no_plan(engine, template):
    def stop(request):
        raise KeyboardInterrupt

    run = planned(engine, None, first := Puppet(**{template: [stop]}), premise=PREMISE, scenes=3)
    assert run.cause == "interrupt"
    second = Puppet()
    assert engine.world(run.world).resume(models=Models(second)).finished
    again = {request.template for request in second.requests} & {"treatment", "plan_beats"}
    assert again == ({"plan_beats"} if template == "plan_beats" else set())
    assert len(first.inputs("treatment")) == 1


def test_a_scene_that_leaves_its_card_has_the_later_ones_brought_in_line(engine):
    def departing(request):
        return Puppet().reading(request, as_planned=False)

    edit = {"issue": 1, "operation": "revise", "beat": 3, "what": "Ada leaves town on the Zyxcoach."}
    model = Puppet(plan_beats=cards({}, {}, {}), reading=[departing, ...], plan_editor=[{"edits": [edit]}])
    run = planned(engine, None, model, premise=PREMISE, scenes=3)
    ((_, issue, _),) = model.inputs("plan_editor")[0].issues
    assert run.scenes[0].text in issue.message
    last = model.briefs()[-1]
    assert (last.direction, last.card.outcome) == (edit["what"], "Things stand otherwise.")


def test_a_correction_and_a_note_reach_the_planner_once(engine, lighthouse):
    engine.plan(StoryOptions(scenes=4, seed=1), lighthouse.name, Models(Puppet()))
    lighthouse.add("character", "Ansel Roe")
    lighthouse.resume("", 2, "Bring in the storm", models=Models(model := Puppet(plan_editor=[None])))
    messages = [issue.message for _, issue, _ in model.inputs("plan_editor")[0].issues]
    assert ["Ansel Roe" in messages[0], "Bring in the storm" in messages[1]] == [True, True]
    assert lighthouse.resume(models=Models(Puppet(plan_editor=[]))).finished


def test_what_a_viewpoint_missed_is_carried_to_their_next_card_with_no_passage_tacked_on(engine, make):
    world = make(CANARIES)
    model = Puppet(plan_beats=cards({}, {"learns": [1]}, {"relies": [1]}), scene=[None, filler(1), None], passage=[])
    run = planned(engine, world, model, scenes=3, pov="Ada")
    assert [scene.happened for scene in run.scenes] == [True, False, True]
    assert stances(world, "Ada")["a"] == ("knows", 1.0)


def test_what_has_ended_can_still_be_spoken_of_by_those_who_held_it(engine, lighthouse):
    said = f'Maren Ostby and Pell Harker came in. {filler(1)}\n\nPell Harker said, "The log book is on the lamp room desk."'
    people = [{"name": "Maren"}, {"name": "Pell"}]
    lighthouse.record({"witness": "log-in-store", "by": ["Maren"]})
    beats = cards({"what": "Maren asks Pell where the log book used to be."})
    model = Puppet(treatment=[treated(people=people)], plan_beats=beats, scene=[said])
    assert planned(engine, lighthouse, model, scenes=1, cast=["Maren", "Pell"]).finished
    assert "The log book is on the lamp room desk." in model.inputs("reading")[0].statements


def test_a_secret_that_nobody_holds_can_be_worked_out_aloud(engine, make):
    world = make(CANARIES)
    said = f'Ada and Bram came in. {filler(1)}\n\nBram said, "Gold lies under the Zyxfour stone."'

    def beats(request):
        gold = next(number for number, secret in enumerate(request.inputs.secrets, 1) if "Gold" in secret)
        return cards({"discloses": [gold]})[0]

    assert planned(engine, world, Puppet(plan_beats=[beats], scene=[said]), scenes=1, cast=["Ada", "Bram"]).finished
    assert stances(world, "Ada")["d"] == stances(world, "Bram")["d"] == ("knows", 1.0)


def test_a_lie_that_a_card_lists_beside_the_truth_is_not_told(engine, make):
    def beats(request):
        lie = next(number for number, secret in enumerate(request.inputs.secrets, 1) if "drought" in secret)
        return cards({"discloses": [lie]}, {"discloses": [1, lie]})[0]

    world = make(CANARIES)
    engine.plan(StoryOptions(scenes=2, seed=1), world.name, Models(Puppet(plan_beats=[beats])))
    assert [beat.discloses for beat in world.plan().plan.beats] == [("e",), ("a",)]


def test_a_card_that_tells_a_secret_on_purpose_is_marked_as_disclosing_it(engine, make):
    world = make(CANARIES)
    beats = cards({}, {"what": "Ada sees that Bram poisoned the Zyxone well."})
    model = Puppet(plan_beats=beats, plan_reword=[{"beats": [{"beat": 2, "what": "", "comes_out": True}]}])
    planned(engine, world, model, scenes=2, pov="Ada")
    assert model.briefs()[1].direction == "Ada sees that Bram poisoned the Zyxone well."


def test_plants_and_payoffs_are_in_the_graph_and_follow_a_rename(engine, lighthouse):
    beats = cards({"plants": ["Maren's cracked pen", "the gull"]}, {}, {"pays_off": ["the cracked pen", "a whale"]})
    engine.plan(StoryOptions(scenes=3, seed=1), lighthouse.name, Models(model := Puppet(plan_beats=beats)))
    assert [issue.kind for _, issue, _ in model.inputs("plan_editor")[0].issues] == ["never brought back"]
    lighthouse.rename("Maren", "Sigrid Ostby")
    cypher = """MATCH (a:Beat {world: $world})-[:PLANTS]->(p:Plant) OPTIONAL MATCH (p)<-[:PAYS_OFF]-(b)
                RETURN a.name AS planted, p.text AS text, b.name AS paid"""
    assert lighthouse.query(cypher).rows == ({"planted": "b1", "text": "Sigrid's cracked pen", "paid": "b3"},)
    lighthouse.resume(models=Models(writer := Puppet()))
    assert [brief.card.pays_off for brief in writer.briefs()] == [(), (), ("Sigrid's cracked pen",)]


@pytest.fixture
def imported(engine, lighthouse, tmp_path):
    engine.plan(StoryOptions(scenes=2, seed=1), lighthouse.name, Models(Puppet()))

    def plan(*each):
        beats = [
            {
                "id": f"n{number}",
                "what": filler(number, 1),
                "characters": ["Maren", "Pell"],
                "causes": [f"n{number + 1}"],
            }
            | own
            for number, own in enumerate(each)
        ]
        beats[-1] |= {"stage": "ending", "causes": []}
        (tmp_path / "plan.yaml").write_text(yaml.safe_dump({"beats": beats}))
        return lighthouse.import_plan(tmp_path / "plan.yaml")

    return plan


@pytest.mark.parametrize(
    ("first", "second", "kinds"),
    [
        ({"plants": ["the pen"], "deadlines": ["Friday"]}, {"pays_off": ["The pen", "Friday"]}, []),
        ({"plants": ["the pen"]}, {}, ["never brought back"]),
        ({"deadlines": ["the tender on Friday"]}, {}, ["never comes"]),
        ({"opens": ["empty-hold"]}, {}, ["never comes out"]),
        ({"what": "Maren counts the drums."}, {"what": "Maren counts the  drums"}, ["repeats"]),
        ({"what": ""}, {"what": "TBD"}, ["empty", "empty"]),
        (
            {"what": "Maren tells Pell that Isolde wrote the unsigned letter that brought the inspector."},
            {},
            ["can't be known", "gives away"],
        ),
    ],
)
def test_the_check_finds_each_kind_of_fault(imported, first, second, kinds):
    assert [fault.kind for fault in imported(first, second).faults] == kinds


def test_a_plan_of_one_beat_is_written_and_a_payoff_needs_its_plant(lighthouse, imported):
    with pytest.raises(InputError, match='pays off "the pen", which no earlier beat plants'):
        imported({"pays_off": ["the pen"]})
    report = imported({})
    assert (report.faults, report.plan.treatment.startswith("The ")) == ((), True)
    run = lighthouse.resume(models=Models(Puppet()))
    assert (run.finished, len(run.scenes)) == (True, 1)


def test_no_model_changes_a_card_in_the_authors_words(lighthouse, imported):
    before = imported({}, {}).plan.beats
    edit = {"issue": 1, "operation": "revise", "beat": 2, "what": "Maren leaves on the tender."}
    model = Puppet(plan_critic=[{"issues": [{"kind": "slack", "beat": 2}]}], plan_editor=[{"edits": [edit]}])
    lighthouse.revise_plan(models=Models(model))
    after = lighthouse.plan()
    assert after.plan.beats == before
    assert "author's own words" in after.rounds[-1].dropped[0]


def test_a_manuscript_is_carried_on_from_its_last_page_in_its_voice(engine, lighthouse):
    book = f"# Chapter 1\n\nIn the Kitchen, Maren Ostby met Pell Harker. {filler(3)} The zyxlamp went out."
    engine.read(typed_manuscript(book), lighthouse.name, "Book", Models(Puppet()))
    (scene,) = lighthouse.resume("book", 1, models=Models(model := Puppet())).scenes
    assert model.inputs("treatment")[0].last_page.endswith("The zyxlamp went out.")
    (brief,) = model.briefs()
    assert (brief.first, brief.style) == (False, "Third person, terse")
    assert brief.pages[-1].text.endswith("The zyxlamp went out.")
    assert (scene.chapter, scene.title not in ("", "Chapter 1")) == (2, True)


def test_a_story_with_no_plan_stays_so_and_any_other_can_go_on_without_one(engine, lighthouse):
    unplanned = Models(Puppet(treatment=[], plan_beats=[]))
    planned(engine, lighthouse, story="Plain", scenes=2, no_plan=True)
    assert lighthouse.resume("plain", 1, models=unplanned).scenes
    planned(engine, lighthouse, story="Carded", scenes=2)
    assert lighthouse.resume("carded", 1, models=unplanned, no_plan=True).scenes
    assert lighthouse.resume("carded", 2, models=Models(model := Puppet())).finished
    assert len(model.inputs("treatment")) == 1


@pytest.mark.parametrize(
    ("given", "left"),
    [
        ({}, (("the pen",), ("light-out",), (), True)),
        ({"clears": ["plants", "in_summary", "what"]}, ((), ("light-out",), (), False)),
        ({"learns": [1]}, (("the pen",), (), ("light-out",), True)),
    ],
)
def test_an_edit_that_has_to_give_every_key_changes_only_what_it_fills_or_clears(engine, lighthouse, given, left):
    first = {"plants": ["the pen"], "discloses": [1], "people": [1, 2, 3], "in_summary": True}
    edit = ProposedEdit(issue=1, operation="revise", beat=1, outcome="The lamp is lit.").model_dump() | given
    model = Puppet(
        plan_beats=cards(first, {"pays_off": ["the pen"]}),
        plan_critic=[{"issues": [{"kind": "unclear", "beat": 1}]}],
        plan_editor=[{"edits": [edit]}],
    )
    engine.plan(StoryOptions(scenes=2, seed=1), lighthouse.name, Models(model))
    card = lighthouse.plan().plan.beats[0]
    assert (card.outcome, card.what) == ("The lamp is lit.", filler(0, 1))
    assert (card.plants, card.discloses, card.learns, card.in_summary) == left


def test_planning_keeps_what_was_changed_about_its_story_meanwhile(engine, lighthouse):
    engine.plan(StoryOptions(scenes=2, seed=1, cast=["Maren", "Pell", "Corwin"]), lighthouse.name, Models(Puppet()))

    def meanwhile(_):
        def recast(editor):
            story = editor.stories()[0]
            changed = editor.story(story.id).model_copy(update={"cast": (*editor.story(story.id).cast, "captain rusk")})
            editor.apply(Pending("story", "Recast", Edits(put=(changed,))))

        lighthouse._stored.commit(recast)
        return {"issues": []}

    lighthouse.revise_plan(models=Models(Puppet(plan_critic=[meanwhile])))
    assert "captain rusk" in lighthouse.query("MATCH (s:Story {world: $world}) RETURN s.cast AS cast").rows[0]["cast"]


def test_a_plain_story_takes_nothing_vague_for_common_knowledge(engine):
    def premise(request):
        known = ["Everyone in the town hides something.", "The last caravan leaves on Sunday."]
        return Puppet().premise(request) | {"common_knowledge": known}

    planned(engine, None, Puppet(premise=[premise]), premise=PREMISE, scenes=1, no_plan=True)
    found = engine.world().query("MATCH (s:Situation {world: $world, public: true}) RETURN s.statement AS fact").rows
    assert found == ({"fact": "The last caravan leaves on Sunday."},)


def test_a_treatment_may_hit_on_a_name_from_another_prompts_example(engine):
    model = Puppet(treatment=[treated(people=[{"name": "Osric Tull"}, {"name": "Hesper"}], viewpoints=["Osric Tull"])])
    assert planned(engine, None, model, premise=PREMISE, scenes=1).scenes[0].viewpoint == "osric tull"


def test_a_card_keeps_everyone_who_is_there(engine):
    people = [{"name": name} for name in ("Ada Quill", "Bram Stoll", "Cleo Marsh", "Dov", "Esme", "Finn", "Gus")]
    model = Puppet(treatment=[treated(people=people)], plan_beats=cards({"people": list(range(1, 8))}, {}))
    assert len(planned(engine, model=model, premise=PREMISE, scenes=2).scenes[0].present) == 7


def test_a_reader_that_has_read_well_is_asked_again_after_one_garbled_reply(engine):
    model = Puppet(reading=[None, None, '{"first": ', ...])
    assert planned(engine, model=model, premise=PREMISE, scenes=4).finished
    assert (len(model.inputs("reading")), model.inputs("question")) == (len(model.inputs("scene")) + 1, [])
