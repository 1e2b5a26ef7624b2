"""Runs a user's own Cypher, which may only read the graph."""

import math
import re
from collections.abc import Iterator
from typing import Any

import neo4j
from neo4j.exceptions import ClientError, DatabaseError, TransientError
from neo4j.graph import Node, Path, Relationship

from untold.engine.store.stored import StoredWorld
from untold.schema.errors import InputError
from untold.schema.results import Rows

MOST_CHARACTERS = 8_000_000  # In all of an answer.
FETCHED = 25  # Rows at a time. Those that are fetched must be received, however large.

_HARMLESS = re.compile(
    r"db\.(labels|relationshipTypes|propertyKeys|index\.fulltext\.queryNodes"
    r"|schema\.(visualization|nodeTypeProperties|relTypeProperties))\("
)


def inquire(store: StoredWorld, cypher: str, limit: int, seconds: float) -> Rows:
    """On a user's server we control no settings, and escapes defeat keyword filters. So the plan is inspected."""
    functions = [row["name"] for row in store.connection.run("setup/functions")]
    parameters = {"world": store.name}

    def ask(_: object) -> Rows:
        with store.connection.session(default_access_mode=neo4j.READ_ACCESS, fetch_size=FETCHED) as session:
            transaction = session.begin_transaction(timeout=seconds)
            try:
                _inspect(transaction.run(f"EXPLAIN {cypher}", parameters).consume(), functions)
                result = transaction.run(cypher, parameters)
                return _rows(result, limit)
            except (DatabaseError, TransientError) as error:
                if "memory" not in f"{error.code} {error.message}".lower():
                    raise
                raise InputError("The query needs more memory than Neo4j has. Ask for less.") from error
            except ClientError as error:
                if "TimedOut" in (error.code or ""):
                    raise InputError(
                        f"The query ran past {seconds:g} s. Narrow it, or give it longer.", "longer_timeout"
                    ) from error
                raise InputError(f"Neo4j can't run that: {error.message}".replace("EXPLAIN ", "")) from error
            finally:
                transaction.close()

    return store.read(ask)


def _rows(result: neo4j.Result, limit: int) -> Rows:
    columns, rows, size = tuple(result.keys()), list[dict[str, Any]](), 0
    for record in result:
        row = _plain(dict(record))
        size += len(str(row))
        if size > MOST_CHARACTERS and not rows:
            raise InputError(f"One row of the answer passes the limit of {MOST_CHARACTERS // 10**6} MB. Ask for less.")
        if size > MOST_CHARACTERS or len(rows) == limit:
            return Rows(columns=columns, rows=tuple(rows), truncated=True)
        rows.append(row)
    return Rows(columns=columns, rows=tuple(rows), truncated=False)


def _inspect(summary: neo4j.ResultSummary, functions: list[str]) -> None:
    for operator, details in _operators(summary.plan or {}):
        if operator.startswith("LoadCSV"):
            raise InputError("A query can't read files or fetch addresses.")
        called = any(re.search(rf"\b{re.escape(name)}\s*\(", details.replace("`", ""), re.I) for name in functions)
        if called or (operator.startswith("ProcedureCall") and not _HARMLESS.match(details)):
            raise InputError(
                "A query can call only built-in functions, and procedures that describe or search the graph."
            )
        if operator.startswith(("Show", "Terminate", "Administration")):
            raise InputError("A query can only read the graph, not administer the server.")
    if summary.query_type != "r" or not summary.plan:
        raise InputError("A query can only read. To change a world, import a file or record a step.")


def _operators(plan: dict[str, Any]) -> Iterator[tuple[str, str]]:
    yield plan.get("operatorType", ""), plan.get("args", {}).get("Details", "")
    for child in plan.get("children", ()):
        yield from _operators(child)


def _plain(value: Any) -> Any:
    """A value as JSON can hold it."""
    match value:
        case Relationship():
            return {"type": value.type, **_plain(dict(value))}
        case Node() | dict():
            return {key: _plain(item) for key, item in value.items()}
        case Path():
            steps = [part for pair in zip(value.relationships, value.nodes[1:], strict=True) for part in pair]
            return _plain([value.start_node, *steps])
        case list():
            return [_plain(item) for item in value]
        case float() if not math.isfinite(value):
            return str(value)
    return value if isinstance(value, str | int | float | None) else str(value)
