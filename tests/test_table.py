"""Talking with a character, and preparing a session."""

import pytest
from conftest import stances

from scripted import Puppet, served
from untold.engine.api import Models
from untold.schema.errors import InputError


def test_a_character_is_shown_only_what_they_know_and_gives_the_cover_story(lighthouse):
    before = lighthouse.log()
    lighthouse.talk("Corwin", "Maren", models=Models(model := Puppet())).ask("Did the lamp burn all night?")
    (request,) = model.asked("talk")
    assert "Rusk was too drunk to see the light." in request
    assert not any(
        secret in request for secret in ("let the light go out", "blind", "sand", "unsigned", "behind the drums")
    )
    assert lighthouse.log() == before


def test_a_secret_is_not_kept_from_someone_who_shares_it(lighthouse):
    assert "let the light go out" in lighthouse.talk("Corwin", "Isolde", models=Models(Puppet())).ask("What now?").text


def test_a_recorded_lie_reaches_the_world_and_can_be_undone(make):
    world = make("""
        characters: [Bram, {name: Brannoc, player: true}]
        groups: [{name: Party, members: Brannoc}]
        situations:
          - {id: well, statement: Bram poisoned the well., kind: crime, by: Bram}
          - {id: drought, statement: A drought spoiled the water., truth: false, contradicts: well}
    """)
    model = Puppet()
    model.script["reading"] = [lambda request: "Not JSON"]
    answer = world.talk("Bram", "Party", record=True, models=Models(model)).ask("What happened to the water?")
    assert [(news.character, news.stance, news.id) for news in answer.learned] == [("Brannoc", "believes", "drought")]
    assert world.why("Brannoc", "drought").links[0].lie
    world.undo()
    assert stances(world, "Brannoc") == {}
    with pytest.raises(InputError, match="never voices"):
        world.talk("Brannoc")


def test_a_conversation_remembers_its_turns(cli, lighthouse):
    with served(model := Puppet(talk=["Aye.", "Nay."])) as (url, _):
        result = cli("talk", "Pell", "--model", "m", input="Cold?\nHungry?\n", env={"OPENAI_BASE_URL": url})
    assert result.stdout == "Pell Harker: Aye.\nPell Harker: Nay.\n"
    assert model.inputs("talk")[1].turns == (("Cold?", "Aye."),)


def test_prep_lists_what_is_ripe_and_what_each_hides_and_gets_wrong(cli, lighthouse):
    prep = lighthouse.prep(["Maren"])
    assert prep.ripe[0].id == "light-out"
    corwin, pell = (next(each for each in prep.characters if name in each.name) for name in ("Corwin", "Pell"))
    assert [each.id for each in corwin.hides] == ["light-out", "going-blind"]
    assert [each.id for each in corwin.gets_wrong] == ["log-on-desk"]
    assert [each.id for each in pell.knows] == ["going-blind", "log-in-store"]
    assert "Hides: Pell sells" in cli("prep", "--for", "Maren").stdout
