"""Importing lorebooks, cards, vaults and tables, and drawing situations out of their text."""

import base64
import json
from uuid import uuid4

import openpyxl
import pytest
from conftest import stances, state
from PIL import Image, PngImagePlugin
from test_story import write

from scripted import Puppet, gullible
from untold.engine.api import Models
from untold.engine.importing import tables
from untold.engine.importing.applying import PRIVATE_PROSE
from untold.engine.importing.fitting import fitted
from untold.engine.importing.sources import read_source
from untold.engine.world.snapshot import Snapshot
from untold.schema.errors import InputError
from untold.schema.settings import Rules

ENTRY = {
    "keys": ["Saltmarsh", "/fen(s)?/i", "the fens"],
    "content": "{{user}}: Where?\n{{char}}: {{char}} was born here.",
}
CARD = {"name": "Zoë", "description": "Public: A ferrywoman.\nShe owes {{user}} money.", "personality": "wry, patient"}


def saved(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(
        content
        if isinstance(content, bytes)
        else (content if isinstance(content, str) else json.dumps(content)).encode()
    )
    return path


def loaded(path):
    return fitted(read_source(path), Snapshot(), Rules())


def imported(engine, *paths, world=None, **options):
    (done,) = engine.import_files(paths, world.name if world else uuid4().hex, **options)
    return done, engine.world(done.world)


def picture(path, **chunks):
    info = PngImagePlugin.PngInfo()
    for name, card in chunks.items():
        info.add_text(name, base64.b64encode(json.dumps(card).encode()).decode())
    Image.new("RGB", (2, 2)).save(path, pnginfo=info)
    return path


def test_cards_of_each_version_give_one_character(tmp_path):
    second = {"spec": "chara_card_v2", "data": CARD | {"character_book": {"entries": [ENTRY]}}}
    files = [
        saved(tmp_path / "one.json", CARD),
        saved(tmp_path / "two.json", second),
        picture(tmp_path / "two.png", chara=second),
        picture(tmp_path / "three.PNG", chara={"name": "Stale"}, ccv3=second | {"spec": "chara_card_v3"}),
    ]
    for file in (loaded(path).file for path in files):
        (zoe,) = file.characters
        assert (zoe.name, zoe.traits, zoe.description, zoe.imported) == ("Zoë", (), "A ferrywoman.", True)
        assert zoe.notes == "Public: A ferrywoman.\nShe owes the player money.\n\nwry, patient"
    (marsh,) = file.concepts
    assert (marsh.name, marsh.aliases, marsh.description) == ("Saltmarsh", ("the fens",), "")
    assert marsh.notes.endswith("Zoë was born here.")


def all_but_notes(file):
    entries = [entry.model_dump_json(exclude={"notes"}) for _, entry in file.entities]
    return " ".join([*entries, *(situation.statement for situation in file.situations)])


@pytest.mark.parametrize(
    ("note", "public"),
    [
        ("The innkeeper, who is secretly a canary.", ""),
        ("## Geheimnis\nA canary.", ""),
        ("> [!secret]\n> A wolf\nand a canary.\n\nA canary too.", ""),
        ("---\nsummary: A canary.\npersonality: [canary]\n---", ""),
        ("---\nname: a: canary: c\nPublic: canary\n---", ""),
        ("public:: canary\n\nPublic:: canary\n\n## Public enemies\nA canary.", ""),
        ("%%\n## Public\nA canary.", ""),
        ("```\nPublic: A canary.\n```", ""),
        ("---\ndescription: A smith.\nappearance: Tall.\n---\nA canary.", "A smith. Tall."),
        (
            "A canary.\n\n## Public\nA **smith**.\n\n- At [[Quay|the quay]].\n### More\nA canary.",
            "A smith. At the quay.",
        ),
        ("# public:\nA smith.\n\n**GM only**\nA canary.", "A smith."),
        ("## Public\nA smith.\n\nThe canary\n---\nA canary.", "A smith."),
        ("## Public\nA smith.\n\n> [!secret]\n> A wolf\nand a canary.", "A smith."),
        (
            '## Public\nA smith. ||A canary.|| <span class="secret">A canary.</span> ![[canary.png]] %%canary',
            "A smith.",
        ),
        ("> [!PUBLIC]- At a glance\n> A smith.\n>\n> Tall.\nA canary.", "A smith. Tall."),
        ("> [!public]\n> A smith.\n> > [!secret]\n> > A canary.\n> A canary.", "A smith."),
        ("A canary.\n\n**Public:** A smith\nby the river.\n\nA canary.", "A smith by the river."),
        ("Public: A smith.\nSecret: A canary.", "A smith."),
        ("Public: A smith. He limps (spoiler).", "A smith. He limps (spoiler)."),
    ],
)
def test_only_what_a_note_marks_public_leaves_its_notes(tmp_path, note, public):
    file = loaded(saved(tmp_path / "vault/People/Olaf.md", note).parent.parent).file
    (olaf,) = file.characters
    assert (olaf.description, olaf.imported) == (public, True)
    assert "canary" not in all_but_notes(file)


def test_an_event_is_stated_by_its_public_part_or_by_its_name(tmp_path):
    saved(tmp_path / "Events/Flood.md", "---\nparticipants: [Ada]\n---\nAda fed the canary to the sluice.")
    saved(tmp_path / "Events/Fair.md", "Public: It rained.\n\nA canary was sold.")
    assert [event.statement for event in loaded(tmp_path).file.situations] == ["Fair: It rained.", "Flood took place."]


def test_no_description_may_be_drawn_from_a_restricted_entry_or_a_table(tmp_path):
    entries = [
        {"comment": "Open", "content": "A canary.", "characterFilter": {"isExclude": False, "names": [], "tags": []}},
        {"comment": "Filtered", "content": "A canary.", "characterFilter": {"names": ["Zoë"]}},
        {"comment": "In a card", "content": "A canary.", "extensions": {"character_filter": {"tags": ["gm"]}}},
        {"comment": "Hidden", "content": "A canary.", "hidden": True},
        {"comment": "Joined", "content": "A bell.", "extensions": []},
        {"comment": "Joined", "content": "A canary.", "characterFilter": {"isExclude": True, "names": ["Zoë"]}},
        {"content": "The canary has no title."},
    ]
    file = loaded(saved(tmp_path / "book.json", {"entries": entries})).file
    assert [entry.name for entry in file.concepts if entry.imported] == ["Open", "Entry 7 of book"]
    assert "canary" not in all_but_notes(file)
    table = loaded(saved(tmp_path / "cast.csv", "name,description,traits,notes\nAda,A clerk.,shy,A canary.\n")).file
    (ada,) = table.characters
    assert (ada.description, ada.traits, ada.notes, ada.imported) == ("A clerk.", ("shy",), "A canary.", False)


def test_a_table_names_keepers_and_people_by_the_one_resolver(engine, tmp_path):
    cast = saved(tmp_path / "cast.yaml", "characters: [{name: Zoë Marsh, guises: [{name: Mr Reed}]}, Bram]")
    facts = saved(tmp_path / "facts.csv", "id,statement,Kept by\nwell,The well is dry.,Marsh; Mr Reed; Bram; Ines\n")
    done, world = imported(engine, cast, facts)
    assert state(world)["situation:well"].kept_by == ("zoë marsh", "bram", "ines")
    assert PRIVATE_PROSE not in done.remarks


def test_of_two_columns_for_one_thing_the_plainer_counts_and_the_other_is_a_note(tmp_path):
    read = loaded(saved(tmp_path / "a.csv", "Name,Condition,Status,Faction,Affiliation\nMara,well,dead,Guild,Crown\n"))
    (mara,), (guild,) = read.file.characters, read.file.groups
    assert (mara.status, mara.notes, guild.name) == ("dead", "Condition: well\nAffiliation: Crown", "Guild")
    assert all(f'"{heading}" stands for' in " ".join(read.remarks) for heading in ("Condition", "Affiliation"))


def test_a_lorebook_says_what_it_skips_and_doubles_nothing(engine, tmp_path):
    entries = [
        {"displayName": "Zoë", "text": "She rows.", "keys": ["the ferrywoman"], "category": "c1"},
        {"displayName": "zoë", "text": "She sings."},
        {"displayName": "Off", "text": "Unused.", "enabled": False},
        {"displayName": "Blank", "text": " "},
        {"displayName": "Everyone", "text": "A reserved name."},
        {"keys": [1066], "text": "A year."},
    ]
    path = saved(tmp_path / "a.lorebook", {"entries": entries, "categories": [{"id": "c1", "name": "Characters"}]})
    done, world = imported(engine, path)
    assert [each.partition(": ")[2][:16] for each in done.remarks[1:-1]] == [
        "it is turned off",
        "it has no text.",
        '"Everyone" is re',
    ]
    assert state(world)["note:zoë"].text == "She rows.\n\nShe sings."
    assert {each.name: each.kind for key, each in state(world).items() if key.startswith("entity")} == {
        "Zoë": "character",
        "1066": "concept",
    }
    assert imported(engine, path, world=world)[0].changed == 0
    info = saved(tmp_path / "b.json", {"entries": {"0": {"key": ["Zoë"], "content": "Something else."}}})
    assert "has a character of that name" in imported(engine, info, world=world)[0].remarks[0]
    assert state(world)["note:zoë"].text.startswith("She rows.")


@pytest.fixture
def vault(tmp_path):
    notes = {
        "People/Ines.md": '\ufeff---\r\nAliases: [the clerk]\r\nfather: [[Bram Stoll]]\r\nfaction: "[[Guild]]"\r\n---\r\n# Ines\r\n\r\n%%A draft%%\r\nPublic: A clerk at [[Places/Quay#East|the quay]], who fears [[Moss]]. ![[ines.png]]\r\n\r\n## Secrets\r\nSecretly, Ines drowned the CANARY bird.',
        "People/Bram Stoll.md": "---\ndaughter: Ines\n---\n## GM only\nHe is CANARY.",
        "Places/Quay.md": "Wet stones.",
        "Templates/Person.md": "Who?",
        "Other.md": "---\ntitle: {{title}}\n---",
        "Broken.md": "---\nname: a: b: c\n---\nStill here.",
        ".obsidian/notes.md": "Not a note.",
        "ines.png": "",
    }
    for name, text in notes.items():
        saved(tmp_path / "vault" / name, text)
    return tmp_path / "vault"


def test_a_vault_gives_entities_links_groups_and_relations(engine, vault):
    done, world = imported(engine, vault)
    records = state(world)
    kinds = {each.name: each.kind for key, each in records.items() if key.startswith("entity")}
    assert kinds == {
        "Ines": "character",
        "Bram Stoll": "character",
        "Quay": "location",
        "Guild": "group",
        "Moss": "concept",
        "Broken": "concept",
    }
    assert records["entity:ines"].description.startswith("A clerk at the quay, who fears Moss.")
    assert (records["entity:ines"].groups, records["entity:bram stoll"].description) == (("guild",), "")
    assert set(records["note:ines"].links) == {"quay", "moss", "bram stoll", "guild"}
    assert len(world.relations("the clerk")) == 2
    assert all(
        word in " ".join(done.remarks) for word in ("ines.png", "Person.md", "Other.md", "Broken.md, line 2", "Moss")
    )
    assert imported(engine, vault, world=world)[0].changed == 0
    card = saved(vault.parent / "card.json", CARD)
    assert imported(engine, vault, card)[0].remarks.count(PRIVATE_PROSE) == 1
    saved(vault / "People/Moss.md", "A bailiff.")
    imported(engine, vault, world=world)
    assert world.query(
        "MATCH (n {world: $world, key: 'entity:moss'}) RETURN n:Character AS c, n:Concept AS k"
    ).rows == ({"c": True, "k": False},)


def test_notes_never_reach_a_brief_and_a_model_draws_secrets_from_them(engine, vault):
    assert "too weak" in imported(engine, vault, extract=Models(Puppet(study=[gullible] * 3)))[0].stopped
    (engine.settings.untold_home / "readings.sqlite").unlink()
    done, world = imported(engine, vault, extract=Models(Puppet()))
    assert done.drawn == 1
    assert "Ines drowned the CANARY bird." in [each.statement for each in world.knows("Ines")]
    again = Puppet()
    assert (imported(engine, vault, world=world, extract=Models(again))[0].drawn, again.requests) == (0, [])
    write(engine, world, writer := Puppet(), scenes=4, pov="Bram", max_tokens=2500)
    assert "CANARY" not in writer.asked("scene")[0]


SITUATIONS = 'statement,importance,knows,believes,truth\nZoë sank the ferry.,0.9,"Zoë, Иван",,true\nA log sank it.,0.25,,"Bram: 0.7, Ines",false\n'


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + SITUATIONS.replace("\n", "\r\n"),
        "Secrets of the river;;\n\nStatement ;IMPORTANCE;Known by;Believed by;True?\n;;;;\nZoë sank the ferry.;0,9;Zoë, Иван;;Yes\n\nA log sank it.;25%;;Bram (0,7), Ines;no\n",
        "sep=\t\nfact\timportance\tknows\tbelieves\ttruth\nZoe\u0308 sank the ferry.\t.9\tZoë; Иван\t-\tTRUE\nA log sank it.\t0.25\t\tBram=70%|Ines\tFALSE",
    ],
)
def test_a_table_as_people_save_it_is_the_same_as_a_clean_one(tmp_path, text):
    clean = loaded(saved(tmp_path / "clean.csv", SITUATIONS)).file
    assert (clean.situations[1].believes, len(clean.characters)) == ({"Bram": 0.7, "Ines": None}, 4)
    assert loaded(saved(tmp_path / "saved.csv", text)).file == clean


def test_a_workbook_and_several_tables_make_one_world(engine, tmp_path):
    book = openpyxl.Workbook()
    for row in (
        ["Cast"],
        [],
        ["Name", "AKA", "Age", "Status", "Faction", "Secret"],
        ["Zoë Marsh", "Zed", 41, "Missing", "Guild", "She can't swim."],
        ["Bram", None, None, "Deceased"],
        [None, "Nobody"],
    ):
        book.active.append(row)
    for row in (["who", "is", "of"], ["Bram", "father", "Zed"]):
        (book["Ties"] if "Ties" in book else book.create_sheet("Ties")).append(row)
    book.create_sheet("Budget").append(["Ink", 3])
    book.save(tmp_path / "cast.xlsx")
    facts = saved(tmp_path / f"{uuid4().hex}.csv", "statement,knows\nThe well is dry.,Zoë\n")
    (done,) = engine.import_files([facts, (tmp_path / "cast.xlsx").rename(tmp_path / f"{uuid4().hex}.xlsx")])
    world = engine.world(done.world)
    assert len(stances(world, "Zed")) == 2
    assert (state(world)["note:zoë marsh"].text, state(world)["entity:bram"].status) == (
        "Age: 41\nStatus: Missing",
        "dead",
    )
    assert [each.relation for each in world.relations()] == ["father", "child"]
    assert all(word in " ".join(done.remarks) for word in ('"Age"', "row 6", '"Budget"'))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "colour,size\nred,3\n", "no header row"),
        ("a.csv", "name,Character\nA,B\n", "say the same thing"),
        ("a.csv", "name,goal,Goal\nA,B,C\n", "say the same thing"),
        ("a.csv", "name,goal\nA,To win, at last\n", "row 2: there are more cells"),
        ("a.csv", 'name,goal\nA,"To win\nB,To lose\n', "quotation mark"),
        ("a.csv", "statement,importance\n\nIt rained.,7\n", r"row 3 \(importance\)"),
        ("a.csv", "name\n" + "A\n" * 60, "limit of 50 rows"),
        ("a.xlsx", "name\nA\n", "isn't an Excel workbook"),
        ("a.png", "no picture", "isn't a PNG"),
        ("a.json", {"spec": "chara_card_v2", "data": {}}, "no name"),
        ("a.json", {"name": "H", "type": "npc", "system": {}, "items": []}, "a Foundry VTT export.*Export its"),
        ("a.yw7", "<YWRITER7/>", "a yWriter project"),
        ("a.jsonl", "{}", "chat log, which is read"),
        ("a.txt", "Chapter 1\n\nNora came: she saw.", "looks like a manuscript"),
        ("a.docx", "", "looks like a manuscript"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_input_names_its_cause(tmp_path, monkeypatch, name, content, message):
    monkeypatch.setattr(tables, "MOST_ROWS", 50)
    with pytest.raises(InputError, match=message):
        loaded(saved(tmp_path / name, content))


def test_a_picture_with_no_card_and_a_workbook_past_the_limit(tmp_path, monkeypatch):
    with pytest.raises(InputError, match="no card in it"):
        loaded(picture(tmp_path / "plain.png"))
    monkeypatch.setattr(tables, "MOST_ROWS", 50)
    book = openpyxl.Workbook()
    for sheet in (book.active, book.create_sheet()):
        sheet["A1"], sheet["A40"] = "name", "Ada"
    book.save(tmp_path / "far.xlsx")
    with pytest.raises(InputError, match="limit of 50 rows"):
        loaded(tmp_path / "far.xlsx")


@pytest.mark.parametrize(
    ("name", "text", "encoding"),
    [
        ("a.csv", "name;description\r\nZoë Marchand;The café’s owner\r\n", "cp1252"),
        ("a.txt", "name\tdescription\r\nZoë Marchand\tThe café’s owner\r\n", "utf-16"),
        ("a.yaml", "characters:\r\n  - {name: Zoë Marchand, description: The café’s owner}\r\n", "cp1252"),
        ("a.yaml.txt", "characters:\r\n  - {name: Zoë Marchand, description: The café’s owner}\r\n", "utf-8"),
        ("npcs/Zoë Marchand.md", "---\r\ntype: npc\r\ndescription: The café’s owner\r\n---\r\n", "cp1252"),
    ],
)
def test_every_reader_takes_any_encoding_and_says_which(tmp_path, name, text, encoding):
    read = loaded(saved(tmp_path / name, text.encode(encoding)))
    assert [(each.name, each.description) for each in read.file.characters] == [("Zoë Marchand", "The café’s owner")]
    assert any("Windows-1252" in remark for remark in read.remarks) == (encoding == "cp1252")


def notes(folder, **texts):
    """A double underscore in a name stands for a slash."""
    for name, text in texts.items():
        saved(folder / f"{name.replace('__', '/')}.md", text)
    return folder


def kinds(file):
    return {entry.name: kind for kind, entry in file.entities}


def test_a_clashing_or_bad_note_is_skipped_and_the_rest_arrives(tmp_path):
    read = loaded(
        notes(
            tmp_path,
            Locations__VERRA="The town.",
            NPCs__Verra="A goddess.",
            NPCs__README="---\nheading: About\n---\nOne file each.",
            Locations__README="---\nheading: About\n---\nOne file each.",
            NPCs__Binary=b"\x89PNG\r\n\x1a\n" + bytes(range(256)),
            NPCs__Wordy=f"---\ndescription: {'long ' * 5000}\n---",
            NPCs__Osk="---\naliases: [Os]\nfather: Os\n---\nA priest.",
        )
    )
    assert kinds(read.file) == {"Verra": "character", "Osk": "character"}
    assert all(name in " ".join(read.remarks) for name in ("VERRA.md", "README.md", "Binary.md", "Wordy.md"))


def test_a_note_that_clashes_with_the_world_or_goes_bad_takes_nothing_away(engine, make, tmp_path):
    world = make({"characters": ["Verra"]})
    vault = notes(
        tmp_path, Locations__Verra="The town.", NPCs__Osk="---\nlocation: Verra\n---\nA priest.", NPCs__Wil="A man."
    )
    done, _ = imported(engine, vault, world=world)
    assert "already the name of a character" in " ".join(done.remarks)
    before = state(world)
    assert (before["entity:verra"].kind, before["note:osk"].text[:9]) == ("character", "A priest.")
    notes(vault, NPCs__Wil=b"\x89PNG\r\n\x1a\n" + bytes(range(256)))
    imported(engine, vault, world=world)
    assert state(world)["note:wil"] == before["note:wil"]


def test_journals_indexes_and_drawings_are_no_characters(tmp_path):
    vault = notes(
        tmp_path,
        characters__wil__journals__one="# First day\n\nRain.",
        characters__wil__index="# Wil Hart\n\nA fighter.",
        Factions__Order="---\nexcalidraw-plugin: parsed\n---\nOpen the drawing.",
        magic="---\ntags: [setting/the-valley]\n---\nIt needs salt.",
        npcs="---\ntags: [npc]\n---\nThis lists them.",
        npcs__osk_priest="\ufeff# Brother Osk\n\nA priest.",
    )
    assert kinds(loaded(vault).file) == {
        "Wil Hart": "character",
        "Brother Osk": "character",
        "First day": "concept",
        "magic": "concept",
    }


def test_a_novelcrafter_export_gives_its_codex(tmp_path):
    entry = "---\ntype: character\nname: Nora Vane\naliases: []\n---\nAn auditor."
    read = loaded(notes(tmp_path, novel="# The Mill", characters__nora1A__entry=entry, chats__x="## User\nWho did it?"))
    assert (kinds(read.file), "Novelcrafter" in read.remarks[0]) == ({"Nora Vane": "character"}, True)


@pytest.mark.parametrize(
    ("front", "effect"),
    [
        ("condition: Dead", "dead"),
        ("Status: Deceased (since May).", "dead"),
        ("alive: no", "dead"),
        ("tags: [status/dead]", "dead"),
        ("tags: ['#Player']", "player"),
        ("Played By: Sam", "player"),
        ("organization: ['[[Grey Order]]']", "member"),
        ("status: presumed dead", "remark"),
        ("died: 1203", "remark"),
        ("tags: [faction/grey-order]", "remark"),
        ("clan: Hart", "remark"),
        ("living: false", "dead"),
        ("alive: unknown", "remark"),
        ("living: TBD", "remark"),
        ("alive: N/A", "remark"),
        ("alive: no?", "remark"),
        ("dead: yes?", "remark"),
        ("player: GM", None),
        ("fate: killed", "remark"),
        ("info: {status: dead}", "remark"),
        ("faction: Harpers (former)", "remark"),
        ("affiliations: [{org: Zhents, title: boss}]", "remark"),
        ("---\n| Faction | Zhents |\n---", "remark"),
        ("---\nHe is #dead now.\n---", "remark"),
        ("player: N/A\nfaction: None", None),
        ("---\n**Status:** Dead\n---", "remark"),
        ("status: alive\nplayer: false\ntags: [non-player]", None),
    ],
)
def test_what_looks_like_a_status_a_membership_or_a_player_takes_effect_or_gets_a_remark(tmp_path, front, effect):
    read = loaded(notes(tmp_path, NPCs__Osk=f"---\n{front}\n---\nA priest."))
    (osk,) = read.file.characters
    effects = {
        "dead": osk.status == "dead",
        "player": osk.player,
        "member": any(group.members for group in read.file.groups),
    }
    effects["remark"] = any("took no effect" in remark for remark in read.remarks)
    assert [name for name, happened in effects.items() if happened] == ([effect] if effect else [])


@pytest.mark.parametrize(
    "front",
    [
        "relationships: [{name: '[[Bob]]', type: lover, secret: true}]",
        "relationships: [{character: Bob, relationship: lover, hidden: yes}]",
        "relationships: ['[[Bob]] (secret lover)']",
        "lover: Bob (secret)",
    ],
)
def test_a_secret_tie_in_a_note_stays_secret(tmp_path, front):
    (tie,) = loaded(notes(tmp_path, NPCs__Ann=f"---\n{front}\n---\nA cook.")).file.relations
    assert (tie.who, tie.relation, tie.of, tie.secret) == ("Bob", "lover", "Ann", True)


def test_a_vault_neither_exposes_a_tie_nor_loses_a_note_that_moved_nor_falls_for_one_mark(engine, make, tmp_path):
    world = make(
        {"characters": ["Al", "Bo", "Cy"], "relations": [{"who": "Al", "is": "father", "of": "Bo", "secret": True}]}
    )
    marked = "---\ndescription: Tall (spoiler for nope).\n---\nA man."
    vault = notes(tmp_path, NPCs__Bo="---\nfather: Al\n---\nA boy.", NPCs__Di=marked, Locations__Keep="Stone.")
    assert "names no situation" in " ".join(imported(engine, vault, world=world)[0].remarks)
    assert (world.relations("Cy"), state(world)["entity:di"].description) == ([], "")
    (vault / "Locations").rename(vault / "Factions")
    imported(engine, vault, world=world)
    assert state(world)["note:keep"].text == "Stone."


def test_a_table_takes_a_status_and_a_player_as_people_type_them(tmp_path):
    read = loaded(saved(tmp_path / "a.csv", "name,status,played by\nNora,Alive.,Sam\nEdda,Dead.,no\nTom,Missing,\n"))
    assert [(each.status, each.player) for each in read.file.characters] == [
        ("alive", True),
        ("dead", False),
        ("alive", False),
    ]
    assert '"Missing" (row 4)' in read.remarks[0]


def test_a_malformed_entry_of_a_lorebook_is_skipped(tmp_path):
    entries = [{"content": ["x"]}, {"comment": "Fen", "content": "@@depth 4\nWet."}]
    read = loaded(saved(tmp_path / "a.json", {"entries": entries}))
    assert ([each.notes for each in read.file.concepts], read.remarks[0][:16]) == (["Wet."], "Skipped entry 1:")
