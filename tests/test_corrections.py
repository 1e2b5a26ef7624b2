"""Editing a world in one line."""

import json

import pytest
from conftest import stances, state
from test_time import TOWN, holders, read, replay_changes, tell

from scripted import Puppet, filler
from untold import (
    AmbiguousNameError,
    ClashError,
    ConflictError,
    Dies,
    Give,
    InputError,
    Models,
    Set,
    WouldLoseError,
    typed_manuscript,
)

BOOK = (
    "Ada Fenn and Bram Oake met. Secretly, Ada Fenn poisoned the old well. Ada Fenn said that Ada burned the barn down.",
    "Bram Oake and Cole Rudd met. Bram Oake said that Ada burned the barn down. Secretly, Cole Rudd forged the miller's will.",
    "Sister Anne, called Annie, sat alone. Secretly, Sister Anne sold the church silver.",
)


@pytest.fixture
def town(make):
    return make(TOWN)


@pytest.fixture
def book(engine, town):
    read(engine, town, *BOOK)
    return town


EDITS = {
    "add a person": lambda world: world.add(
        "character", "Eli", {"at": "Inn", "join": ["Millers"], "details": {"age": 9}, "trusts": {"Ada": 1}}
    ),
    "add a group": lambda world: world.add("group", "Gossips", {"members": ["Ada", "Cole"]}),
    "add a rival": lambda world: world.add(
        "fact", "Lightning lit it.", {"truth": False, "contradicts": ["barn"], "believes": ["Cole"]}
    ),
    "add in the past": lambda world: world.add("fact", "Dora is a witch.", {"by": ["Dora"]}, after="Chapter 1"),
    "set a person": lambda world: world.set(
        "Cole", {"alias": "Rudder", "trusts": {"Bram": 0.2}, "leave": ["Millers"]}, after="Chapter 1"
    ),
    "set a fact": lambda world: world.set("poisoned well", {"truth": False, "suspects": ["Cole"], "importance": 0.2}),
    "set a thing": lambda world: world.set("key", {"holder": "Dora"}),
    "rename": lambda world: world.rename("Ada", "Ida Marsh", prose=True),
    "rename a fact": lambda world: world.rename("fire", "arson"),
    "merge people": lambda world: world.merge("Annie", "Dora"),
    "merge places": lambda world: world.merge("Mill", "Inn"),
    "merge facts": lambda world: world.merge("poisoned well", "fire"),
    "remove a person": lambda world: world.remove("Ada", insist=True),
    "remove a place": lambda world: world.remove("Mill", insist=True),
    "remove a fact": lambda world: world.remove("fire", insist=True),
    "amend": lambda world: world.amend(
        next(step.id for step in world.timeline() if "Ada Fenn tells" in step.summary), {"to": ["Dora"]}
    ),
    "dies": lambda world: world.record(Dies(dies="Bram", by=("Ada",)), after="Chapter 1"),
}


@pytest.mark.parametrize("edit", EDITS)
def test_each_edit_is_one_change_that_replays_exports_and_is_undone(engine, book, edit, tmp_path):
    before, tick = state(book), book.tick
    assert EDITS[edit](book).tick == tick + 1 == book.tick
    after = state(book)
    assert after != before and replay_changes(after) == set()
    assert book.timeline() and book.gaps(at="Chapter 1") and book.atlas(tmp_path / "atlas.html")
    for suffix in ("zip", "yaml"):
        restored = engine.world(
            engine.import_files([book.export(tmp_path / f"world.{suffix}")], f"{book.name}-{suffix}")[0].world
        )
        assert stances(restored, "Cole") == stances(book, "Cole")
    book.undo()
    assert state(book) == before
    book.redo()
    assert state(book) == after


def test_a_correction_names_the_scenes_that_no_longer_fit(book):
    (broken,) = EDITS["amend"](book).breaks
    assert (
        str(broken) == "book:2 no longer fits. Bram Oake passes on what they no longer learn: Ada burned the barn down."
    )
    book.undo()
    assert [(found.scene, found.reason) for found in EDITS["dies"](book).breaks] == [
        ("book:2", "Bram Oake is in it, and is now dead by then.")
    ]


def test_a_changed_trust_changes_the_hearsay_that_came_after_it(town):
    town.record(tell("Ada", "Bram"))
    town.record(tell("Bram", "Cole"))
    step = town.record(Set(set="Bram", trusts={"Ada": 0.4}), after="opening").steps[0]
    assert stances(town, "Cole")["fire"] == ("suspects", 0.32)
    town.amend(step, {"trusts": {"Ada": 0.9}})
    assert (stances(town, "Bram")["fire"], stances(town, "Cole")["fire"]) == (("believes", 0.9), ("believes", 0.8))


def test_a_rename_carries_history_along_and_offers_the_prose(engine, book, tmp_path):
    done = book.rename("Ada Fenn", "Ida Marsh")
    assert done.prose == ("book:1", "book:2") and "Ada Fenn" in book.scene_text("book", 1)
    assert state(book)["situation:fire"].statement == "Ida burned the barn down."
    assert "fire" in stances(book, "Ida", at=1) and book.why("Bram", "barn").links[0].speaker == "Ida Marsh"
    book.rename("Ida Marsh", "Ida Marsh", prose=True)
    assert book.scene_text("book", 1).startswith("Ida Marsh and Bram Oake met.") and "Ada" not in book.scene_text(
        "book", 2
    )
    for name in ("Ada Fenn", "Ida Marsh"):  # A file may have either name.
        (path := tmp_path / f"{name}.yaml").write_text(
            f"characters: [{{name: {name}, aliases: [{name[0]}.]}}]", encoding="utf-8"
        )
        engine.import_files([path], book.name)
    assert [
        (person.name, person.aliases)
        for person in state(book).values()
        if getattr(person, "id", "") in ("ada fenn", "ida marsh")
    ] == [("Ida Marsh", ("A.", "I."))]
    with pytest.raises(InputError, match="was a name of Ida Marsh"):
        book.add("character", "Ada Fenn")


def test_a_merge_carries_history_along_unless_they_share_a_scene(book):
    before = state(book)
    with pytest.raises(ClashError, match="together in:\n  - book:2"):
        book.merge("Cole", "Bram")
    assert state(book) == before
    book.merge("Sister Anne", "Dora")
    assert holders(book, "church silver", at="Chapter 3") == {"Dora": "knows"}
    assert book.show("book").text[2].present == ("dora lisk",) and book.knows("Annie") == book.knows("Dora")


def test_a_file_that_has_both_does_not_undo_a_merge(engine, tmp_path):
    (path := tmp_path / "twins.yaml").write_text(TOWN, encoding="utf-8")
    world = engine.world(engine.import_files([path], tmp_path.name)[0].world)
    world.merge("Dora", "Bram")
    path.write_text(TOWN + "      - {id: new, statement: It rained., knows: [Dora Lisk]}\n", encoding="utf-8")
    engine.import_files([path], world.name)
    assert "entity:dora lisk" not in state(world) and holders(world, "new") == {"Bram": "knows"}


def test_what_gave_a_fact_away_still_does_after_a_merge(make):
    world = make("""
        characters: [Ada, {name: Cole, trusts: {Bram: 0.5}}, {name: Bram, description: "A clerk. He has sticky fingers. (spoiler for one)"}]
        situations: [{id: one, statement: Bram robs the till., by: [Bram], knows: [Cole]}, {id: two, statement: Bram steals., by: [Bram]}]
    """)
    for edit in (lambda: None, lambda: world.merge("one", "two"), lambda: world.rename("two", "three")):
        edit()
        assert world.brief("Ada", ["Bram"]).people[1].description == "A clerk."
        assert "sticky" in world.handout("Cole").model_dump_json()


def test_removing_lists_what_rests_on_it_first(book):
    with pytest.raises(WouldLoseError) as refusal:
        book.remove("barn")
    assert "[ruin] Cole is ruined by the loss." in refusal.value.details["losses"]
    assert sum(loss.startswith("step") for loss in refusal.value.details["losses"]) == 2
    book.add("location", "Folly")
    assert book.remove("folly").summary == "Removed Folly"


def test_two_editors_cannot_overwrite_each_other_unawares(town):
    seen = town.tick
    town.set("Ada", {"goal": "To flee"}, expected_tick=seen)
    with pytest.raises(ConflictError, match="at tick 2, and not 1"):
        town.set("Ada", {"goal": "To stay"}, expected_tick=seen)
    assert state(town)["entity:ada fenn"].goal == "To flee"


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (lambda world: world.add("character", "ada fenn"), "already a name of the character Ada Fenn"),
        (lambda world: world.add("character", " "), "blank"),
        (lambda world: world.add("location", "Well", {"goal": "x"}), 'Unknown key "goal"'),
        (lambda world: world.add("fact", "Ada burned the barn down."), 'already has this, as "fire"'),
        (lambda world: world.add("fact", "It stands.", {"contradicts": ["barn"]}), "can't both be true"),
        (lambda world: world.set("Ada", {}), "Say what to change"),
        (lambda world: world.set("Ada Fen", {"mood": "x"}), "Did you mean"),
        (lambda world: world.set("Ada", {"pronouns": "they"}, after=1), "for all time"),
        (lambda world: world.rename("Ada", "Bram Oake"), "already a name"),
        (lambda world: world.merge("Inn", "Ada"), "A location can't be merged into a character"),
        (lambda world: world.merge("Ada", "Fenn"), "one and the same"),
        (lambda world: world.amend("7.1", remove=True), "no step"),
        (lambda world: world.record(Give(give="Ada", to="Bram")), "no object"),
    ],
)
def test_a_wrong_edit_names_its_cause(town, edit, cause):
    with pytest.raises(InputError, match=cause):
        edit(town)
    assert town.tick == 1


def test_words_that_fit_two_facts_list_them(town):
    with pytest.raises(AmbiguousNameError, match="fire: Ada burned"):
        town.who("burn")


def test_corrections_outlast_a_new_reading_and_those_that_cannot_are_reported(engine, book):
    book.remove("church silver", insist=True)
    book.rename("Sister Anne", "Sister Joan")
    book.set("forged will", {"knows": ["Dora"]})
    book.amend(next(step.id for step in book.timeline() if "Bram Oake tells" in step.summary), {"unseen": ["Dora"]})
    book.set("poisoned well", {"suspects": ["Bram"]})
    book.record(Dies(dies="Dora"))
    for wording in ("met again", "met once more"):
        revised = (
            BOOK[0].replace("Secretly, Ada Fenn poisoned the old well. ", ""),
            BOOK[1].replace("met", wording),
            BOOK[2],
        )
        done = read(engine, book, *revised, if_changed="take_back")
        assert (done.stopped, len(done.kept)) == ("", 5)
        assert [("poisoned the old well" in lapse) for lapse in done.lapsed] == (
            [True] if wording == "met again" else []
        )
        statements = {known.statement for known in book.knows("Dora")}
        assert {"Cole Rudd forged the miller's will.", "Ada burned the barn down."} <= statements
        assert "silver" not in json.dumps([known.statement for known in book.knows("Sister Joan")])
        assert book.timeline()[-1].summary == "Dora Lisk dies" and replay_changes(state(book)) == set()


def test_corrections_wait_through_a_reading_that_is_cut_short(engine, book):
    book.set("church silver", {"knows": ["Dora"]})
    revised = (BOOK[0], f"{BOOK[1]} It rained.", f"{BOOK[2]} It cleared.")
    text = "\n\n".join(f"## Chapter {number}\n\n{text} {filler(number)}" for number, text in enumerate(revised, 1))

    def interrupted(request):
        raise KeyboardInterrupt

    stopped = engine.read(
        typed_manuscript(f"# Book\n\n{text}"), book.name, "Book", Models(Puppet(cast=[None, interrupted]))
    )
    assert (stopped.cause, stopped.read) == ("interrupt", 1)
    assert len(read(engine, book, *revised).kept) == 1 and "Dora" in holders(book, "church silver")


def test_an_amended_step_outlasts_an_edit_of_its_scene(book):
    book.amend(next(step.id for step in book.timeline() if "Bram Oake tells" in step.summary), {"to": ["Dora"]})
    book.edit("book", 2, f"{book.scene_text('book', 2)} It rained.", Models(Puppet()))
    assert set(holders(book, "fire")) == {"Ada", "Bram", "Dora"}


def test_the_command_line(cli, town):
    def run(*arguments, **options):
        return cli(*arguments, "--world", town.name, **options)

    run(
        "add",
        "character",
        "Eli Shaw",
        "--alias",
        "Shaw, the boy",
        "--detail",
        "eyes=green",
        "--secret-detail",
        "age=9",
        "--join",
        "Millers",
    )
    run(
        "add",
        "fact",
        "Eli saw it all.",
        "--id",
        "saw",
        "--kind",
        "danger",
        "--by",
        "Eli",
        "--believes",
        "Cole=0.6,Dora",
    )
    assert json.loads(run("who", "saw it", "--json").stdout)[1:] == [
        {"name": "Dora Lisk", "stance": "believes", "confidence": 0.8, "given_up": False},
        {"name": "Cole Rudd", "stance": "believes", "confidence": 0.6, "given_up": False},
    ]
    assert "[step 4.1, Day 4]" in run("record", "wait", "3 days").stdout
    run("record", "give", "key", "--to", "Eli", "--by", "Bram", "--label", "Gift")
    assert json.loads(run("where", "key", "--json").stdout)["holder"] == "Eli Shaw"
    assert "--force does it anyway" in run("record", "give", "key", "--from", "Ada", "--to", "Cole", status=1).output
    assert "is kept, but skipped" in run("record", "dies", "Eli", "--after", "4").stdout
    run("amend", "6", "--after", "Gift")
    assert "Day 4, Gift\n  5.1  Eli Shaw gets the iron key, seen by Bram Oake" in run("timeline").stdout
    assert "step 5.1" in run("remove", "key", status=1).output
    run("remove", "key", "--yes")
    run("set", "Ada", "--alias", "Fenny", "--expected-tick", "1", status=1)
    assert "Ada Fenn" in run("rename", "Ada", "Ida").stdout


def test_a_file_that_means_nothing_alone_goes_into_the_current_world(engine, town, tmp_path):
    (path := tmp_path / "innkeeper.yaml").write_text("characters: [{name: Quill, at: Inn}]", encoding="utf-8")
    assert engine.import_files([path])[0].world == town.name == engine.current
    path.write_text("characters: [{name: Quill, at: Moon}]", encoding="utf-8")
    with pytest.raises(InputError, match='no location "Moon"'):
        engine.import_files([path])


def test_a_correction_made_in_an_exported_file_outlasts_a_new_reading_too(engine, book, tmp_path):
    file = json.loads((path := book.export(tmp_path / "state.json")).read_text(encoding="utf-8"))
    will, silver = (
        next(fact for fact in file["situations"] if word in fact["statement"]) for word in ("forged", "silver")
    )
    will |= {"statement": "Cole Rudd forged the old miller's will.", "suspects": ["Dora Lisk"]}
    silver["importance"] = 0.1
    file["history"] = [{"tell": will["id"], "from": "Cole", "to": ["Ada"]}]
    path.write_text(json.dumps(file), encoding="utf-8")
    engine.import_files([path], book.name)
    for wording in ("met again", "met once more"):
        done = read(
            engine,
            book,
            BOOK[0],
            BOOK[1].replace("met", wording),
            "Sister Anne, called Annie, sat alone.",
            if_changed="take_back",
        )
        assert (done.stopped, len(done.kept), len(done.lapsed)) == ("", 2, 1)
        assert holders(book, "old miller's will") == {"Cole": "knows", "Ada": "knows", "Dora": "suspects"}
        assert replay_changes(state(book)) == set()


@pytest.mark.parametrize(
    "edit", [lambda world: world.rename("Ada", "Wilhelmina Fenn"), lambda world: world.merge("Ada", "Dora")]
)
def test_what_a_model_found_to_give_a_secret_away_still_does_under_another_name(town, edit):
    town.set("Ada", {"description": "Ada smells of smoke. Ada keeps bees."})
    town.screen(Models(type("Sharp", (Puppet,), {"sees_through": {"smells of smoke": "burned the barn"}})()))
    name = edit(town).name
    assert town.brief("Bram", [name]).people[1].description == f"{name.split()[0]} keeps bees."


def test_a_rename_leaves_plain_words_and_a_guises_wearer_alone(make):
    world = make("""
        characters:
          - {name: May Turner, description: May was born in May., guises: [{name: The Heron}]}
          - {name: Will Fenn, description: Will forged the Will.}
        situations: [{id: boat, statement: The Heron owns a boat.}]
    """)
    assert world.rename("May Turner", "Jo Turner").remarks[0].startswith("Reworded:\n  - Jo was born in May.")
    assert "Jack forged the Will." in world.rename("Will", "Jack Fenn").remarks[0]
    world.rename("Heron", "The Crane")
    statements = {record.statement for record in state(world).values() if record.record == "situation"}
    assert statements == {"The Crane is really Jo Turner.", "The Crane owns a boat."}
    assert world.brief("Jack", ["Jo"]).people[1].name == "The Crane"


def test_a_file_can_still_be_edited_after_a_rename_under_either_name(engine, tmp_path):
    text = TOWN + "    history: [{tell: fire, from: Ada Fenn, to: [Bram]}]\n"
    (path := tmp_path / "town.yaml").write_text(text, encoding="utf-8")
    world = engine.world(engine.import_files([path], tmp_path.name)[0].world)
    world.rename("Ada Fenn", "Ida Marsh")
    for edited, eyes in ((text, "green"), (text.replace("Ada Fenn", "Ida Marsh").replace("Ada ", "Ida "), "blue")):
        path.write_text(edited.replace("grey", eyes), encoding="utf-8")
        assert engine.import_files([path], world.name)[0].steps == 0
        assert f"Ida Marsh's eyes: {eyes}." in [known.statement for known in world.knows("Bram")]


def test_a_secret_detail_is_kept_out_of_a_description_and_is_not_overwritten_by_a_cover(town):
    town.add(
        "character",
        "Wolf",
        {"description": "Tall. A werewolf.", "details": {"nature": {"value": "werewolf", "secret": True}}},
    )
    assert town.brief("Ada", ["Wolf"]).people[1].description == "Tall."
    with pytest.raises(InputError, match="is a secret"):
        town.set("Wolf", {"details": {"nature": "human"}})


def test_an_export_keeps_the_date(engine, town, tmp_path):
    town.set("Millers", {"at": "Inn"}, date="1900-03-01 21:00")
    restored = engine.world(engine.import_files([town.export(tmp_path / "w.yaml")], tmp_path.name)[0].world)
    assert (restored.record(Dies(dies="Ada")).date, restored.where("Dora").place) == ("1900-03-01 21:00", "Inn")


def test_a_removed_duplicate_that_is_not_read_again_does_not_take_the_original_with_it(engine, town):
    first, second = (
        "Secretly, Ada Fenn poisoned the old well.",
        "Secretly, Ada Fenn poisoned the deep old village well today.",
    )
    read(engine, town, f"Ada Fenn sat alone. {first}", f"Ada Fenn sat alone. {second}")
    town.remove("village well", insist=True)
    done = read(engine, town, f"Ada Fenn sat alone. {first}", "Ada Fenn sat alone, and slept.", if_changed="take_back")
    assert (len(done.lapsed), holders(town, "poisoned well")) == (1, {"Ada": "knows"})


def test_a_merge_is_not_redone_over_what_the_merged_one_has_done_since(lighthouse):
    lighthouse.add("character", "Ansel")
    lighthouse.merge("Ansel", "Pell")
    lighthouse.undo()
    lighthouse.record({"dies": "Rusk", "by": ["Ansel"]})
    with pytest.raises(ConflictError, match="dies"):
        lighthouse.redo()
    assert any("dead" in known.statement for known in lighthouse.knows("Ansel"))
