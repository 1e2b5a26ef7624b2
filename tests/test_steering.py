"""What an author does to a story: dictating a scene, keeping drafts, rewriting and locking."""

import pytest
from conftest import stances, state
from test_cards import cards, heard, notices, planned  # noqa: F401
from test_story import write

from scripted import Puppet, filler, served
from untold.engine.api import Models
from untold.schema.errors import ConflictError, InputError, WouldLoseError
from untold.schema.options import SceneOptions, StoryOptions

OIL = "Pell sells the Board's lamp oil to the fishing boats."


def dictate(world, what, model=None, draft=False, **options):
    return world.resume(draft=draft, models=Models(model or Puppet()), scene=SceneOptions(what=what, **options))


@pytest.fixture
def begun(engine, lighthouse):
    """Two scenes of four are written, and Maren learned in the first who let the light go out."""
    model = Puppet(plan_beats=cards({"discloses": [1], "people": [1, 2, 3]}, {}, {}, {}))
    engine.plan(StoryOptions(story="Fog", scenes=4, seed=1, pov="Maren"), lighthouse.name, Models(model))
    lighthouse.resume("fog", 2, models=Models(model))
    return lighthouse


def test_a_dictated_scene_has_its_own_cast_place_eyes_time_and_length(begun):
    what = "Rusk teaches the pilot a card game."
    options = {
        "cast": ["Rusk", "Ansel Roe"],
        "pov": "Rusk",
        "place": "The boathouse",
        "date": "next morning",
        "words": 300,
    }
    (scene,) = dictate(begun, what, model := Puppet(plan_editor=[]), **options).scenes
    assert (scene.number, scene.present, scene.viewpoint) == (3, ("captain rusk", "ansel roe"), "captain rusk")
    assert (scene.location, scene.date) == ("the boathouse", "Day 2 09:00")
    (brief,) = model.briefs()
    assert (brief.direction, brief.words) == (what, (270, 330))
    assert "unsigned letter" not in model.asked("scene")[0]
    run = begun.resume(models=Models(model := Puppet(plan_editor=[None])))
    assert ([scene.number for scene in run.scenes], run.finished) == ([4, 5], True)
    assert scene.text in model.inputs("plan_editor")[0].issues[0][1].message


def test_a_long_scene_is_written_in_passages_that_join(begun, tmp_path):
    run = dictate(begun, "Maren searches the oil store.", model := Puppet(), words=4000, chapter="Oil")
    assert [brief.card.part for brief in model.briefs()] == [(1, 3), (2, 3), (3, 3)]
    assert model.briefs()[2].pages[-1].text == run.scenes[1].text
    book = begun.export(tmp_path / "book.md", "fog").read_text()
    assert "* * *" not in book.partition("## Oil")[2]
    assert run.scenes[0].location == "oil store"


def test_what_a_dictated_scene_tells_is_recorded(begun):
    told = f'Maren Ostby and Pell Harker came in. {filler(9)}\n\nPell Harker said, "{OIL}"'
    dictate(begun, "Pell confesses to Maren that he sells the lamp oil.", Puppet(scene=[told]))
    assert "oil-sold" in stances(begun, "Maren")


def test_a_scene_that_needs_someone_to_know_too_much_says_so_and_changes_nothing(heard, begun):  # noqa: F811
    engine, progress = heard
    before, told = state(begun), f'Maren Ostby and Captain Rusk came in. {filler(9)}\n\nCaptain Rusk said, "{OIL}"'
    run = dictate(
        engine.world(begun.name), f"Rusk tells Maren that {OIL}", Puppet(scene=[told]), cast=["Maren", "Rusk"]
    )
    assert "need Captain Rusk to know what they don't" in notices(progress)
    assert (run.stopped, run.error.remedy) == (
        f"Your scene needs Captain Rusk to know what they don't: {OIL}",
        "record_first",
    )
    assert (state(begun), run.drafts[0].read_text().strip()) == (before, told)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"cast": ["Marren"]}, 'Did you mean "Maren"'),
        ({"place": "Kitchin"}, 'Did you mean "Kitchen"'),
        ({"date": "whenever"}, "whenever"),
        ({"cast": ["Corwin"]}, "Corwin Dace is dead"),
    ],
)
def test_a_slip_in_a_dictated_scene_costs_no_call(begun, options, message):
    begun.record({"dies": "Corwin"})
    with pytest.raises(InputError, match=message):
        dictate(begun, "They talk.", Puppet(scene=[], screening=[]), **options)


def test_a_dictated_flashback_knows_nothing_that_came_later(engine, lighthouse):
    lighthouse.record({"wait": "9 days"})
    planned(
        engine, lighthouse, Puppet(plan_beats=cards({"discloses": [1], "people": [1, 2, 3]}, {})), scenes=2, pov="Maren"
    )
    run = dictate(lighthouse, "Maren packs for the rock.", model := Puppet(), date="Day 3")
    assert (run.scenes[0].flashback, run.finished) == (True, True)
    (brief,) = model.briefs()
    assert [page.later for page in brief.pages] == [True, True]
    assert not any("light go out" in thought.statement for thought in brief.minds[0].thoughts)


def test_a_draft_is_kept_and_accepted_as_it_was_written(begun):
    before = state(begun)
    run = begun.resume("fog", 2, draft=True, models=Models(Puppet()))
    assert (state(begun), run.saved) == (before, 1)
    begun.add("location", "The north ledge")
    assert [(draft.number, len(draft.scenes), draft.moved) for draft in begun.drafts()] == [(1, 2, ())]
    accepted = begun.accept()
    assert [scene.text for scene in begun.show().text[2:]] == [scene.text for scene in run.scenes]
    assert (len(accepted.scenes), begun.drafts(), begun.stories()[0].finished) == (2, [], True)
    begun.undo()
    assert len(begun.show().text) == 2


def test_an_accepted_draft_gives_the_world_that_writing_it_would_have(engine, lighthouse):
    write(engine, lighthouse, story="Fog", scenes=8)
    twin = lighthouse.fork(f"{lighthouse.name}-twin")
    twin.resume("fog", 6, models=Models(model := Puppet()))
    assert model.inputs("complication")
    lighthouse.accept(lighthouse.resume("fog", 6, draft=True, models=Models(Puppet())).saved)
    assert state(lighthouse) == state(twin)


def test_a_draft_whose_ground_has_moved_is_refused_until_that_is_undone(begun):
    first, second = (dictate(begun, f"Maren counts to {count}.", draft=True).saved for count in ("ten", "twenty"))
    begun.accept(second)
    with pytest.raises(ConflictError, match='Scene 3 of "Fog"'):
        begun.accept(first)
    begun.undo()
    begun.record({"dies": "Maren"})
    assert "Maren" in begun.draft(first).moved[-1]
    begun.undo()
    assert begun.accept(first).scenes[0].number == 3


def test_any_scene_can_be_rewritten_from_its_old_text_and_notes_with_no_hindsight(engine, lighthouse):
    beats = cards({}, {"discloses": [1], "people": [1, 2, 3]}, {})
    old = planned(engine, lighthouse, Puppet(plan_beats=beats), story="Fog", scenes=3, pov="Maren").scenes
    lighthouse.rewrite("fog", "More gulls.", Models(Puppet()), scene=1)
    between = lighthouse.scene_text("fog", 1)
    run = lighthouse.rewrite("fog", "Less rain.", Models(model := Puppet()), scene=1)
    (brief,) = model.briefs()
    assert (brief.old, brief.old_note, brief.note, brief.pages) == (between, "More gulls.", "Less rain.", ())
    assert "light go out" not in model.asked("scene")[0]
    assert [scene.text for scene in lighthouse.show().text] == [run.scenes[0].text, old[1].text, old[2].text]
    lighthouse.undo()
    assert lighthouse.scene_text("fog", 1) == between


def test_a_rewrite_names_what_it_breaks(engine, lighthouse):
    beats = cards({"discloses": [1], "people": [1, 2, 3]}, {"discloses": [1], "people": [1, 5]})
    told = f'Maren Ostby and Pell Harker came in. {filler(4)}\n\nMaren Ostby said, "Corwin let the light go out for two hours on the night of the wreck."'
    planned(engine, lighthouse, Puppet(plan_beats=beats, scene=[None, told]), story="Fog", scenes=2, pov="Maren")
    run = lighthouse.rewrite("fog", "Nothing comes out.", Models(Puppet(scene=[filler(5)], passage=[])), scene=1)
    assert [broken.scene for broken in run.breaks] == ["fog:2"]
    assert "light-out" not in stances(lighthouse, "Maren", at="fog:1")


def test_an_authors_text_is_replaced_only_when_they_agree(begun):
    begun.edit("fog", 1, "Maren Ostby came ashore alone.", Models(Puppet()))
    with pytest.raises(WouldLoseError, match="Your edit to Scene 1"):
        begun.rewrite("fog", models=Models(Puppet(scene=[])), scene=1)
    assert begun.rewrite("fog", models=Models(Puppet()), take_back=True, scene=1).scenes
    assert begun.rewrite("fog", models=Models(Puppet()), scene=1).scenes


def test_nothing_changes_a_locked_scene(engine, lighthouse, tmp_path):
    book = f"# One\n\nIn the Kitchen, Maren Ostby met Pell Harker. {filler(1)}\n\n# Two\n\nIn the Kitchen, Maren Ostby slept."
    models = Models(Puppet())
    (path := tmp_path / "book.md").write_text(book)
    engine.read(path, lighthouse.name, "Book", models)
    path.write_text(book.replace("met", "saw"))
    text = lighthouse.lock("book", 2).text
    for change in (
        lambda: lighthouse.edit("book", 2, "She woke.", models),
        lambda: lighthouse.rewrite("book", models=models, take_back=True),
    ):
        with pytest.raises(InputError, match="book:2, which you have locked"):
            change()
    assert (
        "book:2, which you have locked" in engine.read(path, lighthouse.name, "Book", models, None, "take_back").stopped
    )
    lighthouse.rename("Maren", "Sigrid Ostby", prose=True)
    assert ("Sigrid" in lighthouse.scene_text("book", 1), lighthouse.scene_text("book", 2)) == (True, text)
    lighthouse.lock("book", 2, locked=False)
    assert lighthouse.edit("book", 2, "She woke.", models).changed


def test_the_commands(cli, begun):
    with served() as (url, _):
        env = {"OPENAI_BASE_URL": url, "UNTOLD_MODEL": "m"}
        drafted = cli("continue", "--scene", "Maren naps.", "--place", "Kitchen", "--words", 150, "--draft", env=env)
        assert "untold accept 1" in drafted.stderr
        cli("continue", "--draft", env=env)
        assert "can be accepted" in cli("drafts").stdout
        assert "## Scene 3" in cli("drafts", 1).stdout
        assert "Say which draft" in cli("accept", status=1).stderr
        assert 'Scene 3 of "fog" is canon' in cli("accept", 1).stdout
        assert "its ground has moved" in cli("drafts").stdout
        assert "Discarded draft 2" in cli("drafts", 2, "--discard").stdout
        assert "Scene 2 is locked" in cli("lock", "fog", 2).stdout
        assert "--off" in cli("rewrite", "fog", 2, status=1, env=env).stderr
        assert "## Scene 1" in cli("rewrite", "fog", 1, "--note", "Colder.", env=env).stdout
        assert "--place is for a scene" in cli("continue", "--place", "Kitchen", status=2, env=env).stderr


def test_a_dictated_scene_can_have_an_all_knowing_narrator_in_a_story_of_one_viewpoint(begun):
    (scene,) = dictate(begun, "Rusk and Pell mend a net.", model := Puppet(), pov="omniscient").scenes
    assert (scene.viewpoint, scene.present) == (None, ("captain rusk", "pell harker"))
    assert model.briefs()[0].viewpoint is None


def test_every_passage_of_a_dictated_flashback_has_the_pages_so_far(engine, lighthouse):
    lighthouse.record({"wait": "9 days"})
    planned(engine, lighthouse, Puppet(plan_beats=cards({}, {})), scenes=2, pov="Maren")
    dictate(lighthouse, "Maren packs for the rock.", model := Puppet(), date="Day 3", words=2000)
    assert [[page.later for page in brief.pages] for brief in model.briefs()] == [[True, True], [True, True, False]]
