"""World files: as people really save them, when they are wrong, and when they are imported again."""

import json

import pytest
import yaml
from conftest import EXAMPLES, stances, state

from scripted import Puppet
from untold.engine.api import Models, typed_manuscript
from untold.engine.files.worldfiles import read_step
from untold.schema.errors import ConflictError, InputError

TEXT = (EXAMPLES / "lighthouse.yaml").read_text(encoding="utf-8")


def facts(world):
    return {key: each for key, each in state(world).items() if each.record not in ("source", "step")}


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("bom-crlf.yaml", TEXT.replace("\n", "\r\n").encode("utf-8-sig")),
        ("utf16.yml", TEXT.encode("utf-16")),
        (
            "case.YAML",
            TEXT.replace("knows: [Isolde]", "Knows: ISOLDE").replace("truth: false", "truth: False").encode(),
        ),
        ("comma.yaml", TEXT.replace("access: 0.7", 'access: "0,7"').encode()),
        ("markers.yaml", f"---\n{TEXT}\n---\n".encode()),
        ("tabs.json", json.dumps(yaml.safe_load(TEXT), indent="\t").encode("utf-8-sig")),
    ],
)
def test_a_file_as_people_save_it_gives_the_same_world(make, lighthouse, tmp_path, name, data):
    (tmp_path / name).write_bytes(data)
    assert facts(make(tmp_path / name)) == facts(lighthouse)


def test_awkward_names_stay_text(make):
    name = 'x`}) DETACH DELETE n // "é" 龍'
    world = make(
        {
            "characters": [name, "No", "007", "O’Neil"],
            "situations": [{"statement": "+a:(b AND", "knows": [name, "no", "o'neil"]}],
        }
    )
    assert [len(world.knows(each)) for each in (name, "NO", "007", "O'Neil")] == [1, 1, 0, 1]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "characters:\n  - {name: Ada, description: tall, dark}",
            r'line 2 \(characters > entry 1\): Unknown key "dark".*in quotes',
        ),
        ("characters: [Ada]\nsituation: []", 'Did you mean "situations"'),
        (
            "characters: [Adaline]\nsituations:\n  - statement: S\n    knows: [Adeline]",
            r'line 4 .*knows.*Did you mean "Adaline"',
        ),
        ("situations:\n  - {statement: S, importance: 7}", "line 2.*less than or equal to 1, not 7"),
        ("situations:\n  - {id: s}", "statement.*required"),
        ("characters: [Ada, ada]", "already the name of a character"),
        ("characters: [Reader]", "reserved"),
        ("characters: [Ada]\ncharacters: [Bo]", "line 2.*given twice"),
        ("characters: [Ada]\nsituations: [{statement: S, truth: false, knows: Ada}]", "Only what is true can be known"),
        ("situations: [{id: s, statement: S, slot: x}, {id: t, statement: T, slot: x}]", "can't both be true"),
        ("situations: [{id: s, statement: S}, {id: s, statement: T}]", "Two situations"),
        (
            "characters: [Ada]\nsituations: [{id: s, statement: S}]\nhistory:\n  - {tell: s, from: Bo}",
            'line 4.*no character "Bo"',
        ),
        ("history:\n  - {shout: s}", "A step needs one of"),
        ("history:\n  - {tell: s}", r"\(history > entry 1 > from\)"),
        (
            "characters: [{name: A, aliases: X}, {name: B, aliases: X}]\nsituations: [{statement: S, knows: X}]",
            "could be A and B",
        ),
        ("characters:\n\t- Ada", "line 2"),
        ("", "isn't a world file"),
        ("format: 99", "Upgrade Untold"),
        ("a: " + "[" * 100_000, "nested more than|nesting depth"),
        (
            "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 40)),
            "aliases stand for",
        ),
    ],
    ids=range(20),
)
def test_an_error_names_the_file_the_place_and_the_cause_and_nothing_is_imported(engine, tmp_path, text, message):
    (path := tmp_path / "broken.yaml").write_text(text, encoding="utf-8")
    with pytest.raises(InputError, match=message) as error:
        engine.import_files([path])
    assert "broken.yaml" in str(error.value)
    assert "broken" not in [each.name for each in engine._wiring.catalogue.worlds()]


@pytest.fixture
def reimport(engine, make, tmp_path):
    (path := tmp_path / "world.yaml").write_text(TEXT, encoding="utf-8")
    world = make(path)

    def again(text, path=path):
        path.write_text(text, encoding="utf-8")
        return engine.import_files([path], world.name)[0]

    return world, again


def test_importing_again_doubles_nothing(reimport, tmp_path):
    world, again = reimport
    world.record(read_step("{discover: going-blind, by: Pell}"))
    before, log = facts(world), world.log()
    assert again(TEXT).changed == 0
    assert (facts(world), world.log()) == (before, log)
    again(TEXT, tmp_path / "moved.yaml")
    assert facts(world) == before


def test_only_what_changed_in_the_file_is_applied(reimport):
    world, again = reimport
    world.record(read_step("{set: Maren, at: Kitchen, goal: To go home}"))
    edited = TEXT.replace("dry, stubborn", "wry, stubborn").replace(", suspects: {Pell: 0.4}", "")
    assert again(edited + "  - {tell: oil-sold, from: Pell, to: Isolde}\n").steps == 1
    maren = state(world)["entity:maren ostby"]
    assert (maren.traits[0], maren.at, maren.goal) == ("wry", "kitchen", "To go home")
    assert "going-blind" not in stances(world, "Pell")
    assert "oil-sold" in stances(world, "Isolde")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("{Pell: 0.4}", "{Pell: 0.2}", 'Pell Harker\'s stance on "going-blind"'),
        ("from: Corwin, to: [Pell]", "from: Corwin, to: [Rusk]", "never replayed"),
        ("  - {id: oil-sold,", "  - {id: oil-stolen,", '"oil-sold" is gone from the file'),
    ],
)
def test_a_conflict_is_listed_and_changes_nothing(reimport, old, new, message):
    world, again = reimport
    world.record(read_step("{discover: going-blind, by: Pell}"))
    world.record(read_step("{discover: oil-sold, by: Maren}"))
    before = state(world)
    with pytest.raises((ConflictError, InputError), match=message):
        again(TEXT.replace(old, new).replace("seasick", "cold"))
    assert state(world) == before


def test_a_second_file_adds_to_a_world_and_removes_nothing(reimport, tmp_path):
    world, again = reimport
    before = facts(world)
    again(
        "characters: [Maren Ostby, Odd]\nsituations: [{id: new, statement: N, knows: [Maren, Odd]}]",
        tmp_path / "more.yaml",
    )
    assert before.items() <= facts(world).items()
    assert "new" in stances(world, "Maren")


def test_an_import_changes_only_the_keys_that_it_names(reimport, tmp_path):
    world, again = reimport
    again("characters: [{name: Kes, player: true}, {name: Finch, status: dead, notes: Drowned.}]", tmp_path / "1.yaml")
    before = facts(world)
    text = """
    characters: [{name: maren ostby, aliases: [Ren]}, {name: Kes, aliases: [K]}, {name: Finch, links: [Kes]}]
    situations: [{id: rusk-drunk, statement: Rusk was too drunk to see the light., suspects: [Kes]}]
    """
    assert again(text, tmp_path / "2.yaml").remarks == ()
    after, maren = facts(world), before["entity:maren ostby"]
    assert {key for key in after if after[key] != before.get(key)} == {
        "entity:maren ostby",
        "entity:kes",
        "note:finch",
        "stance:rusk-drunk\nkes",
    }
    assert after["entity:maren ostby"] == maren.model_copy(update={"aliases": (*maren.aliases, "Ren")})
    assert (after["entity:kes"].player, after["note:finch"].text, before.keys() - after.keys()) == (
        True,
        "Drowned.",
        set(),
    )
    again("characters: [Maren Ostby]", tmp_path / "2.yaml")
    assert facts(world) == before


def test_what_an_import_replaces_or_removes_is_said(reimport, tmp_path):
    world, again = reimport
    (remark,) = again("characters: [{name: Maren Ostby, goal: To rest}]", tmp_path / "more.yaml").remarks
    assert "Replaced what came from elsewhere: `goal` of Maren Ostby" in remark
    assert again(TEXT).changed == 0
    (remark,) = again(TEXT.replace(", suspects: {Pell: 0.4}", "")).remarks
    assert remark.startswith("Removed, as the file no longer has it: Pell Harker's stance")
    assert state(world)["entity:maren ostby"].goal == "To rest"


@pytest.mark.parametrize("copy", ["moved", "exported"])
def test_a_deletion_from_a_moved_or_exported_file_takes_effect(reimport, tmp_path, copy):
    world, again = reimport
    path = tmp_path / "copy.yaml"
    text = world.export(path).read_text(encoding="utf-8") if copy == "exported" else TEXT
    again(text, path)
    fields = yaml.safe_load(text)
    maren = next(each for each in fields["characters"] if each["name"] == "Maren Ostby")
    del maren["description"], maren["aliases"]
    again(yaml.safe_dump(fields), path)
    assert again(TEXT).changed == 0
    maren = state(world)["entity:maren ostby"]
    assert (maren.description, maren.aliases, maren.traits[0]) == ("", (), "dry")


def test_someone_is_removed_with_their_public_beliefs_but_not_with_what_happened_to_them(engine, make, tmp_path):
    def with_people(names):
        (path := tmp_path / "w.yaml").write_text(
            f"characters: [{names}]\nsituations: [{{statement: S, truth: false, public: true}}]"
        )
        return path

    world = make(with_people("Ann, Bo, Cy"))
    world.record(read_step("{set: Bo, mood: grim}"))
    engine.import_files([with_people("Ann, Bo")], world.name)
    assert "entity:cy" not in state(world)
    with pytest.raises(ConflictError, match="Bo is gone from the file, but has changed"):
        engine.import_files([with_people("Ann")], world.name)


def test_an_entry_with_no_id_means_the_situation_with_its_statement(reimport, tmp_path):
    world, again = reimport
    again(
        "situations: [{statement: Rusk was too drunk to see the light., suspects: Odd}]\ncharacters: [Odd]",
        tmp_path / "2.yaml",
    )
    assert stances(world, "Odd")["rusk-drunk"][0] == "suspects"


def test_a_file_can_describe_and_enlist_someone_whom_a_text_brought_in(engine, reimport, tmp_path):
    world, again = reimport
    engine.read(
        typed_manuscript("In the barn, Silas Crane, called Crane, sat alone."), world.name, models=Models(Puppet())
    )
    again("groups: [{name: Crew, members: [Silas Crane]}]", tmp_path / "crew.yaml")
    again("characters: [{name: Silas Crane, description: Tall.}]", tmp_path / "silas.yaml")
    assert state(world)["entity:silas crane"].groups == ("crew",)
    again("groups: [Crew]", tmp_path / "crew.yaml")
    silas = state(world)["entity:silas crane"]
    assert (silas.description, silas.groups) == ("Tall.", ())


def test_a_second_file_cannot_have_someone_know_what_the_world_has_as_false(reimport, tmp_path):
    with pytest.raises(ConflictError, match="the world has it as false"):
        reimport[1](
            "characters: [Odd]\nsituations: [{id: rusk-drunk, statement: Rusk was too drunk to see the light., knows: Odd}]",
            tmp_path / "2.yaml",
        )


def test_an_exported_state_can_be_edited_and_imported_here_or_anywhere(engine, make, lighthouse, tmp_path):
    lighthouse.record(read_step("{discover: going-blind, by: Pell}"))
    path = lighthouse.export(tmp_path / "today.yaml")
    assert make(path).gaps() == lighthouse.gaps()
    assert engine.import_files([path])[0].changed == 0
    for goal in ("To be paid", "To be thanked"):
        fields = yaml.safe_load(path.read_text(encoding="utf-8"))
        next(each for each in fields["situations"] if each["id"] == "going-blind")["knows"] = ["Corwin", "Isolde"]
        fields["characters"][0]["goal"] = goal
        path.write_text(yaml.safe_dump(fields), encoding="utf-8")
        engine.import_files([path])
        assert state(lighthouse)["entity:captain rusk"].goal == goal
    assert "going-blind" not in stances(lighthouse, "Pell")


@pytest.mark.parametrize("key", ["description", "traits", "goal", "mood", "atmosphere"])
def test_a_mark_must_name_a_situation(make, key):
    section = "locations" if key == "atmosphere" else "characters"
    text = f"situations: [{{id: the-debt, statement: S}}]\n{section}:\n  - name: Ada\n    {key}: Poor (spoiler for ID)."
    with pytest.raises(InputError, match=rf'line 4 \({section} > entry 1 > {key}.*Did you mean "the-debt"'):
        make(text.replace("ID", "the-det"))
    make(text.replace("ID", "The-Debt"))


def test_keepers_imported_notes_and_marks_survive_an_export_and_a_merge(engine, make, tmp_path):
    ada = {"name": "Ada", "description": "Poor (spoiler for debt). ||Shy.||", "notes": "A clerk.", "imported": True}
    debt = {"id": "debt", "statement": "Ada is in debt.", "kept_by": ["Bram"]}
    world = make({"characters": [ada, "Bram", "Cleo"], "situations": [debt]})
    path = world.export(tmp_path / "state.yaml")
    assert facts(make(path)) == facts(world)
    assert engine.import_files([path], world.name)[0].changed == 0
    text = path.read_text(encoding="utf-8")
    path.write_text(text.replace("kept_by: [Bram]", "kept_by: [Cleo]").replace("A clerk.", "A cook."), encoding="utf-8")
    engine.import_files([path], world.name)
    records = state(world)
    assert (records["situation:debt"].kept_by, records["entity:ada"].description) == (("cleo",), ada["description"])
    assert (records["note:ada"].text, records["note:ada"].imported) == ("A cook.", True)


def test_much_ado(make):
    world = make(EXAMPLES / "much-ado.yaml")
    church = {
        name: stances(world, name, at="The church") for name in ("Claudio", "Hero", "Beatrice", "Seacoal", "Oatcake")
    }
    assert church["Claudio"]["hero-unfaithful"][0] == "believes"
    assert church["Hero"]["hero-unfaithful"][0] == church["Beatrice"]["hero-unfaithful"][0] == "disbelieves"
    assert church["Seacoal"]["margaret-at-window"][0] == church["Oatcake"]["margaret-at-window"][0] == "believes"
    assert [
        each.stance
        for each in state(world).values()
        if each.record == "stance" and each.situation == "hero-unfaithful" and each.holds
    ] == []
    assert "beatrice-pines" in stances(world, "Leonato", thinks=["Benedick"])
    assert "beatrice-pines" not in stances(world, "Benedick", thinks=["Leonato", "Benedick"])
