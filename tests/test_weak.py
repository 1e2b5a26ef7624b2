"""Reading with a small model, by small questions, and with none."""

from pathlib import Path

import pytest
import yaml
from conftest import stances

from scripted import Puppet, gullible
from scripted.weak import yes_man
from untold.engine.api import Models, typed_manuscript
from untold.engine.llm.asking import Asker
from untold.engine.llm.model import Meter
from untold.engine.reading.gate.admission import admit
from untold.engine.reading.weak.interview import QUESTIONS_PER_STRETCH
from untold.engine.reading.weak.questions import NONE
from untold.engine.reading.weak.reader import WeakReader
from untold.engine.world.from_file import opening
from untold.engine.world.snapshot import Snapshot
from untold.schema.progress import ignore_progress
from untold.schema.readings import Passage
from untold.schema.settings import Rules
from untold.schema.steps import Tell, against, learners
from untold.schema.worldfile import WorldFile

ORCHARD = Path(__file__).parents[1] / "benchmarks" / "scenes" / "orchard.yaml"
HESTER, WALTER, LOTTIE, JUDITH = "hester crane", "walter crane", "lottie marsh", "judith orme"
CONTROLS = 4

TOLD = 'Walter shut the door.\n\n"The bank has had the deeds since March," Hester said.\n\n"All of it?" he asked.'
THIRD = f"Lottie gathered up the plates and went to the scullery.\n\n{TOLD}"


@pytest.fixture(scope="module")
def snapshot():
    file = WorldFile.model_validate(yaml.safe_load(ORCHARD.read_bytes()))
    return Snapshot(opening(file, Snapshot(), Rules()).values())


def small(answers=None, **script):
    model = Puppet(**script)
    model.sees_through = {"the deeds": "mortgaged", "your mother": "daughter"}
    model.answers = answers or {}
    return model


def weak_reader(model, listen=ignore_progress, entailment=None):
    return WeakReader(model and Asker(model, Meter(), Path("no-overrides"), listen), listen, entailment)


def verdict_of(text, snapshot, reader):
    cast = reader.cast(Passage(text, ()), snapshot)
    present = tuple(entity.id for person in cast.people if (entity := snapshot.names.resolve(person.name)).living)
    passage = Passage(text, present, situations=tuple(snapshot.situations), authored=True)
    return admit(passage, reader.read(passage, snapshot), snapshot, Rules())


def learned(verdict):
    return {(id, step.situation) for step in verdict.steps for id in learners(step)}


def test_a_paraphrase_is_told_and_cited_but_is_no_clean_bill(snapshot):
    verdict = verdict_of(TOLD, snapshot, weak_reader(small()))
    (step,) = verdict.steps
    assert (step.speaker, step.to, step.situation) == (HESTER, (WALTER,), "mortgage")
    assert "the deeds" in step.quote
    assert not verdict.judged


@pytest.mark.parametrize(
    ("answers", "to", "unseen"),
    [
        ({}, {WALTER, LOTTIE}, set()),
        ({("before", "Lottie"): "leaves"}, {WALTER}, set()),
        ({("before", "Lottie"): "sleeps"}, {WALTER}, set()),
        ({("whereabouts", "Lottie"): "away"}, {WALTER}, set()),
        ({("whereabouts", "Lottie"): "hidden"}, {WALTER}, {LOTTIE}),
    ],
)
def test_a_third_person_hears_only_if_both_questions_say_so(snapshot, answers, to, unseen):
    (step,) = verdict_of(THIRD, snapshot, weak_reader(small(answers))).steps
    assert (set(step.to), set(step.unseen)) == (to, unseen)


def test_whoever_comes_in_afterwards_is_not_told(snapshot):
    verdict = verdict_of(f"{TOLD}\n\nLottie came in with the lamp.", snapshot, weak_reader(small()))
    assert learned(verdict) == {(WALTER, "mortgage")}


def test_an_eavesdropper_may_be_shown_only_afterwards(snapshot):
    text = f"{TOLD}\n\nBehind the door, Lottie had caught every word."
    (step,) = verdict_of(text, snapshot, weak_reader(small({"newcomer": "overhears"}))).steps
    assert (step.to, step.unseen) == ((WALTER,), (LOTTIE,))


def test_a_scene_can_hold_two_disclosures(snapshot):
    text = (
        '"I am your mother," said Judith.\n\n"And the cider is half water," Lottie said. "Abel waters down the cider."'
    )
    verdict = verdict_of(text, snapshot, weak_reader(small()))
    assert learned(verdict) == {(LOTTIE, "daughter"), (JUDITH, "watered")}


def test_an_untagged_line_goes_to_whoever_could_know_it(snapshot):
    text = 'Hester, Walter and Lottie sat late.\n\n"The bank has the deeds."\n\nWalter put down his fork.'
    verdict = verdict_of(text, snapshot, weak_reader(small({"speaker": "Walter"})))
    assert ([step.speaker for step in verdict.steps], verdict.faults) == ([HESTER], ())


def test_a_statement_that_had_to_be_picked_is_dropped_unless_the_scene_shows_it(snapshot):
    model = small()
    assert learned(verdict_of('Walter sat.\n\n"Cold, for May," said Hester.', snapshot, weak_reader(model))) == set()
    pick, confirmation = model.inputs("question")[CONTROLS:]
    assert NONE not in pick.options
    assert confirmation.statement in pick.options


def test_a_denial_is_recorded_as_one(snapshot):
    text = 'Walter waited.\n\n"I have not mortgaged the orchard to the bank," said Hester.'
    (step,) = verdict_of(text, snapshot, weak_reader(small({"denial": "denies"}))).steps
    assert against(step)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Over supper Hester told Walter that the bank held the deeds.", {(WALTER, "mortgage")}),
        ("Walter opened the desk. The bank wrote that it held the deeds.", {(WALTER, "mortgage")}),
        ("Hester thought of the deeds, lying in the bank. Walter passed the salt.", set()),
        ('"Does the bank hold the deeds?" Walter asked. Hester sipped her tea.', set()),
        ('Walter looked up.\n\n"It is about the deeds, I have—" Hester began.', set()),
    ],
)
def test_reports_and_letters_teach_and_thoughts_and_questions_do_not(snapshot, text, expected):
    verdict = verdict_of(text, snapshot, weak_reader(small()))
    assert (learned(verdict), verdict.faults) == (expected, ())


@pytest.mark.parametrize(
    ("text", "answers", "faults"),
    [
        ('Hester came in.\n\n"So the bank has the deeds," said Lottie.', {}, ["leak"]),
        ("Judith walked home, thinking of the deeds.", {"narration": "knows"}, ["leak"]),
        ("Judith walked home. She knew that the deeds were gone.", {"narration": "tells"}, ["leak"]),
        ("Judith walked home. Far off, clerks gossiped of the deeds.", {"narration": "tells"}, []),
        ("Abel stopped the cart. Samuel passed down the baskets.", {}, ["dead"]),
        ("Abel dozed off. Samuel rose from the pond, streaming.", {"dead": "dream"}, []),
        ("Abel sighed. Samuel used to pass down the baskets.", {}, []),
        ("Hester had never been blind.", {"possible": "impossible", "clash": "clashes"}, ["contradiction"]),
        ("Hester, being blind, felt for her cup.", {"possible": "impossible"}, []),
    ],
)
def test_faults(snapshot, text, answers, faults):
    assert [fault.kind for fault in verdict_of(text, snapshot, weak_reader(small(answers))).faults] == faults


@pytest.mark.parametrize("reply", [yes_man, "Yes, certainly.", {"answer": "Z"}])
def test_a_model_that_fails_the_controls_is_asked_nothing_more(snapshot, reply):
    notices, model = [], small(question=[reply])
    reader = weak_reader(model, notices.append)
    assert learned(verdict_of(TOLD, snapshot, reader)) == set()
    plainly = 'Walter sat.\n\n"I have mortgaged the orchard to the bank," said Hester.'
    assert learned(verdict_of(plainly, snapshot, reader)) == {(WALTER, "mortgage")}
    assert len(notices) == 1


def test_an_answer_may_be_more_than_its_letter(snapshot):
    def wordy(request):
        return {"answer": f"({small().question(request)['answer'].lower()}) That one."}

    assert learned(verdict_of(TOLD, snapshot, weak_reader(small(question=[wordy] * 9)))) == {(WALTER, "mortgage")}


def test_a_long_part_is_asked_about_in_stretches_and_the_controls_only_once(snapshot):
    model = small()
    reader = weak_reader(model)
    weather = "The rain went on all afternoon, and Hester listened to it running in the gutters and the butt.\n\n"
    assert learned(verdict_of(weather * 70 + TOLD, snapshot, reader)) == {(WALTER, "mortgage")}
    questions = model.inputs("question")[CONTROLS:]
    assert len(questions) <= 2 * QUESTIONS_PER_STRETCH
    assert max(len(question.lines) for question in questions) < 20
    model.requests.clear()
    verdict_of("Walter whistled.", snapshot, reader)
    assert [question.kind for question in model.inputs("question")] == ["statement", "shown"]


def test_a_plan_that_is_plainly_carried_out_needs_no_questions(snapshot):
    planned = Tell(tell="mortgage", speaker=HESTER, to=[WALTER])
    for text, asked in (('Walter sat. "I have mortgaged the orchard to the bank," said Hester.', False), (TOLD, True)):
        model, passage = small(), Passage(text, (HESTER, WALTER), WALTER, (planned,), ("mortgage",))
        assert admit(passage, weak_reader(model).read(passage, snapshot), snapshot, Rules()).happened
        assert bool(model.requests) == asked


def test_the_entailment_model_reads_beside_a_model_that_can_answer_nothing(snapshot):
    def entailment(pairs):
        return [(float("deeds" in text and "mortgaged" in statement), 0.0) for text, statement in pairs]

    reader = weak_reader(None, entailment=entailment)
    assert learned(verdict_of(TOLD, snapshot, reader)) == {(WALTER, "mortgage")}
    slip = verdict_of('"So the bank has the deeds," said Lottie to Hester.', snapshot, reader)
    assert [(fault.kind, fault.character) for fault in slip.faults] == [("leak", LOTTIE)]


def test_a_reader_that_misreads_in_two_runs_goes_straight_to_small_questions(engine, make):
    for run, whole_readings in enumerate((True, True, False)):
        world, model = make(ORCHARD), small(study=[gullible] * 3)
        engine.read(typed_manuscript(f"{TOLD} It was {run + 2} o'clock."), world.name, models=Models(model))
        assert "mortgage" in stances(world, "Walter")
        assert bool(model.inputs("study")) == whole_readings


def test_one_bad_run_does_not_shut_a_capable_reader_out(engine, make):
    engine.read(typed_manuscript(TOLD), make(ORCHARD).name, models=Models(small(study=[gullible] * 3)))
    assert engine.read(typed_manuscript(TOLD), make(ORCHARD).name, models=Models(small())).judged == 1
