"""Turns an error that ended a sitting early into a part of its result."""

from typing import TypeVar

from pydantic_core import to_jsonable_python

from untold.schema.errors import BudgetError, UntoldError
from untold.schema.results import Failure, Stoppable

S = TypeVar("S", bound=Stoppable)
Stop = UntoldError | KeyboardInterrupt


def failure_of(stop: Stop) -> Failure:
    if isinstance(stop, KeyboardInterrupt):
        return Failure(code="interrupt", message="Interrupted.")
    details = to_jsonable_python(stop.details, fallback=str)
    return Failure(code=stop.code, message=stop.message, remedy=stop.remedy, details=details)


def stopped_by(result: S, stop: Stop | None) -> S:
    """The result, saying what stopped it if anything did."""
    if stop is None:
        return result
    failure = failure_of(stop)
    return result.model_copy(update={"stopped": failure.message, "cause": _cause(stop), "error": failure})


def _cause(stop: Stop) -> str:
    if isinstance(stop, KeyboardInterrupt):
        return "interrupt"
    return "budget" if isinstance(stop, BudgetError) else "failure"
