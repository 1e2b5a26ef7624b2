"""The kit, in Neo4j Browser in a real Chromium."""

import zipfile

import pytest
from test_story import write

from scripted import Puppet
from untold import Models, StoryOptions
from untold.schema.steps import Forget, Tell, Witness

ODD = 'Zoë "Z" \\u0022 O\'Neil; onload=x </pre><b>`&#'


@pytest.fixture
def told(engine, lighthouse, tmp_path):
    """A world with an answer to every question."""
    (path := tmp_path / "ties.yaml").write_text("relations: [{who: Isolde, is: daughter, of: Corwin}]")
    engine.import_files([path], lighthouse.name)
    write(engine, lighthouse, scenes=2, story="Aside", cast=["Pell", "Corwin"], leave_open=True)
    engine.plan(StoryOptions(story="Fog", scenes=8, seed=1, plan={"rounds": 0}), lighthouse.name, Models(Puppet()))
    lighthouse.resume("fog", 1, models=Models(Puppet()))
    lighthouse.record(Witness(witness="log-on-desk", by=["Maren"]))
    lighthouse.record(Tell(tell="unsigned-letter", speaker="Isolde", to=["reader of aside"]))
    lighthouse.record(Forget(forget="unsigned-letter", by=["Corwin"]))
    return lighthouse


@pytest.fixture
def managed(engine):
    if engine.settings.neo4j_uri:
        pytest.skip("Only the managed server serves the kit")


def test_it_logs_in_draws_the_world_and_answers_every_question(managed, told, page):
    page.goto(told.browser().link)
    page.locator("svg g.node").first.wait_for()
    assert told.browser().password not in page.url
    fills = page.locator("svg g.relationship path").evaluate_all("all => all.map(each => each.getAttribute('fill'))")
    assert {"#1b7a5a", "#2a6fb8", "#c98a00", "#c0392b"} <= set(fills)
    asked = 0
    for slide in range(1, 6):
        page.get_by_test_id(f"pagination-{slide}").click()
        for query in page.locator("pre.runnable").all():
            query.locator("i").click()
            frame = page.get_by_test_id("frame").first
            frame.get_by_test_id("frameCommand").filter(
                has_text=query.text_content().strip().splitlines()[0]
            ).wait_for()
            frame.locator("svg g.node, table tbody td").or_(frame.get_by_text("no records")).or_(
                frame.get_by_text("ERROR", exact=True)
            ).first.wait_for()
            assert frame.locator("svg g.node, table tbody td").count(), frame.inner_text()
            frame.locator("[title=Close]").click()
            asked += 1
    assert asked == 22


def test_the_plain_address_asks_for_the_password(managed, lighthouse, page):
    login = lighthouse.browser()
    page.goto(login.url)
    page.get_by_test_id("username").fill(login.username)
    page.get_by_test_id("password").fill(login.password)
    page.get_by_test_id("connect").click()
    page.locator("svg g.node").first.wait_for()
    assert page.request.get(login.url.rsplit("/", 2)[0] + "/guide.html").status == 404


def test_the_exported_kit_keeps_names_as_text(engine, make, tmp_path):
    situations = [{"id": ODD, "statement": "It rained.", "knows": [ODD]}]
    world = make({"characters": [{"name": ODD}, "Bram"], "situations": situations}).fork(ODD)
    with zipfile.ZipFile(world.export_kit(tmp_path / "kit.zip")) as kit:
        assert {"untold.grass", "guide.html"} < set(kit.namelist())
        assert "<b>`" not in kit.read("guide.html").decode()
        assert "onload=" not in kit.read("guide.html").decode()
        (holders,) = (kit.read(name).decode() for name in kit.namelist() if "holders" in name)
    assert world.query(holders).rows[0]["who"]["name"] == ODD
    engine.delete(ODD)
