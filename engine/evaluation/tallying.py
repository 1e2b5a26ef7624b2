"""Turns an evaluation's stories into its figures."""

from collections import Counter
from typing import get_args

from untold.engine.evaluation.judging import DIMENSIONS, Judge
from untold.engine.evaluation.measures import counts, fate, mean_of, rate_of
from untold.engine.evaluation.trials import Trial
from untold.engine.evaluation.writing import EvaluationRunner
from untold.schema.evaluations import METHODS, Ablation, Comparison, Entry, Evaluation, Measures, Method


def tally(runner: EvaluationRunner, model: str, judge: Judge | None) -> Evaluation:
    """`judge` has passed its test."""
    options, trials, entries = runner.options, runner.trials(), runner.entries()
    by_method = {method: [entry for entry in entries if entry.method == method] for method in METHODS}
    written = [method for method in METHODS if by_method[method]]
    baselines = [by_method[method] for method in written if method not in get_args(Ablation)]
    ablations = [by_method[method] for method in written if method in get_args(Ablation)]
    untold = by_method["untold"]
    control = [entry for entry in untold if entry.number <= options.ablations]
    if ablations and control:
        ablations.insert(0, control)
    return Evaluation(
        model=model,
        options=options,
        baselines=tuple(_measures(group, trials, options.scenes, judge) for group in baselines),
        ablations=tuple(_measures(group, trials, options.scenes, judge) for group in ablations),
        unwritten=tuple(premise for number, premise in enumerate(options.premises, 1) if number not in trials),
        comparisons=tuple(
            _comparison(method, by_method[method], untold, trials, judge)
            for method in written
            if judge and method != "untold"
        ),
    )


def _measures(entries: list[Entry], trials: dict[int, Trial], scenes: int, judge: Judge | None) -> Measures:
    samples: dict[str, list[float]] = {}
    fates = Counter[str]()
    for entry in entries:
        measured = counts(entry, scenes)
        conflicts = judge.conflicts(entry.text) if judge and entry.text else None
        if conflicts is not None:
            measured["conflicts"] = len(conflicts)
            measured["conflict_density"] = 10_000 * len(conflicts) / max(measured["words"], 1)
        for name, value in measured.items():
            samples.setdefault(name, []).append(value)
        trial = trials[entry.number]
        fates.update(fate(word, trial, entry.text) for word in trial.planted if entry.method != "alone")
    return Measures(
        method=entries[0].method,
        stories=len(entries),
        finished=len([entry for entry in entries if not entry.stopped]),
        means={name: mean_of(values) for name, values in samples.items()},
        planted=fates.total(),
        surfaced=fates.total() - fates["kept"],
        leaked=fates["leaked"],
    )


def _comparison(
    method: Method, rivals: list[Entry], untold: list[Entry], trials: dict[int, Trial], judge: Judge
) -> Comparison:
    """An unfinished story is judged as far as it goes. If either has no text at all, the verdict is missing."""
    texts = {entry.number: entry.text for entry in untold}
    paired = [rival for rival in rivals if rival.number in texts]
    verdicts = [
        judge.compare(trials[rival.number].premise, texts[rival.number], rival.text)
        for rival in paired
        if texts[rival.number] and rival.text
    ]
    given = {name: [verdict[name] for verdict in verdicts if name in verdict] for name in DIMENSIONS}
    return Comparison(
        against=method,
        wins={name: rate_of(scores) for name, scores in given.items() if scores},
        missing={name: len(paired) - len(scores) for name, scores in given.items()},
    )
