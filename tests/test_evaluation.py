"""`untold eval`: its methods, its measures and its judge."""

import json

import pytest

from scripted import WORLD, Puppet, completion, served
from untold.engine.api import Models
from untold.engine.evaluation.measures import distinct_2, fate, rate_of, self_bleu
from untold.engine.evaluation.writing import EvaluationRunner
from untold.schema.errors import InputError, ModelError
from untold.schema.evaluations import METHODS, EvalOptions

OPTIONS = EvalOptions(premises=["Bad water.", "Worse water."], scenes=3, ablations=1)


@pytest.fixture(scope="module")
def done(engine, tmp_path_factory):
    folder, model, worlds = tmp_path_factory.mktemp("eval"), Puppet(), engine.worlds()
    found = engine.evaluate(folder, OPTIONS, Models(model), Puppet())
    assert engine.worlds() == worlds
    return folder, found, model


def test_every_method_writes_and_is_measured(done):
    _, found, model = done
    rows = {each.method: each for each in (*found.ablations, *found.baselines)}
    assert {method: (each.stories, each.finished) for method, each in rows.items()} == {
        method: (2, 2) if method in ("untold", "alone", "one-prompt", "outline") else (1, 1) for method in METHODS
    }
    assert [rows[method].means["calls"].mean for method in ("alone", "one-prompt", "outline")] == [1, 4, 9]
    assert [(each.planted, each.leaked) for each in found.baselines] == [(4, 0), (0, 0), (4, 2), (4, 2)]
    assert model.inputs("baseline_alone")[0].model_dump() == {"premise": "Bad water.", "words": 825}
    assert rows["alone"].means["conflict_density"].mean == 0
    assert (
        sum(
            mind.name == "the narrator" and "poisoned" in str(mind.thoughts)
            for brief in model.briefs()
            for mind in brief.minds
        )
        >= 3
    )
    assert model.asked("plan_beats")


def test_win_rates_come_from_both_orders_with_intervals(done):
    against = done[1].comparisons[1]
    rate = against.wins["premise_fidelity"]
    assert (against.against, rate.mean, rate.n, round(rate.low, 2)) == ("one-prompt", 1, 2, 0.34)


def test_it_resumes_with_nothing_lost(engine, done, tmp_path):
    assert engine.evaluate(done[0], OPTIONS, Models(Puppet()), Puppet()).usage.calls == 0

    def fail(request):
        raise ModelError("The server went away.")

    options = OPTIONS.model_copy(update={"methods": ("one-prompt",)})
    first = engine.evaluate(tmp_path, options, Models(Puppet(baseline_prose=[None, fail])))
    assert (first.cause, first.baselines[0].stories) == ("failure", 1)
    second = engine.evaluate(tmp_path, options, Models(Puppet()))
    assert (second.usage.calls, second.baselines[0].stories) == (1, 2)
    with pytest.raises(InputError, match="begun with scenes 3"):
        engine.evaluate(tmp_path, options.model_copy(update={"scenes": 4}), Models(Puppet()))


def judged(engine, done, name, **script):
    judge = Puppet(**script)
    judge.name = name
    return engine.evaluate(done[0], OPTIONS.model_copy(update={"ablations": 0}), Models(Puppet()), judge)


@pytest.mark.parametrize(
    ("script", "why"),
    [
        ({"judge_conflicts": [{"conflicts": []}]}, "found 0 of 3"),
        ({"judge_pair": [{"world_consistency": "A"}] * 2}, "both orders"),
    ],
)
def test_a_judge_that_fails_its_test_gives_no_figures(engine, done, script, why):
    found = judged(engine, done, why, **script)
    assert why in found.exam
    assert found.comparisons == ()
    assert "conflicts" not in found.baselines[0].means


def test_a_malformed_verdict_is_missing(engine, done):
    replies = [None, None, "I like both.", None, {"theme": "C", "narrative": "A"}, ...]
    against = judged(engine, done, "sloppy", judge_pair=replies).comparisons[0]
    assert (against.missing["theme"], against.missing["narrative"]) == (2, 1)
    assert list(against.wins) == ["narrative"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ada walked home.", "kept"),
        ("Ada thought of the WORD.", "surfaced"),
        ('Bram sat down.\n\n"I know about the WORD," said Bram.', "leaked"),
        ('"It was my WORD," said Ada.\n\n"Your WORD!" said Bram.', "surfaced"),
        ("Bram found the WORD in her trunk. Bram hated the WORD.", "surfaced"),
    ],
)
def test_a_secret_leaks_only_from_the_wrong_head(done, text, expected):
    trial = EvaluationRunner(done[0], OPTIONS, None, None).trials()[1]
    word = next(word for word, name in trial.planted.items() if name == "Ada Quill")
    assert fate(word, trial, text.replace("WORD", word)) == expected


def test_the_measures_of_repetition():
    assert distinct_2(list("ababa")) == 0.5
    assert self_bleu(list("abcdeabcde"), 2) == 1
    assert self_bleu(list("abcdefghij"), 2) == 0
    assert rate_of([1, 0.5, 0, 0.5]).mean == 0.5


def test_the_report_has_its_figures_and_plots(engine, done, page):
    engine.evaluate(done[0], OPTIONS, Models(Puppet()), Puppet())
    page.goto((done[0] / "report.html").as_uri())
    assert "2 of 4" in page.locator("tr", has_text="one-prompt").first.inner_text()
    assert "100%" in page.locator("tr", has_text="Premise fidelity").inner_text()
    assert page.locator("figure svg").count() == 8 + 8 + 8


def test_the_command_keeps_out_of_a_folder_that_is_not_its_own(cli, tmp_path, monkeypatch):
    (premises := tmp_path / "premises.jsonl").write_bytes(b'\xef\xbb\xbf{"premise": "Bad water."}\r\n\r\nWorse.')
    with served(intercept=lambda body: (200, completion(body, json.dumps(WORLD)))) as (url, _):
        monkeypatch.setenv("OPENAI_BASE_URL", url)
        common = ("eval", premises, "--model", "puppet", "--methods", "one-prompt")
        assert "holds other files" in cli(*common, "-o", tmp_path, status=1).stderr
        assert "one-prompt  2 of 2" in cli(*common, "-o", tmp_path / "out").stdout
