"""The engine's own queries with their parameters written in, so that they can be run anywhere."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any

from untold.cypher import query
from untold.schema.settings import Rules

ALL = 2**31 - 1
# A thread's ceiling counts a stance this strong as certain. Ceilings are stored, so this can't be a setting.
SURE = 0.7

_PARAMETER = re.compile(r"\$(\w+)(?:\.(\w+))?")


def thread_parameters(rules: Rules) -> dict[str, Any]:
    """The parameters with which the query `threads` weighs every thread for everyone."""
    steepest = max(rules.awareness_gap, 2 * rules.belief_gap, rules.confidence_gap, 1e-9)
    narrowing = {"cast": None, "only": None, "about": (), "unsettled": False, "least": 0, "sample": ALL}
    return {"rules": rules.model_dump(), "steepest": steepest, **narrowing}


def question(name: str) -> str:
    """The question that heads a query."""
    return query(f"questions/{name}").removeprefix("// ").partition("?")[0] + "?"


def spelled_out(name: str, parameters: Mapping[str, Any]) -> Iterator[tuple[str, str | None]]:
    """A query in pieces: its own text with None, and each value as a literal with the name of its parameter."""
    text, start = query(f"questions/{name}"), 0
    for found in _PARAMETER.finditer(text):
        value = parameters[found[1]][found[2]] if found[2] else parameters[found[1]]
        yield from ((text[start : found.start()], None), (_literal(value), found[1]))
        start = found.end()
    yield text[start:], None


def _literal(value: object) -> str:
    """Cypher reads \\u escapes before it reads strings, so no "u" may follow a backslash."""
    if isinstance(value, str) and "\\u" in value:
        return "(" + " + ".join(map(_literal, re.split(r"(?<=\\)(?=u)", value))) + ")"
    return json.dumps(value, ensure_ascii=False)
