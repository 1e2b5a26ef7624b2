"""An evaluation: what is asked for, what a judge proposes, and what is found."""

from typing import Annotated, Literal, get_args

from pydantic import Field

from untold.schema.fields import Text, Written
from untold.schema.proposals import Proposed, at_most
from untold.schema.records import Frozen
from untold.schema.results import Stoppable, Usage

Baseline = Literal["alone", "one-prompt", "outline"]
Ablation = Literal["no-perspectives", "random-focus", "no-gate", "binary-edges", "no-plan"]
Method = Literal["untold", Baseline, Ablation]
METHODS: tuple[Method, ...] = get_args(Method)

# Each measure's heading and format.
COLUMNS = {
    "words": ("Words", "{:,.0f}"),
    "calls": ("Calls", "{:.1f}"),
    "prompt_tokens": ("Prompt tokens", "{:,.0f}"),
    "completion_tokens": ("Written tokens", "{:,.0f}"),
    "distinct_2": ("Distinct-2", "{:.3f}"),
    "self_bleu": ("Self-BLEU", "{:.3f}"),
    "conflicts": ("Conflicts", "{:.1f}"),
    "conflict_density": ("Conflicts per 10,000 words", "{:.1f}"),
}


class EvalOptions(Written):
    premises: Annotated[tuple[Annotated[Text, Field(min_length=1, max_length=8000)], ...], Field(max_length=1000)] = ()
    scenes: Annotated[int, Field(ge=2, le=100)] = 4
    words: Annotated[int, Field(ge=100)] | None = None
    ablations: Annotated[int, Field(ge=0)] = 3  # On how many of the premises.
    methods: tuple[Method, ...] = METHODS
    seed: Annotated[int, Field(ge=0, lt=2**31)] = 1


class Entry(Frozen):
    """One premise, written in one way."""

    number: int
    method: Method
    text: str
    usage: Usage
    stopped: str | None = None  # Why the method couldn't finish it.


class ProposedConflict(Proposed):
    earlier: int
    later: int
    why: str = ""


class ProposedConflicts(Proposed):
    conflicts: Annotated[tuple[ProposedConflict, ...], at_most(20)]


class ProposedComparison(Proposed):
    """FossilWriter's five dimensions, then PLOTTER's."""

    plot_coherence: str = ""
    world_consistency: str = ""
    character_consistency: str = ""
    engagement: str = ""
    creativity: str = ""
    narrative: str = ""
    theme: str = ""
    characterisation: str = ""
    dramatic_engagement: str = ""
    premise_fidelity: str = ""


class Estimate(Frozen):
    """With its 95% confidence interval, from `n` premises."""

    mean: float
    low: float
    high: float
    n: int


class Measures(Frozen):
    """One method's, over the premises that it was run on."""

    method: Method
    stories: int
    finished: int
    means: dict[str, Estimate]
    planted: int
    surfaced: int
    leaked: int


class Comparison(Frozen):
    """Untold's win rate on each dimension: wins and half the ties. `missing` counts premises with no usable verdict."""

    against: Method
    wins: dict[str, Estimate]
    missing: dict[str, int]


class Evaluation(Stoppable):
    model: str
    options: EvalOptions
    baselines: tuple[Measures, ...]
    ablations: tuple[Measures, ...]  # With Untold's own again, on just their premises.
    unwritten: tuple[str, ...] = ()  # Premises from which no world has been drawn.
    judge: str = ""
    exam: str = ""  # Why the judge failed its test, if it did.
    comparisons: tuple[Comparison, ...] = ()
    usage: Usage = Field(default_factory=Usage)
