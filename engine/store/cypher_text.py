"""The engine's own queries with their parameters written in, so that they can be run anywhere."""

import json
import re
from collections.abc import Mapping, Sequence
from functools import reduce
from typing import Any

from untold.cypher import query
from untold.schema.settings import Rules

ALL = 2**31 - 1
# A thread's ceiling counts a stance this strong as certain. Ceilings are stored, so this can't be a setting.
SURE = 0.7

_COMMENT = re.compile(r"^ *//.*\n", re.M)
_PARAMETER = re.compile(r"\$(\w+)(?:\.(\w+))?")


def thread_parameters(rules: Rules) -> dict[str, Any]:
    """The parameters with which the query `threads` weighs every thread for everyone."""
    steepest = max(rules.awareness_gap, 2 * rules.belief_gap, rules.confidence_gap, 1e-9)
    narrowing = {"cast": None, "only": None, "about": (), "unsettled": False, "least": 0, "sample": ALL}
    return {"rules": rules.model_dump(), "steepest": steepest, **narrowing}


def spelled_out(heading: str, names: Sequence[str], parameters: Mapping[str, Any]) -> str:
    """Some queries as one, each working on the rows of the last, with a heading in place of their comments."""

    def value(found: re.Match[str]) -> str:
        return _literal(parameters[found[1]][found[2]] if found[2] else parameters[found[1]])

    first, *others = (_COMMENT.sub("", query(name)).strip() for name in names)
    text = reduce(lambda earlier, later: f"CALL () {{\n{earlier}\n}}\n{later}", others, first)
    one_line = " ".join(heading.replace("\\", " ").split())  # Cypher reads escapes even in a comment.
    return f"// {one_line}\n{_PARAMETER.sub(value, text)}"


def _literal(value: object) -> str:
    """Cypher reads \\u escapes before it reads strings, so no "u" may follow a backslash."""
    if isinstance(value, str) and "\\u" in value:
        return "(" + " + ".join(map(_literal, re.split(r"(?<=\\)(?=u)", value))) + ")"
    if isinstance(value, dict):
        return "{" + ", ".join(f"`{key}`: {_literal(inner)}" for key, inner in value.items()) + "}"
    return json.dumps(value, ensure_ascii=False)
