"""The command line, as a user meets it."""

import json
import subprocess
import sys
from typing import get_args
from uuid import uuid4

import pytest
from conftest import EXAMPLES, stances
from test_story import write

from scripted import Puppet, filler, served
from untold import Notice, Remedy
from untold.cli import advice, mcp_tools, withholding
from untold.cli.display import Display
from untold.schema.sight import Reason

MILL = """
characters:
  - {name: Ada, trusts: {Bram: 0.5, Cleo: 0.5}}
  - {name: Bram, description: The miller. Bram poisoned the well. He washes his hands too often.}
  - {name: Cleo, description: A famous actress., guises: [{name: The pedlar}]}
situations:
  - {id: well, statement: Bram poisoned the well., kind: crime, by: [Bram]}
"""


def test_help_imports_nothing_heavy():
    code = "import sys, untold.cli.main; print({'neo4j', 'openai', 'pydantic', 'rich'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_a_first_sitting(cli):
    name = uuid4().hex
    assert f'Made the world "{name}"' in cli("import", EXAMPLES / "lighthouse.yaml", "--world", name).stdout
    gaps = cli("gaps")
    assert gaps.stderr == f"World: {name}\n"
    assert "Captain Rusk has no idea; Maren Ostby and Pell Harker believe otherwise." in gaps.stdout
    (thread,) = json.loads(cli("gaps", "--json", "--limit", 1).stdout)
    assert {"id", "statement", "weight", "gaps"} <= set(thread)
    assert {"type": "belief", "holder": "Corwin Dace", "other": "Maren Ostby"}.items() <= thread["gaps"][1].items()
    known = {each["id"]: each for each in json.loads(cli("knows", "the KEEPER", "--json").stdout)}
    assert {"stance": "believes", "confidence": 1.0, "true": False}.items() <= known["log-on-desk"].items()
    assert known["wreck"]["stance"] == "knows"
    assert 'Did you mean "Maren"' in cli("knows", "Marren", status=1).stderr
    error = json.loads(cli("knows", "Marren", "--json", status=1).stdout)["error"]
    assert (error["code"], error["details"]["suggestion"]) == ("unknown_name", "Maren")
    assert "Pell Harker heard Corwin Dace say it, and that was a lie" in cli("why", "Maren", "rusk-drunk").stdout
    assert (
        "Maren Ostby now knows"
        in cli("record", "tell", "oil-sold", "--from", "Pell", "--to", "Maren", "--label", "Day 1").stdout
    )
    assert 'Did you mean "oil-sold"' in cli("record", "{forget: oil-sld, by: Pell}", status=1).stderr
    assert cli("undo").stdout.startswith("Undid: Pell Harker tells Maren Ostby")
    assert "[Day 1] (undone)" in cli("log").stdout
    assert json.loads(cli("query", "MATCH (g:Group {world: $world}) RETURN g.name AS name", "--json").stdout) == [
        {"name": "Household"}
    ]
    assert "/browser/" in cli("browser", "--no-open").stdout
    assert all(each["ok"] for each in json.loads(cli("doctor", "--json").stdout))
    cli("fork", f"{name}-if", "--at", "Before the inspector")
    assert "nothing beyond common knowledge" in cli("knows", "Maren").stdout
    cli("use", name.upper())
    assert f"*  {name} " in cli("worlds").stdout
    cli("delete", status=2)
    cli("delete", name, input="n\n", status=1)
    cli("delete", name, input="y\n")
    assert f'Did you mean "{name}-if"' in cli("gaps", "--world", name, status=1).stderr


def test_text_stays_text_in_the_terminal_and_in_markdown(cli, engine, make, tmp_path):
    world = make(
        {"characters": ["Ada\x1b]0;x\x07", "Bo"], "situations": [{"statement": "[bold]\x1b[2J S", "knows": "Bo"}]}
    )
    for arguments in (
        ["gaps"],
        ["gaps", "--json"],
        ["knows", "Bo"],
        ["query", "MATCH (c:Character {world: $world}) RETURN c.name"],
    ):
        assert "\x1b" not in cli(*arguments, color=True).stdout
    write(
        engine,
        world,
        Puppet(scene=[f"She wrote <script> and [a](b).\n\n> Then \x1b[2J {filler(1)}", ...]),
        scenes=1,
        story="# T",
    )
    cli("export", "-o", path := tmp_path / "story.md")
    assert path.read_text().startswith("# \\# T\n\nShe wrote &lt;script> and \\[a\\](b).\n\n\\> Then \\[2J")


def test_export_overwrites_only_what_untold_left_there(cli, engine, lighthouse, tmp_path):
    write(engine, lighthouse, scenes=1, story="Fog")
    path = tmp_path / "fog.md"
    cli("export", "fog", "-o", path)
    cli("export", "fog", "-o", path)
    path.write_text("Mine")
    assert "has been changed" in cli("export", "fog", "-o", path, status=1).stderr
    assert "has been changed" in cli("write", "-o", path, status=1).stderr
    assert path.read_text() == "Mine"
    cli("export", "fog", "-o", path, "--force")
    assert lighthouse.scene_text("fog", 1) in path.read_text()
    assert 'Did you mean "fog"' in cli("show", "fogg", status=1).stderr
    assert "finished, 1 scene" in cli("stories").stdout
    assert "light-out" in cli("knows", "Reader").stdout


def test_edit_takes_a_file_or_an_editor(cli, engine, lighthouse, tmp_path):
    write(engine, lighthouse, scenes=1, story="Fog", leave_open=True)
    text = f"Maren Ostby came in.\n\n{filler(2)}"
    (tmp_path / "scene.txt").write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    (tmp_path / "editor.py").write_text("import sys; open(sys.argv[1], 'a').write('Then she left.')")
    with served() as (url, _):
        env = {"OPENAI_BASE_URL": url, "UNTOLD_MODEL": "m", "VISUAL": f'"{sys.executable}" "{tmp_path / "editor.py"}"'}
        cli("edit", "fog", 1, "--from", tmp_path / "scene.txt", env=env)
        assert lighthouse.scene_text("fog", 1) == text
        assert "light-out" not in stances(lighthouse, "Maren")
        cli("edit", "fog", 1, env=env)
    assert lighthouse.scene_text("fog", 1).endswith("Then she left.")


def test_every_remedy_and_every_reason_has_its_words():
    assert set(advice.ADVICE) == set(mcp_tools.ADVICE) == set(get_args(Remedy))
    assert all("untold " in words or "--" in words for words in advice.ADVICE.values())
    assert not any("untold " in words or "--" in words for words in mcp_tools.ADVICE.values())
    assert set(withholding.REASONS) == set(get_args(Reason))


def test_the_remedy_of_an_error_a_stop_or_a_notice_is_a_command(cli, engine, lighthouse, capsys):
    assert "`untold log`" in cli("gaps", "--at", 999, status=1).stderr
    write(engine, lighthouse, story="Fog", max_tokens=1)
    assert "untold plan make --story fog" in cli("plan", "show", status=1).stderr
    with served(Puppet(screening=[{"spoilers": []}])) as (url, _):
        assert "with --model" in cli("screen", "--model", "m", status=1, env={"OPENAI_BASE_URL": url}).stderr
    Display(quiet=True)(Notice("No guide.", "restart_database"))
    assert "untold db stop" in capsys.readouterr().err


def test_brief_says_what_is_withheld_and_screen_finds_more(cli, make):
    world = make(MILL)
    log, before = world.log(), cli("brief", "Ada", "--with", "Bram,Cleo").stdout
    given, withheld = before.split("\nWithheld\n")
    assert "Bram: The miller. He washes his hands too often." in given
    assert "The description of Bram. It says a secret outright.\n    | Bram poisoned the well." in withheld
    assert "behind a guise" in withheld
    assert "`untold screen`" in withheld

    model = Puppet()
    model.sees_through = {"washes his hands": "poisoned"}
    with served(model) as (url, _):
        env = {"OPENAI_BASE_URL": url, "UNTOLD_MODEL": "m"}
        assert "of which 1 gave a secret away" in cli("screen", env=env).stdout
        assert json.loads(cli("screen", "--json", env=env).stdout)["usage"]["calls"] == 0
    after = json.loads(cli("brief", "Ada", "--with", "Bram", "--json").stdout)
    assert after["given"]["people"][1]["description"] == "The miller."
    assert ([item["reason"] for item in after["withheld"]], after["unscreened"]) == (["restated", "screened"], [])
    assert world.log() == log


def test_the_terminal_names_only_the_sources_of_what_is_withheld(cli, make, tmp_path):
    make(MILL)
    (_, line) = cli("export", "--as", "Ada", "-o", tmp_path / "ada.md").stderr.splitlines()
    assert line == "Withheld for Ada: the description of Bram and a description. `untold brief` says why."


@pytest.mark.parametrize("name", ["", "  ", "Nobody"])
def test_as_with_no_such_name_writes_and_serves_nothing(cli, lighthouse, tmp_path, monkeypatch, name):
    monkeypatch.setattr("mcp.server.MCPServer.run", lambda *_: pytest.fail("A server was started."))
    for arguments in (
        ["atlas", "-o", tmp_path / "atlas.html"],
        ["export", "-o", tmp_path / "world.json"],
        ["export", "-o", tmp_path / "world.zip"],
        ["mcp"],
    ):
        result = cli(*arguments, "--as", name, status=1)
        assert ("There is no character" if name.strip() else "is empty") in result.stderr
        assert result.stdout == ""
    assert list(tmp_path.iterdir()) == []


def test_a_talk_with_someone_in_a_guise_never_prints_their_name(cli, make):
    cleo = {"name": "Cleo", "goal": "To hide that she stole the flour", "guises": [{"name": "The pedlar"}]}
    make({"characters": [cleo], "situations": [{"statement": "Cleo stole the flour.", "kind": "crime", "by": "Cleo"}]})
    with served() as (url, _):
        result = cli("talk", "The pedlar", "--ask", "Who are you?", "--model", "m", env={"OPENAI_BASE_URL": url})
    assert "the goal of The pedlar" in result.stderr
    assert "Cleo" not in result.output
