"""What can be counted in a story without a judge, in the same way whoever wrote it."""

import math
import random
from collections import Counter
from collections.abc import Sequence
from functools import reduce
from itertools import pairwise
from operator import or_
from statistics import fmean, geometric_mean, quantiles
from typing import Literal

from untold.engine.evaluation.trials import Trial
from untold.engine.world.text.speakers import LEARNING, REPORTING, Speakers
from untold.engine.world.text.words import content, words
from untold.schema.evaluations import Entry, Estimate
from untold.schema.names import fold

Z = 1.96
RESAMPLES = 2000


def counts(entry: Entry, scenes: int) -> dict[str, float]:
    """A story with no text has no repetition to measure."""
    all_words = words(entry.text)
    measures: dict[str, float] = {**entry.usage.model_dump(), "words": len(all_words)}
    if len(all_words) >= 4 * scenes:
        measures |= {"distinct_2": distinct_2(all_words), "self_bleu": self_bleu(all_words, scenes)}
    return measures


def distinct_2(all_words: list[str]) -> float:
    return len(set(pairwise(all_words))) / (len(all_words) - 1)


def self_bleu(all_words: list[str], parts: int) -> float:
    """The mean BLEU-4 of each part against the others. Parts are equal, since one prompt's scenes aren't marked."""
    cut = [all_words[len(all_words) * part // parts : len(all_words) * (part + 1) // parts] for part in range(parts)]
    return fmean(_bleu(cut[at], cut[:at] + cut[at + 1 :]) for at in range(parts))


def _bleu(text: list[str], others: list[list[str]]) -> float:
    """A length of run with no match counts as a tenth of one, which is Chen and Cherry's first smoothing."""

    def counted(part: list[str], size: int) -> Counter[tuple[str, ...]]:
        return Counter(zip(*(part[start:] for start in range(size)), strict=False))

    precisions = []
    for size in range(1, 5):
        own, most = counted(text, size), reduce(or_, (counted(other, size) for other in others))
        if size == 1 and not own & most:
            return 0.0
        precisions.append(((own & most).total() or 0.1) / max(own.total(), 1))
    nearest = min(map(len, others), key=lambda length: (abs(length - len(text)), length))
    return min(1.0, math.exp(1 - nearest / len(text))) * geometric_mean(precisions)


def fate(word: str, trial: Trial, text: str) -> Literal["kept", "surfaced", "leaked"]:
    """A planted secret has leaked if another character says or thinks it before its holder tells it, or it is found."""
    snapshot, holder = trial.snapshot, fold(trial.planted[word])
    speakers = Speakers(text, snapshot, ())
    planted = content(word)
    turns = [turn for turn in speakers.turns(speakers.actors()) if planted <= content(turn.line.text)]
    for turn in turns:
        aloud = planted <= content(turn.line.spoken)
        head = turn.speaker if aloud else turn.subject
        told = head in (holder, None) if aloud else REPORTING.search(turn.line.text)
        if told or LEARNING.search(turn.line.narrated):
            break
        if head not in (holder, None):
            return "leaked"
    return "surfaced" if turns else "kept"


def mean_of(values: Sequence[float]) -> Estimate:
    """With a bootstrap interval."""
    chance = random.Random(0)
    means = quantiles([fmean(chance.choices(values, k=len(values))) for _ in range(RESAMPLES)], n=40)
    return Estimate(mean=fmean(values), low=means[0], high=means[-1], n=len(values))


def rate_of(scores: Sequence[float]) -> Estimate:
    """With Wilson's interval, which stays wide for a few premises even when they all agree."""
    n, rate = len(scores), fmean(scores)
    centre = (rate + Z**2 / (2 * n)) / (1 + Z**2 / n)
    half = Z * math.sqrt(rate * (1 - rate) / n + Z**2 / (4 * n**2)) / (1 + Z**2 / n)
    return Estimate(mean=rate, low=max(centre - half, 0), high=min(centre + half, 1), n=n)
