"""Reading a writer's text into a world."""

import json
import os
from uuid import uuid4

import pytest
from conftest import stances, state

from scripted import Puppet, filler, gullible, served
from untold.engine.api import Models, typed_manuscript
from untold.schema.errors import InputError, ModelError, WouldLoseError

BOOK = """# The Will

## Chapter 1: The study

In the study, Silas Crane, called Crane, sat alone. Secretly, Silas Crane forged the old will.

## Chapter 2

In the garden, David Harrow, called Davy, met Emma Harrow, called Em, by the pond.

Nobody had been near the house all day, and the gravel
lay just as it had been raked.
David Harrow said, "What a pity he forged the old will."

## Chapter 3

In the study, David Harrow found Silas Crane.

Silas Crane said, "I forged the old will."
"""


@pytest.fixture
def book(tmp_path):
    (path := tmp_path / "book.md").write_text(BOOK, encoding="utf-8")
    return path


@pytest.fixture
def empty(make):
    return make({"objects": ["A pen"]})


def read(engine, text, world=None, model=None, max_tokens=None, **options):
    name = world.name if world else uuid4().hex
    done = engine.read(text, name, models=Models(model or Puppet(), max_tokens=max_tokens), **options)
    return done, engine.world(name)


def held(world, character, **options):
    return {each.statement: each.stance for each in world.knows(character, **options)}


def test_a_book_gives_people_facts_labels_and_citations(engine, book):
    done, world = read(engine, book)
    assert (done.story, done.read, done.characters, done.situations, done.usage.calls) == ("the-will", 3, 3, 1, 6)
    fact = "Silas Crane forged the old will."
    assert held(world, "crane", at="Chapter 1") == held(world, "Davy") == {fact: "knows"}
    assert held(world, "Davy", at="chapter 2") == {}
    assert held(world, "Em") == {fact: "believes"}
    assert world.why("Davy", fact).links[0].quote == 'Silas Crane said, "I forged the old will."'
    assert world.query("MATCH (s:Situation {world: $world}) RETURN s.quote AS q").rows[0]["q"] == f"Secretly, {fact}"


def test_a_claim_is_not_made_true_until_it_is_proved(engine, lighthouse):
    def truth():
        return lighthouse.query("MATCH (s:Situation {world: $world}) WHERE s.quote <> '' RETURN s.truth AS t").rows

    text = "Pell Harker sat with Maren Ostby. Pell Harker claimed that Isolde Dace burned the signal flags."
    read(engine, typed_manuscript(text), lighthouse)
    assert truth() == ({"t": "open"},)
    assert held(lighthouse, "Maren")["Isolde Dace burned the signal flags."] == "believes"
    read(engine, typed_manuscript("Maren Ostby searched. Here were Isolde's ashes of the signal flags."), lighthouse)
    assert truth() == ({"t": "true"},)
    assert held(lighthouse, "Isolde")["Isolde Dace burned the signal flags."] == "knows"
    assert [each.scenes for each in lighthouse.stories()] == [2]


def test_reading_resumes_and_pays_for_nothing_twice(engine, book, empty):
    def fail(request):
        raise ModelError("The server went away.")

    first, _ = read(engine, book, empty, Puppet(study=[None, fail]))
    assert (first.read, first.cause) == (1, "failure")
    second, _ = read(engine, book, empty)
    assert (second.skipped, second.read, second.usage.calls) == (1, 2, 3)
    before = state(empty)
    moved = book.rename(book.with_name("moved.md"))
    assert read(engine, moved, empty)[0].usage.calls == 0
    assert state(empty) == before
    assert read(engine, moved)[0].usage.calls == 0


def test_an_edited_book_is_read_again_from_the_edit(engine, book):
    _, world = read(engine, book)
    book.write_text(BOOK.replace("What a pity he forged the old will.", "What a day."), encoding="utf-8")
    done, _ = read(engine, book, world)
    assert (done.skipped, done.read, done.usage.calls) == (1, 2, 2)
    assert held(world, "Em") == {}
    assert len(world.show().text) == 3
    world.resume("the-will", 1, models=Models(Puppet()))
    book.write_text(BOOK, encoding="utf-8")
    assert "gone on past it" in read(engine, book, world)[0].stopped
    assert len(world.show().text) == 4


def test_a_reused_file_is_added_and_an_excerpt_takes_nothing_back(engine, book, tmp_path):
    _, world = read(engine, book)
    (excerpt := tmp_path / "one.md").write_text(BOOK.partition("## Chapter 2")[0], encoding="utf-8")
    assert read(engine, excerpt, world)[0].skipped == 1
    book.write_text("Silas Crane went fishing, and caught nothing at all.", encoding="utf-8")
    assert read(engine, book, world, story="The Will")[0].read == 1
    assert len(world.show().text) == 4


TABLE = "The Tuesday game, at the back table of the Lamb, with the usual four.\n\nHouse rules apply, and the dice stay on the table."


def test_a_notes_file_that_is_filled_anew_never_takes_the_last_game_back_unasked(engine, cli, book, empty):
    games = [f"{TABLE}\n\n{filler(number, 3)}" for number in range(3)]

    def read_game(number, *options, status=0):
        book.write_text(games[number], encoding="utf-8")
        with served() as (url, _):
            result = cli(
                "read",
                book,
                "--world",
                empty.name,
                "--model",
                "m",
                *options,
                status=status,
                env={"OPENAI_BASE_URL": url},
            )
        return result.output, [games.index(scene.text) for scene in empty.show().text]

    read_game(0)
    said, kept = read_game(1, status=1)
    assert (kept, f'1 of the 3 paragraphs of Scene 1, from "{filler(0, 3)[:60]}' in said, "--add" in said) == (
        [0],
        True,
        True,
    )
    assert read_game(1, "--add")[1] == read_game(1)[1] == [0, 1]
    assert read_game(2, "--yes")[1] == [0, 2]


def test_an_edit_outlasts_reading_the_same_file_and_is_never_lost_unasked(engine, book):
    _, world = read(engine, book)
    world.edit("", 3, edited := "In the study, David Harrow found nobody.", Models(Puppet()))
    assert read(engine, book, world)[0].skipped == 3
    book.write_text(BOOK.replace("by the pond", "by the old pond"), encoding="utf-8")
    with pytest.raises(WouldLoseError) as error:
        read(engine, book, world)
    assert error.value.details["losses"] == ("Your edit to Scene 3 (Chapter 3)",)
    with pytest.raises(WouldLoseError, match="Your edit to Scene 3"):
        world.rewrite(models=Models(Puppet()))
    assert world.scene_text("", 3) == edited
    assert world.scene_text("", 3, at="the-will:3").endswith('old will."')
    assert read(engine, book, world, if_changed="take_back")[0].read == 2


def test_a_dry_run_needs_no_model_and_changes_nothing(engine, cli, book):
    book.write_text(f"{BOOK}\n<!-- Cut this? -->", encoding="utf-8")
    before = engine.worlds()
    preview = json.loads(cli("read", book, "--dry-run", "--json").stdout)
    assert (preview["title"], preview["calls"], preview["scenes"][1]["chapter"]) == ("The Will", 6, "Chapter 2")
    assert [item["text"] for item in preview["left_out"]] == ["<!-- Cut this? -->"]
    assert "Cut this?" in cli("read", book, "--dry-run").stdout
    assert engine.worlds() == before


def test_a_reading_that_fails_at_once_leaves_no_world(engine, book):
    def fail(request):
        raise ModelError("The server went away.")

    before = engine.worlds(), engine.current
    assert engine.read(book, uuid4().hex, models=Models(Puppet(cast=[fail]))).cause == "failure"
    assert (engine.worlds(), engine.current) == before


def test_the_kept_answers_are_private_and_may_be_damaged(engine, book):
    (kept := engine.settings.untold_home / "readings.sqlite").write_bytes(b"not a database" * 100)
    assert read(engine, book)[0].judged == 3
    assert os.name == "nt" or kept.stat().st_mode & 0o077 == 0


def test_titles_of_signs_and_headings_of_numbers_shadow_nothing(engine, empty):
    for title, sacks in (("🔥", 1), ("🌊", 2)):
        read(engine, typed_manuscript(f"# 2\n\n{filler(sacks)}\n\n# 3\n\n{filler(-sacks - 5)}"), empty, story=title)
    assert [(story.id, story.scenes) for story in empty.stories()] == [("fire", 2), ("water-wave", 2)]
    assert [len(empty.show("🌊", at=when).text) for when in (3, "3", "Chapter 3")] == [0, 0, 2]


@pytest.mark.parametrize("suffix", [".md", ".docx", ".epub"])
def test_a_writers_own_book_goes_out_as_it_came_in(engine, book, tmp_path, suffix):
    long = "\n\n".join(filler(number, 8) for number in range(40))
    book.write_text(f"{BOOK}\n* * *\n\n{long}", encoding="utf-8")
    _, world = read(engine, book)
    assert len(world.show().text) > 4
    assert engine.preview(world.export(tmp_path / f"out{suffix}")).scenes == engine.preview(book).scenes


def test_a_stronger_model_reads_again_what_a_weak_one_could_not(engine, book):
    weak = Puppet(study=[gullible] * 9)
    weak.name = "weak"
    done, world = read(engine, book, model=weak)
    assert (done.read, done.judged, done.situations) == (3, 0, 0)
    assert read(engine, book, world, weak)[0].skipped == 3
    assert (read(engine, book, world)[0].situations, len(world.show().text)) == (1, 3)


def test_continue_carries_the_book_on_in_its_voice(engine, book, tmp_path):
    book.write_text(BOOK.replace("by the pond.", f"by the pond. {filler(1, 8)}"), encoding="utf-8")
    (_, world), writer = read(engine, book), Puppet()
    (scene,) = world.resume("the-will", 1, models=Models(writer)).scenes
    assert (scene.number, scene.chapter, scene.ends) == (4, 4, False)
    assert "Third person, terse" in writer.asked("scene")[0]
    assert filler(1, 1) in writer.briefs()[0].voice
    assert "## Chapter 1: The study" in world.export(tmp_path / "out.md").read_text(encoding="utf-8")


def test_a_proposal_changes_nothing_and_imports_to_the_same_knowledge(engine, book, lighthouse, tmp_path):
    before = state(lighthouse)
    engine.propose(book, tmp_path / "proposed.yaml", lighthouse.name, Models(Puppet()))
    assert state(lighthouse) == before
    assert "Maren" not in (tmp_path / "proposed.yaml").read_text(encoding="utf-8")
    engine.import_files([tmp_path / "proposed.yaml"])
    _, world = read(engine, book)
    for name in ("Crane", "Davy", "Em"):
        for at in ("Chapter 2", "Chapter 3"):
            assert stances(lighthouse, name, at=at) == stances(world, name, at=at)


def test_the_commands(cli, book, empty, monkeypatch):
    with served() as (url, _):
        monkeypatch.setenv("OPENAI_BASE_URL", url)
        common = ("--world", empty.name, "--model", "puppet")
        assert "Read 3 of 3 scenes" in cli("read", "-", *common, "--label", "Draft", input=f"\ufeff{BOOK}").stdout
        assert "already has all" in cli("read", book, *common).stdout
    assert held(empty, "Davy", at="Draft")


def test_what_cannot_be_read_is_refused_before_a_world_is_made(engine, tmp_path):
    (tmp_path / "blank.md").write_text("# Title\n\n* * *\n")
    with pytest.raises(InputError, match="no text to read"):
        engine.read(tmp_path / "blank.md", "never-made")
    assert "never-made" not in [each.name for each in engine.worlds()]


def test_the_model_is_told_of_the_dead_and_of_those_whose_longer_name_a_text_uses(engine, make):
    world = make({"characters": ["Win", "Ada", {"name": "Dob", "status": "dead"}, "Bram"]})
    read(engine, typed_manuscript("Ada read the letter. It was signed Winifred Marsh."), world, model := Puppet())
    assert [person.name for person in model.inputs("cast")[0].people] == ["Ada", "Dob", "Win"]
