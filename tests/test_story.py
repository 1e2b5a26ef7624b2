"""The loop, from a premise to an ending."""

import pytest
from conftest import stances, state

from scripted import WORLD, Puppet, filler, gist, gullible, number_of
from untold.engine.api import Models
from untold.engine.llm.model import Reply
from untold.schema.errors import InputError, ModelError
from untold.schema.options import StoryOptions
from untold.schema.records import Situation


def write(engine, world=None, model=None, max_tokens=None, **options):
    """By the plain loop, unless it is given a `plan`."""
    options = StoryOptions(**{"seed": 1, "no_plan": "plan" not in options, **options})
    return engine.write(options, world and world.name, Models(model or Puppet(), max_tokens=max_tokens))


def test_a_premise_becomes_a_shaped_story_in_two_calls_a_scene(engine):
    run = write(engine, premise="A surveyor comes to a town with bad water.")
    assert (run.finished, run.stopped) == (True, "")
    roles = [scene.role for scene in run.scenes]
    assert (roles[0], roles[8], roles[11], len(roles)) == ("hook", "climax", "ending", 12)
    assert run.usage.calls == 26
    assert len({scene.move for scene in run.scenes}) >= 6
    world, main = engine.world(), run.scenes[0].focus
    assert world.name == run.world
    assert main not in stances(world, "Ada", at=f"{run.story}:8")
    assert stances(world, "Ada")[main] == ("knows", 1.0)
    assert [scene.number for scene in run.scenes if scene.focus == main] == [1, 4, 7, 9, 10, 12]


@pytest.mark.parametrize("scenes", [1, 2, 3, 4, 7])
def test_the_main_secret_comes_out_in_a_story_of_any_length(engine, scenes):
    run = write(engine, premise="Bad water.", scenes=scenes)
    assert run.finished
    assert [scene.number for scene in run.scenes if scene.role != "closing"] == list(range(1, scenes + 1))
    assert any("poisoned" in each.statement for each in engine.world().knows("Ada"))


def test_heavy_threads_get_a_closing_unless_they_are_left_open(engine, make, lighthouse):
    open_ended = lighthouse.fork(f"{lighthouse.name}-open")
    assert write(engine, lighthouse, scenes=2).scenes[-1].role == "closing"
    run = write(engine, open_ended, scenes=2, leave_open=True)
    assert run.finished
    assert len(run.scenes) == 2
    assert open_ended.gaps()[0].weight > lighthouse.gaps()[0].weight


def test_a_story_ends_when_its_condition_holds(engine, lighthouse):
    model = Puppet()
    model.script["reading"] = [None, lambda request: model.reading(request, condition_met=True), ...]
    run = write(engine, lighthouse, model, until="Maren leaves the rock")
    assert [scene.heading for scene in run.scenes] == ["Scene 1", "Scene 2", "Closing"]
    assert lighthouse.stories()[0].finished
    assert not any("leaves the rock" in each for each in model.asked("scene"))
    assert [scene.number for scene in lighthouse.resume(run.story, 2, models=Models(Puppet())).scenes][:2] == [3, 4]


def test_a_budget_stops_a_run_cleanly_and_continue_finishes_it(engine, lighthouse):
    run = write(engine, lighthouse, scenes=6, max_tokens=7000, style="Like a ship's log")
    assert run.cause == "budget"
    assert 0 < len(run.scenes) < 6
    assert run.usage.prompt_tokens + run.usage.completion_tokens <= 7000
    model = Puppet()
    assert lighthouse.resume(run.story, models=Models(model)).finished
    assert lighthouse.stories()[0].scenes == 6
    assert all("Like a ship's log" in each for each in model.asked("scene"))


def test_an_interrupt_keeps_the_finished_scenes(engine, lighthouse):
    def interrupt(request):
        raise KeyboardInterrupt

    run = write(engine, lighthouse, Puppet(scene=[None, interrupt]), scenes=4)
    assert (run.cause, len(lighthouse.show().text)) == ("interrupt", 1)


def test_a_move_that_never_happens_gets_one_more_passage_and_changes_nothing(engine, lighthouse):
    before = stances(lighthouse, "Maren")
    model = Puppet(scene=[filler(1)], passage=[filler(2)])
    (scene,) = write(engine, lighthouse, model, scenes=1, leave_open=True).scenes
    assert scene.text == f"{filler(1)}\n\n{filler(2)}"
    assert not scene.happened
    assert len(model.requests) == 5
    assert stances(lighthouse, "Maren") == before


def test_prose_that_keeps_leaking_is_kept_outside_canon_and_the_run_stops(engine, make):
    world = make("""
        characters: [Ada, Bram, Cleo]
        situations:
          - {id: well, statement: Bram poisoned the northern well., by: [Bram], concerns: [Ada], kind: crime}
    """)

    def leak(request):
        return f'Ada and Bram came in.\n\nAda said, "Bram poisoned the northern well."\n\n{filler(request.seed)}'

    model = Puppet(scene=[leak] * 6)
    run = write(engine, world, model, scenes=6, invent=False)
    assert (run.cause, run.scenes, len(model.requests)) == ("failure", (), 12)
    assert "knew what they couldn't" in run.stopped
    assert ["poisoned" in path.read_text() for path in run.drafts] == [True, True]
    assert "poisoned" not in model.asked("scene")[1]
    assert world.resume(run.story, 1, models=Models(Puppet())).scenes[0].number == 1


@pytest.mark.parametrize(
    "bad",
    [
        Reply("", 1, 1),
        Reply("<think>Let me plan", 1, 1, cut_off=True),
        Reply("", 1, 1, refusal="No."),
        Reply("It was a dark and", 1, 1, cut_off=True),
        '{"scene": "' + filler(3) + '"}',
        f"People here:\n- Maren Ostby. An inspector.\n{filler(3)}",
        "I'm sorry, but I can't help with that request. " + filler(3),
    ],
)
def test_an_unusable_draft_is_written_again(engine, lighthouse, bad):
    model = Puppet(scene=[bad, None])
    run = write(engine, lighthouse, model, scenes=1, leave_open=True)
    assert len(model.asked("scene")) == 2
    assert run.scenes[0].text.startswith(("Maren", "Captain"))


def test_thinking_headings_and_chatter_never_reach_the_story(engine, lighthouse):
    model = Puppet()
    model.script["scene"] = [
        lambda request: f"<think>Hm.</think>Here is the scene:\n\n## Scene 1\n\n{model.scene(request)}\n\nTHE END"
    ]
    (scene,) = write(engine, lighthouse, model, scenes=1, leave_open=True).scenes
    assert scene.text == model.scene(next(request for request in model.requests if request.template == "scene"))


def test_a_repeated_scene_is_rewritten(engine, lighthouse):
    model = Puppet(scene=[filler(7), filler(7), ...])
    run = write(engine, lighthouse, model, scenes=4)
    assert [filler(7) in scene.text for scene in run.scenes].count(True) == 1
    assert [fault.kind for fault in model.inputs("scene")[2].redraft.faults] == ["repetition"]


def test_of_a_reader_that_falls_for_the_decoy_only_what_is_in_the_text_counts(engine, lighthouse):
    run = write(engine, lighthouse, model := Puppet(reading=[gullible] * 20), scenes=4, leave_open=True)
    assert run.finished
    assert len(model.asked("reading")) <= 2
    assert stances(lighthouse, "Maren")["light-out"] == ("knows", 1.0)
    for each in state(lighthouse).values():
        if each.record == "disclosure" and each.scene:
            assert gist(state(lighthouse)[f"situation:{each.situation}"].statement) in each.quote


def test_what_a_reader_adds_is_marked_as_the_engines_and_can_be_turned_off(engine, lighthouse):
    closed = lighthouse.fork(f"{lighthouse.name}-closed")
    for world, invent in ((lighthouse, True), (closed, False)):
        model = Puppet()
        model.script["scene"] = [
            lambda request, model=model: "Maren broke the barometer glass. " + model.scene(request),
            ...,
        ]
        facts = [
            {"statement": "Maren broke the barometer glass.", "sentence": 1, "known_to": [1]},
            {"statement": "A kraken lives under the landing.", "sentence": 1, "known_to": [1]},
        ]
        model.script["reading"] = [
            lambda request, model=model, facts=facts: model.reading(request, new_facts=facts),
            ...,
        ]
        write(engine, world, model, scenes=4, invent=invent)
        invented = [each.statement for each in state(world).values() if isinstance(each, Situation) and each.invented]
        assert invented == (["Maren broke the barometer glass."] if invent else [])


def test_a_contradiction_or_the_dead_acting_is_rewritten(engine, make):
    world = make("""
        characters: [Ada, Bram, {name: Old Tam, status: dead}]
        situations: [{id: well, statement: Bram poisoned the well., by: [Bram], concerns: [Ada], kind: crime}]
    """)
    model = Puppet(scene=[f"Old Tam poured the tea. {filler(1)}", ...])

    def fault(kind, name):
        def read(request):
            about = number_of(request, name)
            return model.reading(request, faults=[{"kind": kind, "about": about, "sentence": 1}])

        return read

    model.script["reading"] = [fault("dead", "Old Tam"), fault("contradiction", "poisoned"), ...]
    write(engine, world, model, scenes=1)
    (dead,), (contradiction,) = (inputs.redraft.faults for inputs in model.inputs("scene")[1:3])
    assert (dead.kind, dead.quote, contradiction.kind) == ("dead", "Old Tam poured the tea.", "contradiction")


def test_a_long_story_falls_into_chapters_and_never_repeats_a_staging(engine, lighthouse):
    run = write(engine, lighthouse, model := Puppet(), scenes=36)
    scenes = [scene for scene in run.scenes if scene.role != "closing"]
    assert (run.finished, len(scenes)) == (True, 36)
    climaxes = [scene for scene in scenes if scene.role == "climax"]
    assert [(scene.chapter, scene.number) for scene in climaxes] == [(1, 9), (2, 21), (3, 33)]
    assert climaxes[-1].focus == scenes[0].focus == "light-out"
    assert len({scene.focus for scene in climaxes}) == 3
    assert len({(each.focus, each.move, frozenset(each.present), each.location, each.ends) for each in scenes}) == 36
    assert all(inputs.lead for inputs in model.inputs("complication"))
    assert any(isinstance(each, Situation) and each.grew_from for each in state(lighthouse).values())


def test_players_are_never_in_a_scene_and_never_the_viewpoint(engine, make):
    world = make("""
        characters: [Ada, Bram, {name: Brannoc, player: true}]
        situations: [{statement: Bram poisoned the well., by: [Bram], concerns: [Brannoc, Ada], kind: crime}]
    """)
    model = Puppet(scene=[f'"Halt," said Brannoc. {filler(1)}', ...])
    assert all("brannoc" not in scene.present for scene in write(engine, world, model, scenes=4).scenes)
    assert model.inputs("scene")[1].redraft.faults[0].kind == "voiced"
    with pytest.raises(InputError, match="a player"):
        write(engine, world, pov="Brannoc")


def test_a_premise_that_yields_nothing_makes_no_world(engine):
    before = len(engine.worlds())
    model = Puppet(premise=["I would love to help!", {"secrets": []}, WORLD | {"characters": []}])
    with pytest.raises(ModelError, match="in 3 tries: it has fewer than two"):
        write(engine, model=model, premise="Nothing.")
    assert len(engine.worlds()) == before


def test_a_premise_can_join_an_existing_world(engine, lighthouse):
    before = stances(lighthouse, "Maren")
    run = write(engine, lighthouse, premise="A surveyor calls.", scenes=2)
    assert run.world == lighthouse.name
    assert {id for scene in run.scenes for id in scene.present} <= {"ada quill", "bram stoll", "cleo marsh"}
    assert stances(lighthouse, "Maren") == before


def test_a_premise_whose_secrets_are_all_vague_gets_one_as_a_complication(engine):
    vague = WORLD | {"secrets": [{"did": "has a dark secret that he hides", "who": "Bram"}]}
    run = write(engine, model=(model := Puppet(premise=[vague])), premise="Bad water.", scenes=1)
    assert model.inputs("complication")[0].premise == "Bad water."
    assert run.finished


def _speaking_of_the_well(model, name):
    def read(request):
        claim = {"statement": number_of(request, "the well"), "sentence": 1, "how": "used"}
        return model.reading(request, events=[claim | {"by": number_of(request, name), "to": [1]}])

    return read


def test_a_redraft_is_told_who_could_not_know_what_if_its_viewpoint_knows(engine, make):
    world = make("""
        characters: [Ada, Bram]
        situations: [{id: well, statement: Bram poisoned the well., by: [Bram], concerns: [Ada], kind: crime}]
    """)
    model = Puppet(scene=[f'Ada said to Bram, "You poisoned the well." {filler(1)}', ...])
    model.script["reading"] = [_speaking_of_the_well(model, "Ada"), ...]
    write(engine, world, model, scenes=4, pov="Bram")
    (fault,) = model.inputs("scene")[1].redraft.faults
    assert (fault.kind, fault.who, fault.against) == ("leak", "Ada", "Bram poisoned the well.")
    assert "Ada hasn't learned this" in model.asked("scene")[1]


@pytest.mark.parametrize(("secret", "drafts"), [(False, 2), (True, 3)])
def test_word_of_where_a_thing_is_may_get_about_unless_it_is_a_secret(engine, make, secret, drafts):
    world = make("""
        characters: [Ada, Bram]
        situations: [{id: mill, statement: Bram sold the mill., by: [Bram], concerns: [Ada], kind: crime}]
    """)

    def puts_it_there(request):
        state = {"about": "the rope", "what": "place", "value": "down the well", "sentence": 1, "secret": secret}
        return model.reading(request, states=[state | {"known_to": [number_of(request, "Bram")]}])

    openings = ["Bram put the rope down the well.", 'Ada said to Bram, "The rope is down the well."']
    model = Puppet(scene=[*(f"{text} {filler(number)}" for number, text in enumerate(openings)), ...])
    model.script["reading"] = [puts_it_there, _speaking_of_the_well(model, "Ada"), ...]
    beats = [{"what": filler(number, 1), "people": [1, 2]} for number in (5, 6)]
    model.script["plan_beats"] = [{"beats": beats}]
    engine.write(StoryOptions(scenes=2, seed=1, pov="Bram"), world.name, Models(model))
    assert len(model.asked("scene")) == drafts
