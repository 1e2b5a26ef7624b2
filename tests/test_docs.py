"""What the docs show is true."""

import re
import shlex

import pytest
from conftest import EXAMPLES
from scripted import Puppet
from test_story import write

from untold.engine.api import Models

ROOT = EXAMPLES.parent


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.S)


def test_the_readme_the_python_page_and_the_graph_page(cli, engine, monkeypatch):
    monkeypatch.chdir(ROOT)
    for line, shown in re.findall(r"\$ untold (.*)\n((?:[^$].*\n)*)", blocks("README.md", "console")[0]):
        assert cli(*shlex.split(line)).stdout.startswith(shown)
    assert all(engine.world("lighthouse").query(cypher).rows for cypher in blocks("docs/graph.md", "cypher"))
    exec(blocks("docs/python.md", "python")[0], {})
    engine.delete("lighthouse")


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


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))], ids=lambda page: page.name
)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
