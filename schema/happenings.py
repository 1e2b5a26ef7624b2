"""All that can be stored as a step: those that people write, and three that only the engine makes."""

from functools import lru_cache
from typing import Any, get_args

from untold.schema.records import Frozen, Ids, StoredStep
from untold.schema.steps import Deny, Dies, Discover, Forget, Give, Mark, Set, Tell, Wait, Witness

# What playing a step can change, by each record's key. Of an entity or a situation, only some fields. None is absence.
Cells = dict[str, dict[str, Any] | None]


class Gather(Frozen):
    """A scene begins. Those who notice one another have met."""

    present: Ids = ()
    unnoticed: Ids = ()
    location: str | None = None


class Settle(Frozen):
    """A text decides what was open."""

    settle: str
    true: bool


class Fix(Frozen):
    """Effects with no event to explain them, such as a file's edit of today's state."""

    cells: Cells
    situations: Ids = ()  # Those that its cells are about.
    yields: bool = False  # It only fills in what is still blank.


Happening = Witness | Discover | Tell | Deny | Forget | Set | Give | Dies | Wait | Mark | Gather | Settle | Fix

_BY_VERB = {model.__name__.lower(): model for model in get_args(Happening)}


def verb_of(happening: Happening) -> str:
    return type(happening).__name__.lower()


def as_stored(happening: Happening) -> dict[str, Any]:
    """A step's date is part of its place, and no part of what happens."""
    return {"verb": verb_of(happening), "what": happening.model_dump_json(exclude_defaults=True, exclude={"date"})}


def happening_of(step: StoredStep) -> Happening:
    return _parsed(step.verb, step.what)


@lru_cache(maxsize=4096)
def _parsed(verb: str, what: str) -> Happening:
    happening: Happening = _BY_VERB[verb].model_validate_json(what)
    return happening
