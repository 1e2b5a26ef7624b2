"""What the docs show is true."""

import json
import re
import runpy
import shlex
import shutil

import pytest
import yaml
from conftest import EXAMPLES
from jsonschema import Draft202012Validator
from test_story import write

from scripted import Puppet, served
from untold.engine.api import Models

ROOT = EXAMPLES.parent


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.S)


PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "console")], ids=lambda page: page.name)
def test_the_commands_of_each_page(page, cli, engine, monkeypatch, tmp_path):
    """Each must succeed, and begin its output as shown. `check` may have findings."""
    monkeypatch.chdir(shutil.copytree(EXAMPLES, tmp_path / "examples").parent)
    before = {info.name for info in engine.worlds()}
    with served() as (url, _):
        monkeypatch.setenv("OPENAI_BASE_URL", url)
        monkeypatch.setenv("UNTOLD_MODEL", "puppet")
        for line, shown in re.findall(r"\$ untold (.*)\n((?:[^$].*\n)*)", "".join(blocks(page, "console"))):
            result = cli(*shlex.split(line), status=None if line.startswith("check") else 0)
            assert result.stdout.startswith(shown.rstrip("\n")), line
            assert "Error" not in result.stderr
    for name in {info.name for info in engine.worlds()} - before:
        engine.delete(name)


def test_the_cookbook_and_the_python_recipes(engine, monkeypatch, capsys):
    monkeypatch.chdir(ROOT)
    engine.import_files([EXAMPLES / "lighthouse.yaml"])
    assert all(engine.world("lighthouse").query(cypher).rows for cypher in blocks("docs/graph.md", "cypher"))
    for recipe in (blocks("docs/graph.md", "python")[0], *blocks("docs/python.md", "python")):
        exec(recipe, {})
    printed = capsys.readouterr().out
    assert "Pell Harker suspects: Corwin is going blind." in printed
    assert "unknown_name Maren" in printed
    engine.delete("lighthouse")


def test_the_generated_pages_are_up_to_date():
    for name, text in runpy.run_path(ROOT / "docs" / "generate.py")["pages"]().items():
        assert (ROOT / "docs" / name).read_text(encoding="utf-8") == text, "Run python docs/generate.py"


def test_the_json_schema_takes_the_examples_and_refuses_a_slip(cli):
    validator = Draft202012Validator(json.loads(cli("schema").stdout))
    for text in (*(path.read_bytes() for path in EXAMPLES.glob("*.yaml")), blocks("docs/world-file.md", "yaml")[0]):
        validator.validate(yaml.safe_load(text))
    for wrong in (
        {"charcters": []},
        {"situations": [{"statement": "A.", "importance": 7}]},
        {"history": [{"tell": "a"}]},
    ):
        assert not validator.is_valid(wrong)


def test_completion_knows_commands_and_worlds(cli, lighthouse):
    assert "_UNTOLD_COMPLETE=bash_complete" in cli("completion", "bash").stdout
    for line, wanted in (("untold atl", "atlas"), (f"untold gaps --world {lighthouse.name[:-1]}", lighthouse.name)):
        env = {"_UNTOLD_COMPLETE": "bash_complete", "COMP_WORDS": line, "COMP_CWORD": str(line.count(" "))}
        assert cli(env=env).stdout == f"plain,{wanted}\n"


def test_the_world_file_page(make):
    assert make(blocks("docs/world-file.md", "yaml")[0]).knows("the duke", at="Act 2")[0].id == "ring-lost"


def test_a_plan_written_by_hand_is_sound_and_is_followed(engine, lighthouse, tmp_path):
    write(engine, lighthouse, story="Fog", max_tokens=1)
    (path := tmp_path / "plan.yaml").write_text(blocks("docs/planning.md", "yaml")[0], encoding="utf-8")
    assert lighthouse.import_plan(path).faults == ()
    assert [scene.move for scene in lighthouse.resume("fog", models=Models(Puppet())).scenes] == [
        "conceal",
        "confront",
        "reckon",
    ]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
