"""The API, as a program meets it."""

import ast
import json
import re
import subprocess
import sys
from importlib import import_module
from uuid import uuid4

import click
import pytest
from conftest import EXAMPLES

import untold
from scripted import Puppet
from untold import InputError, Models, StoryOptions, Tell, UnavailableError, UnknownNameError, Untold
from untold.cli.main import untold as command

ROOT = EXAMPLES.parent

INN = """
characters:
  - {name: Ada Reed, description: The cook., trusts: {Bram: 0.95, Cleo: 0.95, Dov: 0.5, Eli: 0.5}}
  - {name: Bram, description: The potboy.}
  - {name: Cleo, description: Famous for Zyxface., guises: [{name: The pedlar}]}
  - {name: Dov, description: The ostler.}
  - {name: Eli, description: The carter.}
  - {name: Zyxnever, description: A hermit of Zyxwood.}
situations:
  - {id: theft, statement: Ada stole the silver spoons., kind: crime, by: [Ada], knows: [Zyxnever]}
  - {id: rumour, statement: A Zyxmagpie took the cutlery., truth: false, contradicts: [theft], believes: [Zyxnever]}
  - {id: rats, statement: There are rats in the cellar., knows: [Ada]}
history:
  - {tell: theft, from: Ada, to: [Eli], unseen: [Dov]}
"""


def test_every_public_name_is_what_a_type_checker_takes_it_for():
    source = ast.parse((ROOT / "public" / "__init__.py").read_text(encoding="utf-8"))
    (typed,) = [node for node in source.body if isinstance(node, ast.If)]
    homes = {alias.name: line.module for line in typed.body for alias in line.names}
    assert sorted(homes) == sorted(untold.__all__) == dir(untold)
    for name, home in homes.items():
        assert getattr(untold, name) is getattr(import_module(home), name)
    assert not hasattr(untold, "Snapshot")


def test_every_error_and_progress_event_is_public():
    for module in map(import_module, ("untold.schema.errors", "untold.schema.progress")):
        classes = {name for name, found in vars(module).items() if isinstance(found, type)}
        own = {name for name in classes if getattr(module, name).__module__ == module.__name__}
        assert own <= set(untold.__all__)


def test_an_error_can_be_imported_without_the_engine():
    code = "import sys; from untold import UntoldError; print({'neo4j', 'pydantic'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def flags_of(group):
    for inner in group.commands.values():
        yield from (flag for param in inner.params for flag in param.opts if flag.startswith("--"))
        if isinstance(inner, click.Group):
            yield from flags_of(inner)


def test_no_message_of_the_engine_names_a_flag_or_a_command():
    """A string that starts with a flag that isn't Untold's is an argument for Java."""
    flags, commands = "|".join(set(flags_of(command))), "|".join(command.commands)
    pattern = re.compile(rf"[\s`(]--[a-z]|^({flags})(?![\w-])|\buntold ({commands})\b|`untold")
    found = []
    for path in (*ROOT.glob("engine/**/*.py"), *ROOT.glob("schema/*.py")):
        nodes = list(ast.walk(ast.parse(path.read_text(encoding="utf-8"))))
        docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
        for node in nodes:
            is_text = isinstance(node, ast.Constant) and isinstance(node.value, str) and node not in docstrings
            if is_text and pattern.search(node.value):
                found.append(f"{path.relative_to(ROOT)}:{node.lineno}: {node.value}")
    assert found == []


def test_an_error_has_a_code_and_details(lighthouse):
    with pytest.raises(UnknownNameError) as raised:
        lighthouse.knows("Marren")
    assert (raised.value.code, raised.value.details["suggestion"]) == ("unknown_name", "Maren")
    with pytest.raises(InputError) as raised:
        untold.checked(StoryOptions, {"scenes": 0})
    assert raised.value.details == {"place": ("scenes",)}


def test_a_run_that_stops_carries_its_error(engine, make):
    run = engine.write(StoryOptions(premise="Bad water."), models=Models(Puppet(), max_tokens=1))
    assert (run.world, run.story, run.cause, run.error.code) == (None, None, "budget", "budget")
    careless = Puppet(screening=[{"spoilers": []}])
    screened = make(INN).screen(Models(careless))
    assert json.loads(screened.model_dump_json())["error"] == {
        "code": "weak_model",
        "message": screened.stopped,
        "remedy": "name_model",
        "details": {"model": "puppet"},
    }


def test_undo_and_redo_say_which_changes_they_reversed(lighthouse):
    recorded = lighthouse.record(Tell(tell="oil-sold", speaker="Pell", to=["Maren"]))
    undone, redone = lighthouse.undo(), lighthouse.redo()
    assert (undone.tick, undone.reversed) == (recorded.tick + 1, (recorded.tick,))
    assert (redone.tick, redone.reversed) == (recorded.tick + 2, (recorded.tick,))


def test_with_no_world_chosen_current_is_none(engine, make):
    make(INN), make(INN)
    engine.delete(make(INN).name)
    assert engine.current is None
    with pytest.raises(InputError) as raised:
        engine.world()
    assert raised.value.remedy == "choose_world"


def test_an_empty_string_is_not_given_except_as_seen_by(lighthouse, tmp_path):
    assert lighthouse.gaps(story="") == lighthouse.gaps(story=None)
    assert lighthouse.brief("Maren", topic="") == lighthouse.brief("Maren", topic=None)
    for call in (
        lambda: lighthouse.relations(seen_by=""),
        lambda: lighthouse.handout(seen_by=""),
        lambda: lighthouse.export(tmp_path / "world.json", seen_by=""),
        lambda: lighthouse.atlas(tmp_path / "atlas.html", seen_by=""),
    ):
        with pytest.raises(InputError, match="empty"):
            call()


def test_extraction_and_screening_share_one_budget(engine, tmp_path):
    fay = {"name": "Fay", "notes": "She keeps the inn by the ford.", "imported": True}
    paths = [tmp_path / "inn.json"]
    paths[0].write_text(json.dumps({"characters": [fay]}), encoding="utf-8")
    (whole,) = engine.import_files(paths, uuid4().hex, extract=Models(Puppet()))
    assert whole.screened.described
    assert whole.usage.calls > whole.screened.usage.calls > 0

    class Costly(Puppet):
        """Its last reading of a note leaves nothing for the screening."""

        name = "costly"

        def complete(self, request):
            reply = super().complete(request)
            is_last = len(self.requests) == whole.usage.calls - whole.screened.usage.calls
            return untold.Reply(reply.text, 10**6, 0) if is_last else reply

    (cut,) = engine.import_files(paths, uuid4().hex, extract=Models(Costly(), max_tokens=10**6))
    assert (cut.cause, cut.screened.cause, cut.screened.usage.calls) == ("budget", "budget", 0)


def test_a_model_too_weak_to_screen_does_not_fail_an_import(engine):
    careless = Models(Puppet(screening=[{"spoilers": []}]))
    (imported,) = engine.import_files([EXAMPLES / "lighthouse.yaml"], uuid4().hex, extract=careless)
    assert (imported.error, imported.screened.error.code) == (None, "weak_model")


def test_a_character_speaks_freely_only_where_they_have_reason_to(make):
    ada = make(INN).as_character("Ada")

    def tells(*others):
        return "silver spoons" in ada.brief(others, "the spoons").model_dump_json()

    assert tells("bram"), "She trusts him."
    assert tells("Bram", "Eli"), "She told Eli."
    assert not tells("Dov"), "She doesn't know that he overheard."
    assert not tells("The pedlar"), "She doesn't know that this is Cleo, whom she trusts."
    assert not tells("Bram", "Nobody Atall")
    assert not tells()


def test_a_characters_view_tells_nothing_of_names_or_minds_beyond_theirs(engine, make):
    world, progress = make(INN), []
    with Untold(engine.settings, progress.append) as listening:
        ada = listening.world(world.name).as_character("Ada")
        stranger = ada.brief(["Nobody Atall"])
        for name in ("Zyxnever", "Cleo", "everyone", "Reader", "Brm", ""):
            assert ada.brief([name]) == stranger, name
        company = ada.brief(["Dov", "The pedlar"], "Zyxmagpie")
        assert [person.name for person in company.people] == ["Ada Reed", "Dov", "The pedlar"]
        assert [(thought.statement, thought.unknown_to) for thought in company.mind.thoughts] == [
            ("There are rats in the cellar.", ())
        ]
        assert not re.search("Zyx|Cleo", "".join(part.model_dump_json() for part in (stranger, company, ada.handout())))
        engine.delete(world.name)
        with pytest.raises(UnavailableError) as raised:
            ada.handout()
    assert world.name not in raised.value.message
    assert progress == []
