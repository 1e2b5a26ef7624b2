"""Story time: dates, flashbacks, steps put in the past, and things, lives and details."""

import json
from pathlib import Path
from uuid import uuid4

import pytest
from conftest import stances, state

from scripted import Puppet, filler
from untold import (
    ClashError,
    Dies,
    Give,
    InputError,
    Mark,
    Models,
    Notice,
    Rules,
    Set,
    StoryOptions,
    Tell,
    Untold,
    Wait,
    Witness,
    typed_manuscript,
)
from untold.engine.reading.gate.states import placed
from untold.engine.world.snapshot import Snapshot
from untold.engine.world.time.chronicle import Chronicle
from untold.engine.world.time.order import OPENING

TOWN = """
    characters:
      - {name: Ada Fenn, at: Inn, pronouns: she/her, details: {eyes: grey, scar: {value: on the back, secret: true}}}
      - {name: Bram Oake, at: Inn}
      - {name: Cole Rudd, at: Mill}
      - {name: Dora Lisk}
    groups: [{name: Millers, members: [Cole Rudd, Dora Lisk]}]
    locations: [Inn, Mill]
    objects: [{name: The iron key, holder: Ada Fenn, known_to: [Cole Rudd]}, {name: The deed, at: Mill, hidden: true, known_to: [Dora Lisk]}]
    situations:
      - {id: fire, statement: Ada burned the barn down., kind: conflict, by: [Ada Fenn], concerns: [Cole Rudd]}
      - {id: ruin, statement: Cole is ruined by the loss., caused_by: [fire], knows: [Cole Rudd]}
      - {id: cold, statement: Iron burns the fair folk., kind: rule, public: true}
"""


@pytest.fixture
def town(make):
    return make(TOWN)


def tell(speaker, to, **more):
    return Tell(tell="fire", speaker=speaker, to=(to,), **more)


def read(engine, world, *chapters, title="Book", **options):
    text = "\n\n".join(f"## Chapter {number}\n\n{text} {filler(number)}" for number, text in enumerate(chapters, 1))
    return engine.read(typed_manuscript(f"# {title}\n\n{text}"), world.name, title, Models(Puppet()), **options)


def holders(world, situation, **options):
    return {held.name.split()[0]: held.stance for held in world.who(situation, **options)}


def test_steps_are_played_in_the_order_of_their_dates(town):
    assert "never heard" in town.record(tell("Bram", "Cole", date="2025-03-10")).remarks[0]
    town.record(tell("Ada", "Bram", date="1 March 2025"))
    assert town.record(Wait(wait="3 days")).date == "2025-03-13"
    assert [(step.id, step.date) for step in town.timeline()] == [
        ("3.1", "2025-03-01"),
        ("2.1", "2025-03-10"),
        ("4.1", "2025-03-13"),
    ]
    assert [link.speaker for link in town.why("Cole", "barn").links] == ["Bram Oake", "Ada Fenn", None]
    assert holders(town, "barn", at="2025-03-05") == {"Ada": "knows", "Bram": "believes"}
    assert holders(town, "barn", at=2) == {"Ada": "knows", "Cole": "believes"}
    assert holders(town, "barn", at="opening") == holders(town, "barn", at="2024") == {"Ada": "knows"}


def test_a_label_is_its_moment_with_later_corrections_and_a_tick_is_as_recorded(town):
    town.record(Mark(mark="Spring"))
    town.record(Mark(mark="Summer"))
    town.record(tell("Ada", "Millers"), after="Spring")
    assert [("fire" in stances(town, "Dora", at=when)) for when in ("Spring", "Summer", 3)] == [False, True, False]
    assert "fire" not in stances(town.fork(uuid4().hex, "Summer"), "Dora")
    assert town.gaps(about=["Cole"], at="Spring")[0].id == "fire"
    assert "fire" not in [thread.id for thread in town.gaps(about=["Cole"], at="Summer")]
    assert "barn" in town.handout("Dora", at="Summer").model_dump_json()
    assert "barn" not in town.handout("Dora", at="Spring").model_dump_json()


def test_a_world_file_can_date_its_history(make):
    world = make(
        TOWN
        + """    history:
      - {tell: fire, from: Bram, to: Cole, date: Day 9}
      - {tell: fire, from: Ada, to: Bram, date: Day 2 evening}
      - {wait: 2 weeks}
      - {dies: Cole, by: [Dora]}
"""
    )
    assert [step.date for step in world.timeline()] == ["Day 2 19:00", "Day 9", "Day 23", "Day 23"]
    assert holders(world, "fire", at="Day 22") == {"Ada": "knows", "Bram": "believes", "Cole": "believes"}
    assert holders(world, "Cole is dead") == {"Dora": "knows"}


def test_a_handover_can_be_missed(town):
    town.record(Give(give="key", to="Bram"), "Handover")
    assert (town.where("the iron key").holder, town.where("key").place) == ("Bram Oake", "Inn")
    assert [town.where("key", seen_by=name).holder for name in ("Ada", "Cole", "Dora", "Millers")] == [
        "Bram Oake",
        "Ada Fenn",
        None,
        "Ada Fenn",
    ]
    town.record(Give(give="key", at="Mill", taken=True))
    assert (
        town.where("key").place,
        town.where("key", seen_by="Bram").holder,
        town.where("key", at="Handover").holder,
    ) == ("Mill", "Bram Oake", "Bram Oake")


def test_a_detail_or_a_whereabouts_is_a_thread_only_if_it_is_hidden_or_disputed(town):
    def threads():
        return {thread.statement for thread in town.gaps(limit=50)}

    assert {"The deed is at Mill.", "Ada Fenn's scar: on the back."} <= threads()
    assert not {"Ada Fenn has the iron key.", "Ada Fenn's eyes: grey."} & threads()
    town.record(Give(give="key", to="Bram"))
    assert "Bram Oake has the iron key." in threads()
    given = town.brief("Bram", ["Ada"]).model_dump_json()
    assert "she/her" in given and "scar" not in given


def test_a_death_is_something_to_learn_however_it_is_recorded(town):
    town.record(Set(set="Dora", status="dead"))
    assert town.who("Dora is dead") == []
    town.record(Tell(tell="Dora dead", speaker="Cole", to=("Ada",), proof=True))
    town.record(Set(set="Dora", status="alive"))
    assert holders(town, "Dora is dead") == {"Ada": "believes"}
    town.add("fact", "Bram drowned in the race.", {"dead": "Bram", "knows": ["Cole"]})
    assert state(town)["entity:bram oake"].status == "dead"


def test_a_clash_changes_nothing_unless_the_author_insists(town):
    town.record(Dies(dies="Ada"))
    before = state(town)
    for step, clash in (
        (tell("Ada", "Bram"), "Ada Fenn is dead by then"),
        (Give(give="key", giver="Cole", to="Bram"), "Cole Rudd doesn't have"),
    ):
        with pytest.raises(ClashError, match=clash):
            town.record(step)
    with pytest.raises(ClashError, match="earlier than what it is to follow"):
        town.record(Mark(mark="Then", date="Day -3"), after=2)
    assert state(town) == before
    town.record(tell("Ada", "Bram"), insist=True)
    assert holders(town, "fire") == {"Bram": "believes"}


def test_a_step_that_becomes_impossible_is_kept_skipped_and_reported(town):
    town.record(tell("Ada", "Bram"))
    done = town.record(Dies(dies="Ada"), after="opening")
    assert ([step.id for step in done.skipped], [lost.character for lost in done.unlearned]) == (["2.1"], ["Bram Oake"])
    assert "barn" not in town.handout("Bram").model_dump_json()
    town.amend(done.steps[0], remove=True)
    assert ([step.skipped for step in town.timeline()], holders(town, "fire")["Bram"]) == ([None], "believes")


def test_a_belief_that_is_given_up_is_no_ignorance_and_one_persons_discovery_changes_no_other_mind(make):
    world = make("""
        characters: [Ada, Bram, Cole]
        situations:
          - {id: sea, statement: Tom ran off to sea., truth: open, public: true, slot: tom}
          - {id: well, statement: Tom lies in the well., truth: open, slot: tom}
          - {id: lie, statement: Tom joined a circus., truth: false, slot: tom}
        history: [{witness: well, by: [Ada]}, {tell: lie, from: Ada, to: [Cole]}]
    """)
    assert state(world)["situation:sea"].truth == "false"
    assert holders(world, "sea") == {"Bram": "believes", "Cole": "believes", "Ada": "disbelieves"}
    assert [(known.id, known.stance) for known in world.knows("Ada", given_up=True) if known.given_up] == [
        ("lie", "disbelieves")
    ]
    assert world.why("Ada", "circus").knows_better
    world.record(Witness(witness="well", by=("Bram",)))
    assert [known.id for known in world.knows("Bram", given_up=True) if known.given_up] == ["sea"]


def test_a_flashback_lands_in_the_past(engine, town):
    town.record(Dies(dies="Dora", date="2020"))
    read(
        engine,
        town,
        "Bram Oake sat in the inn, alone. It was 2025-10-06. Bram Oake's eyes were brown.",
        "Years before, Ada Fenn, Dora Lisk and Bram Oake met in the mill, at night. It was August 2001. Ada Fenn said that Ada burned the barn down.",
        "Bram Oake and Cole Rudd talked. It was next morning. Three days pass.",
    )
    scenes = town.show("book").text
    assert [(scene.date, scene.flashback) for scene in scenes] == [
        ("2025-10-06", False),
        ("2001-08", True),
        ("2025-10-07 09:00", False),
    ]
    assert town.timeline()[-1].date == "2025-10-10"
    assert "dora lisk" in scenes[1].present and town.where("Bram").place == "Inn"
    assert "fire" in stances(town, "Bram", at="Chapter 1")
    assert ["fire" in stances(town, "Reader", at=f"Chapter {number}") for number in (1, 2)] == [False, True]
    assert "eyes: brown" not in " ".join(known.statement for known in town.knows("Ada", at="Chapter 2"))
    assert town.why("Bram", "barn").links[0].chapter == "Chapter 2"
    assert town.resume("book", 1, models=Models(Puppet())).scenes[0].date == "2025-10-10"


def test_an_undated_flashback_goes_before_its_story_and_a_scene_can_be_moved(engine, town):
    read(
        engine,
        town,
        "Bram Oake sat alone.",
        "Years before, Ada Fenn and Bram Oake met. Ada Fenn said that Ada burned the barn down.",
    )
    assert [step.scene for step in town.timeline() if step.id.endswith(".1")] == ["book:2", "book:1"]
    town.amend(town.timeline()[0].id, after="book:1")
    assert "fire" not in stances(town, "Bram", at="book:1") and "fire" in stances(town, "Bram")
    assert not town.show("book").text[1].flashback


def test_a_story_that_another_has_overtaken_knows_nothing_of_the_future(engine, town):
    engine.write(
        StoryOptions(story="Early", scenes=1, seed=1, pov="Bram", cast=["Bram", "Cole"], leave_open=True),
        town.name,
        Models(Puppet()),
    )
    town.record(Wait(wait="1 year"))
    read(engine, town, "Ada Fenn and Bram Oake met. Ada Fenn claimed that Cole Rudd drowned the cat.", title="Late")
    (scene,) = town.resume("early", 1, models=Models(model := Puppet())).scenes
    assert "drowned" not in model.asked("scene")[0] and scene.date == ""
    assert town.timeline()[-1].scene == "late:1"


def test_reading_records_the_dead_things_and_details(engine, town):
    notices = []
    with Untold(engine.settings, notices.append) as listening:
        read(
            listening,
            town,
            "Bram Oake and Cole Rudd met. It was 2025-10-06. Dora Lisk died in 2019. Cole Rudd took the iron key. Ada Fenn's eyes were brown.",
            "Bram Oake and Cole Rudd met. Bram Oake hid the boning knife under the stairs. Ada Fenn's eyes were now white.",
        )
    assert (town.timeline()[0].date, town.timeline()[0].summary) == ("2019", "Dora Lisk dies")
    assert holders(town, "Dora dead") == {"Bram": "knows", "Cole": "knows"}
    assert (town.where("key").holder, town.where("knife").place, town.where("knife", seen_by="Cole").place) == (
        "Cole Rudd",
        "under the stairs",
        None,
    )
    assert [known.statement for known in town.knows("Bram") if "eyes" in known.statement and known.true] == [
        "Ada Fenn's eyes: white."
    ]
    assert any(
        "contradicted the world (Ada Fenn's eyes were brown.)" in notice.text
        for notice in notices
        if isinstance(notice, Notice)
    )


def test_a_liar_never_believed_his_lie_and_whoever_refutes_it_does_not_suspect_it(engine, town):
    alibi = "Bram Oake slept in Leeds."
    read(
        engine,
        town,
        f"Bram Oake and Ada Fenn met. Bram Oake swore that {alibi}",
        f"Ada Fenn and Cole Rudd met. Ada Fenn said {alibi} Cole Rudd said it is not true that {alibi} By the bill it is not true that {alibi}",
    )
    assert holders(town, "Leeds")["Cole"] == "disbelieves"
    assert holders(town, "Leeds", at="Chapter 1") == {"Ada": "believes", "Bram": "disbelieves"}
    assert [known.true for known in town.knows("Bram", at="Chapter 1") if "Leeds" in known.statement] == [False]
    assert replay_changes(state(town)) == set()


PARTIES = """
    characters: [{name: Kes, player: true}, {name: Odo, player: true}, {name: Ula, player: true}, {name: Vik, player: true}, Holt, Dagg]
    groups: [{name: Party, members: [Kes, Odo]}, {name: Wardens, members: [Ula, Vik]}]
    situations:
      - {id: pact, statement: Kes has sold the town., kind: betrayal, by: [Kes], concerns: [Odo]}
      - {id: spy, statement: Dagg spies on the watch., importance: 0.3, by: [Dagg], concerns: [Holt]}
"""


def test_two_parties_share_a_world_without_mixing(engine, make):
    world, notices = make(PARTIES), []
    with Untold(engine.settings, notices.append) as listening:
        for story, member in (("Monday", "Kes"), ("Friday", "Ula")):
            notes = f"Dagg and Holt met the party by night. {member} drank. " + (
                "Holt fell dead." if story == "Friday" else filler(story)
            )
            listening.read(typed_manuscript(notes), world.name, story, Models(Puppet()), "Session 1")
    assert [set(world.show(story).text[0].present) - {"dagg", "holt"} for story in ("monday", "friday")] == [
        {"kes", "odo"},
        {"ula", "vik"},
    ]
    assert any('"monday:Session 1"' in notice.text for notice in notices if isinstance(notice, Notice))
    assert [world.who("Holt dead", at=when) for when in ("monday:Session 1", "Monday:session 1")] == [[], []]
    assert [thread.id for thread in world.prep(["Wardens"]).ripe if thread.id == "pact"] == []
    assert world.prep(["Party"]).ripe[0].id == "pact"
    assert [(known.id, known.held_by) for known in world.knows("Party")] == [("pact", ("Kes",))]


def test_a_simulation_says_who_told_what_and_its_steps_can_be_amended(lighthouse):
    first = lighthouse.simulate(200, 1).told[0]
    assert f"{first.speaker} tells {first.listener}" in next(
        step.summary for step in lighthouse.timeline() if step.id == first.step
    )
    lighthouse.amend(first.step, remove=True)
    assert replay_changes(state(lighthouse)) == set()


def replay_changes(records):
    snapshot = Snapshot(records.values())
    chronicle = Chronicle(snapshot, Rules())
    chronicle.go_to(OPENING)
    chronicle.go_to()
    return set(snapshot.edited)


@pytest.mark.parametrize("format", [1, 2, 3])
def test_an_earlier_format_gains_steps_that_give_what_was_stored(engine, format, monkeypatch):
    path = Path(__file__).parent / "archives" / f"format-{format}.zip"
    world = engine.world(engine.import_files([path], uuid4().hex)[0].world)
    assert {replay_changes(state(world, tick)) == set() for tick in range(1, world.tick + 1)} == {True}
    moments = [entry.label for entry in world.log() if entry.label and not entry.undone] + ["fog:1", "fog:3"]

    def answers():
        return [
            (world.gaps(at=when), stances(world, "Maren", at=when), stances(world, "Pell", at=when)) for when in moments
        ]

    as_recorded = answers()
    world.set("Rusk", {"description": "Older than he looks."})  # From here on, a moment is found by winding back.
    assert answers() == as_recorded
    told = next(step for step in world.timeline() if " tells " in step.summary)
    assert world.amend(told.id, remove=True).unlearned


def test_a_story_its_edits_and_later_imports_all_replay_to_what_is_stored(engine, lighthouse, tmp_path):
    engine.write(StoryOptions(story="Fog", scenes=14, seed=1, plan={"rounds": 0}), lighthouse.name, Models(Puppet()))
    lighthouse.edit("fog", 2, f"Maren Ostby came in. {filler(1)}", Models(Puppet()))
    path = lighthouse.export(tmp_path / "state.json")
    file = json.loads(path.read_text(encoding="utf-8"))
    file["characters"][0] |= {"goal": "To leave", "trusts": {"Maren": 0.1}}
    file["situations"].append(
        {"statement": "The lamp was stolen.", "truth": False, "contradicts": ["light-out"], "believes": ["Pell"]}
    )
    path.write_text(json.dumps(file), encoding="utf-8")
    engine.import_files([path], lighthouse.name)
    assert "the-lamp-was-stolen" in stances(lighthouse, "Pell")
    assert replay_changes(state(lighthouse)) == set()


def test_a_moment_that_is_none_says_so(town):
    for when, cause in (
        ("2025-01-01", "Nothing in this world has a real date"),
        ("Sprong", "no label"),
        ("9.9", "no step"),
    ):
        with pytest.raises(InputError, match=cause):
            town.knows("Ada", at=when)
    with pytest.raises(InputError, match="goes by ticks"):
        town.fork(uuid4().hex, "Day 3")


def test_a_chronicles_headings_date_it_for_any_model(engine, town):
    engine.read(Path(__file__).parent.parent / "examples" / "powder.md", town.name, models=Models(Puppet()))
    assert [scene.date for scene in town.show().text][::5] == ["1604-05-20", "1605-11-01"]


def test_reading_records_a_cause(engine, town):
    read(engine, town, "Cole Rudd sat alone. Since Ada burned the barn, Cole Rudd sells the grey horses.")
    assert town.query(
        "MATCH (s {world: $world})-[:CAUSED_BY]->({id: 'fire'}) RETURN s.statement AS s ORDER BY s"
    ).rows == (
        {"s": "Cole Rudd sells the grey horses."},
        {"s": "Cole is ruined by the loss."},
    )


@pytest.mark.parametrize(
    ("given", "said"),
    [
        ("On the table", "on the table"),
        ("folded in her pocket", "folded in her pocket"),
        ("gone from its nail", "gone from its nail"),
        ("left in the corner", "left in the corner"),
        ("tied to the rail", "tied to the rail"),
        ("the shed by the gate", "at the shed by the gate"),
        ("back door", "at back door"),
        ("Nell's table", "at Nell's table"),
    ],
)
def test_a_place_in_words_reads_as_a_sentence(given, said):
    assert placed(given) == said
