"""One stored world, and the one way to commit to it."""

from collections.abc import Callable, Iterable
from datetime import UTC, datetime
from typing import TypeVar
from uuid import uuid4

from untold.engine.store.connection import Connection, Transaction
from untold.engine.store.cypher_text import SURE
from untold.engine.store.graph import Layout, Row
from untold.engine.store.view import Roster, View
from untold.schema.changes import FORMAT, Change, Pending, Version, newer_format
from untold.schema.errors import ConflictError, DatabaseError

T = TypeVar("T")

# Sees the world under its lock, so nothing can move beneath it. Each change that it yields is applied before it
# goes on. It may be run more than once, and must not call a model.
Decide = Callable[[View], Iterable[Pending]]


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def send(view: View, **rows: list[Row]) -> None:
    parts = ("close_edges", "close_nodes", "put_nodes", "put_edges", "put_closed", "put_changes")
    view.run("worlds/apply", tick=view.tick, **{part: rows.get(part, []) for part in parts})


def bound(view: View, subjects: Iterable[str]) -> None:
    """Bring the ceilings of these situations up to date."""
    if keys := sorted(key for key in subjects if key.startswith("situation:")):
        view.run("worlds/ceilings", keys=keys, sure=SURE)


class StoredWorld:
    def __init__(self, connection: Connection, name: str) -> None:
        self.connection = connection
        self.name = name
        self._roster = Roster()

    def read(self, ask: Callable[[View], T]) -> T:
        return self.connection.transact(lambda transaction: ask(self.lock(transaction)[0]), keep=False)

    def upgrade(self) -> None:
        """From format 1, which has no ceilings. All else that format 2 adds is optional."""

        def work(transaction: Transaction) -> None:
            view = self.lock(transaction)[0]
            bound(view, (row["key"] for row in view.run("read/keys", prefix="situation:")))
            view.run("worlds/upgraded", format=FORMAT)

        self.connection.transact(work)

    def commit(self, decide: Decide) -> list[Change]:
        """Make changes, all or none."""
        write = uuid4().hex
        attempts = 0

        def attempt(transaction: Transaction) -> list[Change]:
            nonlocal attempts
            attempts += 1
            view, layout = self.lock(transaction)
            if attempts > 1 and (landed := view.write(write)):  # A commit can succeed, and its answer be lost.
                return landed
            return [_apply(view, layout, pending, write) for pending in decide(view)]

        return self.connection.transact(attempt)

    def suppose(self, decide: Decide, ask: Callable[[View], T]) -> T:
        """Read the world as it would be after some changes, which are then rolled back."""

        def attempt(transaction: Transaction) -> T:
            view, layout = self.lock(transaction)
            for pending in decide(view):
                _apply(view, layout, pending, "supposed")
            return ask(view)

        return self.connection.transact(attempt, keep=False)

    def lock(self, transaction: Transaction, builder: str | None = None) -> tuple[View, Layout]:
        """Take the world's turn: as anyone once it is published, or as its builder while it is hidden."""
        rows = transaction.run("worlds/lock", world=self.name)
        if not rows or (rows[0]["builder"] != builder if builder else not rows[0]["ready"]):
            raise ConflictError(f'The world "{self.name}" has been deleted or replaced meanwhile.')
        if rows[0]["format"] > FORMAT:
            raise DatabaseError(newer_format(f'The world "{self.name}"', rows[0]["format"]))
        return View(transaction, self.name, rows[0]["tick"], self._roster), Layout(self.name, rows[0]["label"])


class Supposed(StoredWorld):
    """A world as it would be after `first`. That is made real with the first commit, and in the same write."""

    def __init__(self, store: StoredWorld, first: Decide) -> None:
        super().__init__(store.connection, store.name)
        self._first = first

    def read(self, ask: Callable[[View], T]) -> T:
        return self.suppose(self._first, ask)

    def commit(self, decide: Decide) -> list[Change]:
        changes = super().commit(lambda view: (each for part in (self._first, decide) for each in part(view)))
        self._first = lambda _: ()
        return changes


class Sketch(StoredWorld):
    """A world whose commits are kept in memory, and never reach canon."""

    def __init__(self, store: StoredWorld) -> None:
        super().__init__(store.connection, store.name)
        self._made: list[Pending] = []

    def read(self, ask: Callable[[View], T]) -> T:
        return self.suppose(lambda _: self._made, ask)

    def commit(self, decide: Decide) -> list[Change]:
        tick, pending = self.read(lambda view: (view.tick, list(decide(view))))
        self._made += pending
        return [each.numbered(number, "supposed", now()) for number, each in enumerate(pending, tick + 1)]


def _apply(view: View, layout: Layout, pending: Pending, write: str) -> Change:
    view.tick += 1
    put, drop = pending.edits.put, pending.edits.drop
    versions = [Version(record=record, since=view.tick) for record in put]
    change = pending.numbered(view.tick, write, now())
    send(
        view,
        close_edges=layout.closing_edges((*put, *drop)),
        close_nodes=layout.closing_nodes(put, False) + layout.closing_nodes(drop, True),
        put_nodes=layout.nodes(versions),
        put_edges=layout.edges(versions),
        put_changes=layout.changes([change]),
    )
    bound(view, change.touched)
    return change
