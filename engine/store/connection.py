"""The connection to a database: setting it up, transactions, and the driver's failures in plain words."""

import logging
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, TypeVar
from urllib.parse import urlsplit

import neo4j
from neo4j.exceptions import AuthError, ConfigurationError, DriverError, Neo4jError, TransientError

from untold.cypher import query
from untold.engine.store.graph import Row
from untold.schema.errors import DatabaseError

T = TypeVar("T")

OLDEST_SERVER = (5, 26)
RETRY_SECONDS = 8

_UNWRITTEN = re.compile("Could not (?:append|apply the) transaction|No space left|not enough space")

# Without a handler of its own, logging prints the driver's retries on the terminal.
logging.getLogger("neo4j").addHandler(logging.NullHandler())


class _RollBackError(Exception):
    """The one way to end a managed transaction without a commit, and so without waiting for the disk."""


class Transaction:
    def __init__(self, inner: neo4j.ManagedTransaction) -> None:
        self._inner = inner

    def run(self, name: str, /, **parameters: Any) -> list[Row]:
        return [dict(row) for row in self._inner.run(query(name), parameters)]


class Connection:
    """After a failure, `revive` is called before the next use. It gets the server going, and gives its address."""

    def __init__(
        self,
        uri: str,
        username: str,
        password: str,
        database: str | None = None,
        revive: Callable[[], str] | None = None,
    ) -> None:
        self._database = database or None
        self._auth = (username, password) if password else None
        self._revive = revive
        self._has_failed = False
        self._open(uri)

    def _open(self, uri: str) -> None:
        try:
            parts = urlsplit(uri)
            self.address = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}"
            self._driver = neo4j.GraphDatabase.driver(
                uri,
                auth=self._auth,
                notifications_min_severity=neo4j.NotificationMinimumSeverity.OFF,
                telemetry_disabled=True,
                max_transaction_retry_time=RETRY_SECONDS,
                connection_timeout=15,
                liveness_check_timeout=60,
            )
        except (ConfigurationError, ValueError) as error:
            raise DatabaseError(
                "NEO4J_URI isn't a Neo4j address. It should look like bolt://localhost:7687 or neo4j+s://HOST, "
                "with the login in NEO4J_USERNAME and NEO4J_PASSWORD."
            ) from error

    def close(self) -> None:
        self._driver.close()

    @contextmanager
    def session(self, **config: Any) -> Iterator[neo4j.Session]:
        if self._has_failed and self._revive:
            uri = self._revive()
            self._driver.close()
            self._open(uri)
            self._has_failed = False
        bookmarks = self._driver.execute_query_bookmark_manager
        try:
            with self._driver.session(database=self._database, bookmark_manager=bookmarks, **config) as session:
                yield session
        except AuthError as error:
            raise DatabaseError(
                f"{self.address} refused the login. Check NEO4J_USERNAME and NEO4J_PASSWORD."
            ) from error
        except Neo4jError as error:
            self._has_failed = True
            if _UNWRITTEN.search(error.message or ""):
                raise DatabaseError(
                    "Neo4j couldn't finish writing. If its disk is full, make room, and then see if this went in.",
                    "see_log",
                ) from error
            raise DatabaseError(f"Neo4j refused: {error.message}") from error
        except (DriverError, OSError) as error:
            self._has_failed = True
            cause = str(error).partition("\n")[0]
            raise DatabaseError(f"Can't reach Neo4j at {self.address} ({cause}).", "run_doctor") from error

    def transact(self, work: Callable[[Transaction], T], keep: bool = True) -> T:
        """Run on the cluster's leader, again if the driver thinks that could help. Without `keep`, roll back."""
        results: list[T] = []

        def attempt(inner: neo4j.ManagedTransaction) -> None:
            try:
                results.append(work(Transaction(inner)))
            except TransientError as error:
                if "Memory" in (error.code or ""):  # The driver would retry this, to no end.
                    raise DatabaseError("That is too much for one transaction. Make it in smaller parts.") from error
                raise
            if not keep:
                raise _RollBackError

        with self.session() as session, suppress(_RollBackError):
            session.execute_write(attempt)
        return results[-1]

    def run(self, name: str, /, **parameters: Any) -> list[Row]:
        return self.transact(lambda transaction: transaction.run(name, **parameters))

    def answers(self) -> bool:
        try:
            with self.session() as session:
                session.run(query("setup/prepared")).consume()
        except DatabaseError:
            return False
        return True

    def prepare(self, adopt: bool = False) -> None:
        """Make the indexes, unless this is somebody else's database and they haven't said that we may."""
        with self.session() as session:  # With no retries, so that a wrong address fails at once.
            if session.run(query("setup/prepared")).value()[0]:
                return
        (found,) = self.run("setup/survey")
        version = tuple(int(part) for part in found["version"].replace("-", ".").split(".")[:2])
        if version < OLDEST_SERVER:
            raise DatabaseError(f"{self.address} runs Neo4j {found['version']}. Untold needs 5.26 or later.")
        if found["occupied"] and not found["ours"] and not adopt:
            raise DatabaseError(
                f"The database at {self.address} holds other data and no Untold world. To keep worlds beside that "
                "data, adopt the database. To use Untold's own Neo4j, unset NEO4J_URI.",
                "adopt_database",
            )
        for statement in query("setup/schema").split(";"):
            with self.session() as session:
                try:
                    session.execute_write(_run_statement, statement)
                except Neo4jError as error:
                    if "AlreadyExists" not in (error.code or ""):  # Another first start got there before us.
                        raise


def _run_statement(transaction: neo4j.ManagedTransaction, statement: str) -> None:
    transaction.run(statement).consume()
