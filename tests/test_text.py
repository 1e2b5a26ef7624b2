"""What code can tell about a text with no model."""

import pytest

from untold.engine.reading.gate.admission import admit
from untold.engine.reading.weak.lines import as_spoken
from untold.engine.reading.weak.plain import plain_reading
from untold.engine.world.snapshot import Snapshot
from untold.engine.world.text.sentences import sentences
from untold.schema.proposals import Claim, ProposedReading
from untold.schema.readings import Passage, Reading
from untold.schema.records import Entity, Situation, Stance
from untold.schema.settings import Rules
from untold.schema.steps import Discover, Tell


def test_sentences_keep_titles_and_speech_tags_whole():
    found = sentences(
        'Mr. Dace rose. "Is it lit?" she asked. “No. It’s out.”\n\n‘Don’t,’ he said. 灯が消えた。彼は黙った。'
    )
    assert [each.spoken for each in found] == ["", '"Is it lit?"', "“No.", "It’s out.”", "‘Don’t,’", "", ""]


@pytest.mark.parametrize(
    ("statement", "line"),
    [
        ("Pell sells Maren's oil.", "I sell your oil."),
        ("Pell Harker is Maren's brother.", "I am your brother."),
        ("Pell kept the gold for himself and his son.", "I kept the gold for myself and my son."),
        ("Rusk sold Pell the names.", "Rusk sold me the names."),
        ("Pell and Rusk lied to Maren.", "Pell and Rusk lied to you."),
    ],
)
def test_a_statement_in_its_speakers_mouth(statement, line):
    assert as_spoken(statement, ["Pell Harker", "Pell"], ["Maren"]) == line


WORLD = Snapshot(
    [
        *(Entity(id=name.lower(), kind="character", name=name) for name in ("Ada", "Bram")),
        Entity(id="tam", kind="character", name="Tam", status="dead"),
        Situation(id="lesson", statement="Bram faked a voice lesson.", involves=["bram"]),
        Situation(id="lie", statement="Bram had a voice.", truth="false", contradicts=["lesson"]),
        Stance(character="bram", situation="lesson", stance="knows", confidence=1),
    ]
)


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ('"I faked a voice lesson," Bram said to Ada.', ["lesson"]),
        ('Ada stared. "I faked a voice lesson," Bram repeated.', ["lesson"]),
        ("Bram admitted to Ada that he had faked the voice lesson.", ["lesson"]),
        ('"Did I fake a voice lesson?" Bram said to Ada.', []),
        ('"I never faked a voice lesson," Bram said to Ada.', []),
        ("Bram thought of the voice lesson that he had faked. Ada sat down.", []),
        ('"I faked a voice lesson," Ada said to Bram.', []),
        ('"Bram faked a voice lesson," said Ada.', ["leak"]),
        ('"Tea," said Tam. Ada and Bram stared.', ["dead"]),
    ],
)
def test_what_is_admitted_with_no_reader(text, found):
    planned = Tell(tell="lesson", speaker="bram", to=["ada"])
    passage = Passage(text, ("ada", "bram"), "ada", (planned,), ("lesson", "lie"))
    verdict = admit(passage, plain_reading(passage, WORLD), WORLD, Rules())
    assert [*(step.situation for step in verdict.steps), *(fault.kind for fault in verdict.faults)] == found


@pytest.mark.parametrize(
    ("text", "leaks"),
    [
        ('Maren waited.\n\n"I sell the Board\'s lamp oil to the fishing boats," said Maren.', ["maren ostby"]),
        ("Maren thought of the lamp oil that she sells to the Board's fishing boats.", ["maren ostby"]),
        ("Maren talked on, while Pell thought of the lamp oil that he sells to the fishing boats.", []),
        ("He lied to Maren about the lamp oil that he sells to the Board's fishing boats.", []),
        ("Maren waited. He had been selling the Board's lamp oil to the fishing boats.", []),
    ],
)
def test_the_viewpoints_secret_in_another_head_is_a_leak(lighthouse, text, leaks):
    world = lighthouse._stored.read(lambda view: view.whole())
    passage = Passage(text, ("pell harker", "maren ostby"), "pell harker", situations=("oil-sold",))
    assert [each.character for each in admit(passage, plain_reading(passage, world), world, Rules()).faults] == leaks


@pytest.mark.parametrize(
    ("present", "kept_from", "invented", "leaks"),
    [(False, False, True, False), (True, False, True, True), (False, True, True, True), (False, False, False, True)],
)
def test_a_correspondent_may_know_what_the_engine_made_up_about_them(present, kept_from, invented, leaks):
    secret = Situation(
        id="mother",
        statement="Edie is Jean's mother.",
        kind="kinship",
        importance=0.9,
        involves=("edie", "jean"),
        concerns=("jean",) if kept_from else (),
        invented=invented,
    )
    world = Snapshot([secret, *(Entity(id=name.lower(), kind="character", name=name) for name in ("Edie", "Jean"))])
    text = 'Edie read it out: "You are my mother, Edie." It was from Jean.'
    passage = Passage(text, ("edie", "jean") if present else ("edie",), situations=("mother",))
    claim = Claim(statement=1, sentence=1, how="told", by=2, to=(1,))
    reading = Reading(ProposedReading(first="", second="", events=(claim,)), ("edie", "jean"), ("mother",))
    verdict = admit(passage, reading, world, Rules())
    assert (bool(verdict.faults), bool(verdict.steps)) == (leaks, not leaks)


@pytest.mark.parametrize(("proof", "planned"), [(True, False), (False, True), (False, False)])
def test_a_stranger_can_tell_what_they_prove_or_the_scene_is_for(proof, planned):
    raft = Situation(id="raft", statement="The crew got into a life raft.", kind="danger")
    world = Snapshot([raft, Entity(id="ishbel", kind="character", name="Ishbel")])
    meant = (Discover(discover="raft", by=("ishbel",)),) if planned else ()
    passage = Passage('"The crew are in the life raft," a voice told Ishbel.', ("ishbel",), planned=meant)
    claim = Claim(statement=1, sentence=1, how="told", to=(1,), proof=proof)
    reading = Reading(ProposedReading(first="", second="", events=(claim,)), ("ishbel",), ("raft",))
    steps = admit(passage, reading, world, Rules()).steps
    assert [step.by for step in steps] == ([("ishbel",)] if proof or planned else [])
