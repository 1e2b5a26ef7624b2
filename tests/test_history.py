"""Undo, redo, forks, archives, rewriting and editing."""

import json
import zipfile
from pathlib import Path
from uuid import uuid4

import pytest
from conftest import stances, state
from test_story import write

from scripted import Puppet, filler, gullible
from untold.engine.api import Models
from untold.engine.files.worldfiles import read_step
from untold.engine.llm.model import Reply
from untold.engine.store import archive
from untold.schema.changes import FORMAT
from untold.schema.errors import ConflictError, DatabaseError, InputError


def graph(world):
    """Today's graph, as Browser would show it."""
    cypher = """MATCH (a:Untold {world: $world}) WHERE a.key IS NOT NULL AND NOT a:Change AND NOT a:World AND NOT a:Screening
                OPTIONAL MATCH (a)-[r]->(b) WHERE b.key IS NOT NULL RETURN a.key, type(r), b.key"""
    return sorted(map(str, world.query(cypher, limit=10_000).rows))


def history(world):
    whole = world._stored.read(lambda view: view.history())
    return whole.changes, whole.versions


def test_undo_and_redo_walk_a_story_back_and_forth(engine, lighthouse):
    start = state(lighthouse), graph(lighthouse)
    write(engine, lighthouse, scenes=4)
    end, changes = (state(lighthouse), graph(lighthouse)), len(lighthouse.log()) - 6
    for _ in range(changes):
        lighthouse.undo()
    assert (state(lighthouse), graph(lighthouse)) == start
    assert sum(each.undone for each in lighthouse.log()) == changes
    for _ in range(changes):
        lighthouse.redo()
    assert (state(lighthouse), graph(lighthouse)) == end
    with pytest.raises(InputError, match="nothing to redo"):
        lighthouse.redo()


def test_an_undo_that_later_scenes_depend_on_names_them_and_changes_nothing(engine, lighthouse):
    write(engine, lighthouse, scenes=3, story="Fog")
    before = history(lighthouse)
    with pytest.raises(ConflictError, match='Scene 3 of "Fog"'):
        lighthouse.undo("fog:2")
    assert history(lighthouse) == before


def test_an_earlier_change_that_nothing_built_on_can_be_undone(lighthouse):
    lighthouse.record(read_step("{discover: oil-sold, by: Maren}"), "Session 1")
    lighthouse.record(read_step("{discover: empty-hold, by: Maren}"))
    lighthouse.undo("session 1")
    assert set(stances(lighthouse, "Maren")) == {"rusk-drunk", "empty-hold"}
    lighthouse.record(read_step("{tell: oil-sold, from: Pell, to: Maren}"))
    with pytest.raises(ConflictError, match="moved on"):
        lighthouse.redo()


def test_a_moment_can_be_a_label_or_a_tick_and_a_near_miss_gets_a_suggestion(lighthouse):
    assert stances(lighthouse, "Maren", at="before the inspector") == stances(lighthouse, "Maren", at=4) == {}
    assert lighthouse.gaps(at=1) == lighthouse.fork(uuid4().hex, 1).gaps() != lighthouse.gaps()
    with pytest.raises(InputError, match='Did you mean "Before the inspector"'):
        lighthouse.knows("Maren", at="before the inspecter")


def test_why_follows_a_rumour_back_to_the_liar(lighthouse):
    links = lighthouse.why("Maren", "too drunk").links
    assert [(each.character, each.speaker, each.lie) for each in links] == [
        ("Maren Ostby", "Pell Harker", False),
        ("Pell Harker", "Corwin Dace", True),
    ]


def test_why_quotes_the_scene(engine, lighthouse):
    write(engine, lighthouse, scenes=1, story="Fog")
    link = lighthouse.why("Maren", "light-out").links[0]
    assert (link.scene, link.proof) == ("fog:1", True)
    assert link.quote in lighthouse.scene_text("fog", 1)


def test_a_draft_touches_nothing(engine, lighthouse):
    write(engine, lighthouse, scenes=2)
    before = history(lighthouse)
    run = lighthouse.resume("", 3, draft=True, models=Models(Puppet()))
    assert [scene.number for scene in run.scenes][:3] == [3, 4, 5]
    assert history(lighthouse) == before


def test_rewrite_swaps_the_last_scene_in_one_write(engine, lighthouse):
    write(engine, lighthouse, scenes=2, leave_open=True)
    before = state(lighthouse)
    assert lighthouse.rewrite("", models=Models(Puppet(scene=[Reply("", 1, 1)] * 6))).cause == "failure"
    assert state(lighthouse) == before
    (scene,) = lighthouse.rewrite("", "More gulls", Models(model := Puppet())).scenes
    assert "More gulls" in model.asked("scene")[0]
    assert [each.text for each in lighthouse.show().text][1:] == [scene.text] != [before[scene.key].text]
    assert [each.scene for each in state(lighthouse).values() if each.record == "disclosure"].count(scene.id) == 1
    lighthouse.undo()
    assert state(lighthouse) == before


@pytest.mark.parametrize("reading", [[None], [gullible]])
def test_a_small_edit_changes_only_the_text(engine, lighthouse, reading):
    write(engine, lighthouse, scenes=4)
    before = state(lighthouse)
    text = lighthouse.scene_text("", 3) + " A gull cried."
    revision = lighthouse.edit("", 3, text, Models(Puppet(study=reading)))
    assert (revision.breaks, revision.learned, lighthouse.scene_text("", 3)) == ((), (), text)
    assert [key for key, each in state(lighthouse).items() if before.get(key) != each] == [revision.scene.key]


def test_an_edit_that_cuts_a_revelation_names_the_scenes_that_it_breaks(engine, lighthouse):
    write(engine, lighthouse, scenes=4, story="Fog", pov="Maren")
    before, original = state(lighthouse), lighthouse.scene_text("fog", 3)
    revision = lighthouse.edit("fog", 3, f"Maren Ostby and Corwin Dace came in. {filler(1)}", Models(Puppet()))
    assert revision.breaks[0].scene == "fog:4"
    assert "Maren Ostby has in mind what they no longer learn: Corwin let the light" in revision.breaks[0].reason
    assert "light-out" not in stances(lighthouse, "Maren")
    lighthouse.edit("fog", 3, original, Models(Puppet()))
    assert stances(lighthouse, "Maren")["light-out"] == ("knows", 1.0)
    lighthouse.undo()
    lighthouse.undo()
    assert state(lighthouse) == before


def test_an_archive_restores_everything(engine, lighthouse, tmp_path):
    write(engine, lighthouse, scenes=4)
    lighthouse.undo()
    path = lighthouse.export(tmp_path / "world.zip")
    with pytest.raises(InputError, match="under another name"):
        engine.import_files([path])
    restored = engine.world(engine.import_files([path], uuid4().hex)[0].world)
    assert (history(restored), graph(restored)) == (history(lighthouse), graph(lighthouse))
    assert restored.redo() == lighthouse.redo()
    assert state(restored) == state(lighthouse)


@pytest.mark.parametrize("format", range(1, FORMAT + 1))
def test_the_archive_of_each_released_format_opens_whole(engine, format):
    path = Path(__file__).parent / "archives" / f"format-{format}.zip"
    world = engine.world(engine.import_files([path], uuid4().hex)[0].world)
    with zipfile.ZipFile(path) as kept:
        written = [json.loads(line) for line in kept.read("records.jsonl").splitlines()]
    for old, new in zip(
        written, [kept for kept in history(world)[1] if format >= 4 or kept.record.record != "step"], strict=True
    ):
        assert {
            key: value for key, value in old["record"].items() if value not in ("", []) and key != "order"
        }.items() <= new.record.model_dump(mode="json").items()
        assert (old["since"], old["until"]) == (new.since, new.until)
    assert stances(world, "Maren", at="fog:3")["light-out"] == ("knows", 1.0)
    assert [finding.mark for finding in engine.findings(world.name)] == (["meant"] if format >= 5 else [])
    assert world.redo().summary.startswith("Redid")
    assert world.resume("fog", 1, models=Models(Puppet())).scenes


@pytest.mark.parametrize(
    ("member", "damage", "message"),
    [
        ("untold.json", lambda data: data.replace(b'"format":', b'"format":9'), "Upgrade Untold"),
        ("untold.json", lambda data: b"[]", "damaged"),
        ("changes.jsonl", lambda data: data.partition(b"\n")[2], "changes are missing"),
        ("records.jsonl", lambda data: data.partition(b"\n")[2], "records are missing"),
        ("records.jsonl", lambda data: data[:-20], "malformed"),
        ("records.jsonl", lambda data: data + b" " * 200_000, "would unpack to more"),
        ("", lambda data: data[:-30], "damaged"),
    ],
)
def test_a_bad_archive_is_refused_before_anything_is_written(
    engine, lighthouse, tmp_path, monkeypatch, member, damage, message
):
    monkeypatch.setattr(archive, "MOST_UNPACKED", 150_000)
    good, bad = lighthouse.export(tmp_path / "good.zip"), tmp_path / "bad.zip"
    with zipfile.ZipFile(good) as source, zipfile.ZipFile(bad, "w") as target:
        for name in source.namelist():
            target.writestr(name, damage(source.read(name)) if name == member else source.read(name))
    if not member:
        bad.write_bytes(damage(bad.read_bytes()))
    with pytest.raises(InputError, match=message):
        engine.import_files([bad], "refused")
    assert lighthouse.query("MATCH (n {world: 'refused'}) RETURN n").rows == ()


def test_a_world_stored_in_format_1_is_brought_up_to_date(engine, lighthouse):
    before = state(lighthouse), lighthouse.gaps(), lighthouse.log()
    with lighthouse._stored.connection.session() as session:
        session.run(
            "MATCH (n:Situation {world: $name}) REMOVE n.ceiling, n.wanting, n.who", name=lighthouse.name
        ).consume()
        session.run("MATCH (w:World {name: $name}) SET w.format = 1", name=lighthouse.name).consume()
    opened = engine.world(lighthouse.name)
    assert (state(opened), opened.gaps(), opened.log()) == before
    assert next(each.format for each in engine.worlds() if each.name == opened.name) == FORMAT


def test_a_world_in_a_newer_format_is_refused(lighthouse):
    with lighthouse._stored.connection.session() as session:
        session.run("MATCH (w:World {name: $name}) SET w.format = 99", name=lighthouse.name).consume()
    with pytest.raises(DatabaseError, match=r"format 99.*Upgrade"):
        lighthouse.gaps()
