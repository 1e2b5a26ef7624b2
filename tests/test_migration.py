"""Worlds of format 2 that took public text from imported prose.

Untold 0.2.0 made archives/bibles-format-2.zip from the files in archives/bibles. It imported them, with an earlier
draft of Marta's note; imported the vault again; undid and redid that; and imported its own export, with the quay's
description edited. Whatever is private in those files has the word "canary" in it.
"""

import shutil
from pathlib import Path
from uuid import uuid4

import pytest
from conftest import state

from untold.engine.files.worldfiles import source_of
from untold.engine.store import archive, migration, upgrading
from untold.engine.store.rebuilding import with_steps
from untold.schema.changes import FORMAT
from untold.schema.records import Entity, Note, Situation, Source
from untold.schema.worldfile import WorldFile

ARCHIVES = Path(__file__).parent / "archives"
FILES = ("own.json", "vault", "card.json", "lore.json", "cast.csv", "exported.yaml")


@pytest.fixture
def bibles(tmp_path):
    return shutil.copytree(ARCHIVES / "bibles", tmp_path / "bibles")


@pytest.fixture
def old(bibles, monkeypatch):
    """The history as format 2 had it, and as if its files had been imported from `bibles`."""
    with monkeypatch.context() as patch:
        patch.setattr(archive, "migrated", lambda history: history)
        patch.setattr(archive, "with_steps", lambda history: history)
        _, history = archive.unpack(ARCHIVES / "bibles-format-2.zip")
    ids = {
        subject.removeprefix("source:"): source_of(bibles / migration.file_name(change.summary))
        for change in reversed(history.changes)
        for subject in change.touched
        if subject.startswith("source:")
    }
    text = history.model_dump_json()
    for before, after in ids.items():
        text = text.replace(before, after)
    return history.model_validate_json(text)


def stored_in_format_2(engine, history):
    store = engine._wiring.catalogue.create(uuid4().hex, history)
    store.connection.run("worlds/upgraded", world=store.name, format=2)
    return store.name


@pytest.fixture(params=["stored", "archive"])
def world(request, engine, old, tmp_path, monkeypatch):
    if request.param == "stored":
        return engine.world(stored_in_format_2(engine, old))
    with monkeypatch.context() as patch:
        patch.setattr(archive, "FORMAT", 2)
        (tmp_path / "old.zip").write_bytes(archive.pack("old", old))
    return engine.world(engine.import_files([tmp_path / "old.zip"], uuid4().hex)[0].world)


def history_of(world):
    return world._stored.read(lambda view: view.history())


def leaks(history):
    shown = [version.record for version in history.versions if isinstance(version.record, Entity | Situation)]
    return {record.id for record in shown if "canary" in record.model_dump_json().lower()}


def test_no_version_keeps_the_prose_and_nothing_else_changes(world, old):
    new = history_of(world)
    assert leaks(old) == {"marta", "hero", "inn", "quay", "flood", "Flood", "zoë", "saltmarsh", "the bell"}
    assert (leaks(new), [change.summary for change in new.changes]) == (
        set(),
        [change.summary for change in old.changes],
    )
    mendable = {"description", "traits", "statement", "imported", "file"}
    for before, after in zip(
        old.versions, [kept for kept in new.versions if kept.record.record != "step"], strict=True
    ):
        assert before.model_dump(exclude={"record": mendable}) == after.model_dump(exclude={"record": mendable})
    assert world.query("MATCH (n {world: $world}) WHERE n.name CONTAINS 'canary' RETURN n").rows == ()
    for tick in range(2, len(new.changes) + 1):
        assert "canary" not in world.handout("Hero", at=tick).model_dump_json().lower()


def test_what_the_author_wrote_is_kept(world):
    records = state(world)
    described = {id: record.description for id, record in records.items() if getattr(record, "description", None)}
    assert described == {
        "entity:ines": "A clerk.",
        "entity:olaf": "A smith with one eye.",
        "entity:fair": "The town held its fair.",
        "entity:bram": "A bailiff.",
        "entity:quay": "A stone quay.",
    }
    assert (records["entity:marta"].traits, records["entity:zoë"].traits) == (("brisk",), ())
    statements = records["situation:Fair"].statement, records["situation:Flood"].statement
    assert statements == ("Fair: The town held its fair.", "Flood took place.")
    assert {note.id for note in records.values() if isinstance(note, Note) and not note.imported} == {"ines", "bram"}


def test_importing_the_same_files_again_changes_nothing_and_nor_does_undo_bring_the_prose_back(engine, world, bibles):
    before = history_of(world)
    for name in FILES:
        assert engine.import_files([bibles / name], world.name)[0].changed == 0
    assert history_of(world) == before
    for step in (world.undo, world.undo, world.redo, world.redo):
        step()
    assert leaks(history_of(world)) == set()
    marta = bibles / "vault/People/Marta.md"
    marta.write_text(marta.read_text(encoding="utf-8") + "\nPublic: An innkeeper.\n", encoding="utf-8")
    engine.import_files([bibles / "vault"], world.name)
    assert state(world)["entity:marta"].description == "An innkeeper."


def test_an_export_from_before_the_upgrade_brings_only_its_edits(engine, world, bibles):
    text = (bibles / "exported.yaml").read_text(encoding="utf-8")
    (bibles / "copy.yaml").write_text(text.replace("To leave", "To stay"), encoding="utf-8")
    engine.import_files([bibles / "copy.yaml"], world.name)
    assert (leaks(history_of(world)), state(world)["entity:ines"].goal) == (set(), "To stay")


@pytest.mark.parametrize("writes", [1, 3, 4, 6])
def test_an_interrupted_upgrade_is_finished_later(engine, old, monkeypatch, writes):
    name, rewrite, done = stored_in_format_2(engine, old), upgrading._rewrite, []

    def interrupted(view, rows):
        if any(rows):
            if len(done) == writes:
                raise KeyboardInterrupt
            done.append(rows)
        rewrite(view, rows)

    with monkeypatch.context() as patch:
        patch.setattr(upgrading, "SUBJECTS_AT_ONCE", 4)
        patch.setattr(upgrading, "_rewrite", interrupted)
        with pytest.raises(KeyboardInterrupt):
            engine.world(name)
    upgraded, expected = history_of(engine.world(name)), with_steps(migration.migrated(old))
    assert (upgraded.changes, set(upgraded.versions)) == (expected.changes, set(expected.versions))
    assert [info.format for info in engine._wiring.catalogue.worlds() if info.name == name] == [FORMAT]


@pytest.mark.parametrize(
    ("file_name", "notes", "kept"),
    [
        ("world.yaml", "A smith.\nHe is a wolf.", True),
        ("cast.xlsx", "A smith.\nHe is a wolf.", True),
        ("world.json", "A smith. He is a wolf.", True),
        ("world", "He is a wolf.", True),
        ("book.json", "A smith.\nHe is a wolf.", False),
        ("card.PNG", "A smith.", False),
        ("Olaf.md", "A %%big%% smith.", False),
        ("Campaign v1.2", "A smith.", False),
    ],
)
def test_a_source_is_told_by_its_name_and_its_shape(file_name, notes, kept):
    file = WorldFile(characters=[{"name": "Olaf", "description": "A smith.", "notes": notes}])
    prose = migration.Prose()
    prose.learn(Source(id="1", file=file.model_dump_json(exclude_defaults=True)), file_name)
    olaf = Entity(id="olaf", kind="character", name="Olaf", description="A smith.")
    assert (prose.mended(olaf) == olaf) is kept
