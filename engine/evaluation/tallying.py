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
    by_method = {method: some for method in METHODS if (some := [each for each in entries if each.method == method])}
    ablated = {method: some for method, some in by_method.items() if method in get_args(Ablation)}
    own = [each for each in by_method.get("untold", ()) if each.number <= options.ablations]

    def measured(some: list[Entry]) -> Measures:
        return _measures(some, trials, options.scenes, judge)

    return Evaluation(
        model=model,
        options=options,
        baselines=tuple(measured(some) for method, some in by_method.items() if method not in ablated),
        ablations=tuple(measured(some) for some in (own, *ablated.values()) if some and ablated),
        unwritten=tuple(each for number, each in enumerate(options.premises, 1) if number not in trials),
        comparisons=tuple(
            _comparison(method, some, by_method.get("untold", []), trials, judge)
            for method, some in by_method.items()
            if judge and method != "untold"
        ),
    )


def _measures(entries: list[Entry], trials: dict[int, Trial], scenes: int, judge: Judge | None) -> Measures:
    values: dict[str, list[float]] = {}
    for entry in entries:
        conflicts = judge.conflicts(entry.text) if judge and entry.text else None
        for name, value in (
            counts(entry, scenes) | ({} if conflicts is None else {"conflicts": len(conflicts)})
        ).items():
            values.setdefault(name, []).append(value)
    fates = Counter(
        fate(word, trials[each.number], each.text) for each in entries for word in trials[each.number].planted
    )
    return Measures(
        method=entries[0].method,
        stories=len(entries),
        finished=sum(not each.stopped for each in entries),
        means={name: mean_of(some) for name, some in values.items()},
        planted=fates.total(),
        surfaced=fates.total() - fates["kept"],
        leaked=fates["leaked"],
    )


def _comparison(
    method: Method, others: list[Entry], own: list[Entry], trials: dict[int, Trial], judge: Judge
) -> Comparison:
    """An unfinished story is judged as far as it goes."""
    texts = {each.number: each.text for each in own}
    scores = [
        judge.compare(trials[each.number].premise, texts[each.number], each.text)
        if texts[each.number] and each.text
        else {}
        for each in others
        if each.number in texts
    ]
    given = {name: [each[name] for each in scores if name in each] for name in DIMENSIONS}
    return Comparison(
        against=method,
        wins={name: rate_of(some) for name, some in given.items() if some},
        missing={name: len(scores) - len(some) for name, some in given.items()},
    )
