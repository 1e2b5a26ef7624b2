"""Books, GraphML, and handouts that spoil nothing."""

import json
import shutil
import subprocess
import zipfile

import networkx
import pytest
from test_story import write

from scripted import Puppet
from untold.engine.api import Models
from untold.engine.manuscript.cutting.opening import open_manuscript
from untold.schema.errors import InputError
from untold.schema.steps import Set, Tell, Witness

PROSE = 'Ada said, "</p></script> & <b>so</b> `on` #1 \x1b[31m \u202eשלום" and *left*.'

SECRETS = """
characters:
  - {name: Ada, at: Hall, goal: To sleep, trusts: {Cesario: 0.5}}
  - {name: Bram, at: Hall, goal: To hide the CANARYgoal, mood: CANARYmood, notes: CANARYnote,
     description: A quiet man. He buried the CANARYsecret chest at midnight.}
  - {name: CANARYtrue, description: CANARYlooks, at: Hall, guises: [{name: Cesario}]}
  - {name: CANARYstranger, at: CANARYcellar}
groups: [{name: Party, members: [Ada, Bram]}, {name: CANARYcabal, members: [Bram]}]
locations: [Hall, CANARYcellar]
objects: [CANARYclue]
situations:
  - {id: CANARYid, statement: Bram buried the CANARYsecret chest at midnight., kind: crime, by: [Bram], concerns: [CANARYstranger]}
  - {id: CANARYlie, statement: "The chest was lost at sea {{now}}.", truth: false, contradicts: [CANARYid], involves: [CANARYclue], believes: [Ada]}
  - {id: key-here, statement: The key is on its hook., slot: CANARYslot, knows: [Party]}
  - {id: key-gone, statement: The key is in the CANARYjar., slot: CANARYslot, truth: later}
  - {statement: Ada sold the family silver., kind: crime, by: [Ada], concerns: [Bram]}
"""


def contents(path):
    if not zipfile.is_zipfile(path):
        return path.read_bytes()
    with zipfile.ZipFile(path) as archive:
        return b"".join(archive.read(name) for name in archive.namelist())


@pytest.fixture(scope="module")
def story(engine, make):
    world = make(
        {
            "characters": ["Ada", "Bram"],
            "situations": [{"statement": "Ada sank the old boat.", "by": ["Ada"], "concerns": ["Bram"]}],
        }
    )
    write(engine, world, scenes=2, story="R&D <1>")
    world.edit("", 1, PROSE, Models(Puppet()))
    return world


@pytest.mark.parametrize("suffix", [".epub", ".docx"])
def test_a_book_reads_back_as_it_was_written(story, tmp_path, suffix):
    book = open_manuscript(story.export(tmp_path / f"book{suffix}"))
    assert book.parts[0].text == PROSE.replace("\x1b", "").replace("\u202e", "").replace("*", "")
    assert [part.chapter for part in book.parts[:2]] == ["R&D <1>"] * 2


def test_html_keeps_text_as_text(story, page, tmp_path):
    page.goto(story.export(tmp_path / "book.html").as_uri())
    assert (page.title(), page.locator("b").count(), page.locator("em").inner_text()) == ("R&D <1>", 0, "left")
    assert "</p></script> & <b>so</b>" in page.locator("p").first.inner_text()


@pytest.mark.parametrize("suffix", [".md", ".fountain", ".graphml"])
def test_no_escape_reaches_a_file(story, tmp_path, suffix):
    text = story.export(tmp_path / f"book{suffix}").read_text(encoding="utf-8")
    assert "שלום" in text
    assert not {"\x1b", "\u202e"} & set(text)


@pytest.mark.skipif(not shutil.which("epubcheck"), reason="epubcheck isn't on the PATH")
def test_the_epub_passes_epubcheck(story, tmp_path):
    program = shutil.which("epubcheck")
    command = ["java", "-jar", program] if zipfile.is_zipfile(program) else [program]
    done = subprocess.run(
        [*command, "--failonwarnings", story.export(tmp_path / "a.epub")], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice isn't on the PATH")
def test_the_docx_opens_in_libreoffice(story, tmp_path):
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    subprocess.run(
        ["soffice", profile, "--headless", "--convert-to", "txt", story.export(tmp_path / "a.docx")],
        cwd=tmp_path,
        check=True,
    )
    assert "<b>so</b> `on` #1" in (tmp_path / "a.txt").read_text(encoding="utf-8")


def test_graphml_has_the_nodes_and_edges_of_the_graph(lighthouse, tmp_path):
    graph = networkx.read_graphml(lighthouse.export(tmp_path / "world.graphml"), force_multigraph=True)
    count = "MATCH (n:Untold {world: $world})-[edge]->(m) WHERE n.key IS NOT NULL AND m.key IS NOT NULL RETURN count(edge) AS n"
    assert graph.number_of_edges() == lighthouse.query(count).rows[0]["n"]
    (edge,) = graph["entity:pell harker"]["situation:going-blind"].values()
    assert (edge["label"], edge["confidence"], graph.nodes["situation:rusk-drunk"]["truth"]) == (
        "SUSPECTS",
        0.4,
        "false",
    )


@pytest.fixture(scope="module")
def secretive(engine, make):
    world = make(SECRETS)
    write(engine, world, scenes=1, cast=["Ada", "Bram"], pov="Ada", leave_open=True, invent=False)
    write(engine, world, scenes=2, cast=["Bram", "CANARYstranger"], pov="Bram", story="CANARYtitle")
    world.record(Witness(witness="key-gone", by=["Bram"]), label="CANARYlabel")
    world.record(Set(set="Party", at="Hall"))
    return world


@pytest.mark.parametrize("name", ["Ada", "Party"])
@pytest.mark.parametrize("file", ["a.md", "a.html", "a.epub", "a.docx", "a.json", "a.graphml", "atlas"])
def test_a_canary_is_absent_from_every_handout(secretive, cli, tmp_path, file, name):
    path = tmp_path / file.replace("atlas", "a.html")
    cli("atlas" if file == "atlas" else "export", "--as", name, "-o", path, "--world", secretive.name)
    assert b"canary" not in contents(path).lower()
    assert b"The key is on its hook." in contents(path) or name == "Party"
    assert b"Ada sold the family silver." in contents(path)


def test_a_handout_cannot_tell_knowledge_from_mistake(secretive, tmp_path):
    text = secretive.export(tmp_path / "ada.md", seen_by="Ada").read_text(encoding="utf-8")
    assert (
        "## You are sure that\n\n- Ada sold the family silver.\n- The chest was lost at sea {{now}}.\n- The key is on its hook.\n"
        in text
    )
    assert "- Bram. A quiet man.\n- Cesario.\n" in text
    assert "### Scene 1" in text


def test_what_happens_out_of_sight_leaves_no_trace(make, tmp_path):
    world = make(SECRETS)
    before = world.atlas(tmp_path / "a.html", seen_by="Ada").read_bytes()
    world.record(Witness(witness="key-gone", by=["Bram"]))
    world.record(Tell(tell="CANARYid", speaker="Bram", to=["Cesario"]))
    assert world.atlas(tmp_path / "a.html", seen_by="Ada").read_bytes() == before


def test_a_lorebook_comes_back_in(secretive, make, tmp_path):
    path = secretive.export(tmp_path / "ada.json", seen_by="Ada")
    entries = json.loads(path.read_bytes())["entries"].values()
    assert any("hook" in each["key"] and each["content"] == "Ada is sure: The key is on its hook." for each in entries)
    assert "{{" not in path.read_text(encoding="utf-8")
    assert make(path).query("MATCH (n:Note {world: $world}) RETURN n").rows


@pytest.mark.parametrize("suffix", [".zip", ".yaml"])
def test_a_whole_world_is_no_handout(secretive, tmp_path, suffix):
    with pytest.raises(InputError, match="Can't export a handout"):
        secretive.export(tmp_path / f"a{suffix}", seen_by="Ada")
