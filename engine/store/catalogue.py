"""The worlds in a database: finding, making and deleting them."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from itertools import count
from typing import TypeVar
from uuid import uuid4

from slugify import slugify

from untold.engine.store.builders import is_dead, new_builder
from untold.engine.store.bulk import made_ahead
from untold.engine.store.connection import Connection, Transaction
from untold.engine.store.graph import Layout, Row
from untold.engine.store.ledger import Ledger
from untold.engine.store.stored import StoredWorld, bound, keep_findings, keep_screenings, now, send
from untold.engine.store.view import View
from untold.schema.changes import FORMAT, History, Pending, Version
from untold.schema.errors import ConflictError, DatabaseError, InputError
from untold.schema.names import fold, unknown
from untold.schema.records import Situation
from untold.schema.results import WorldInfo
from untold.schema.screening import Screening

T = TypeVar("T")

BATCH, DELETED_AT_ONCE = 5000, 1000


class Catalogue:
    def __init__(self, connection: Connection) -> None:
        self.connection = connection

    def worlds(self) -> list[WorldInfo]:
        return [WorldInfo(**row) for row in self.connection.run("worlds/all")]

    def sized(self, info: WorldInfo) -> WorldInfo:
        return info.model_copy(update=self.connection.run("worlds/size", world=info.name)[0])

    def find(self, world_name: str) -> StoredWorld | None:
        """A world in an older format is upgraded first."""
        info = next((info for info in self.worlds() if fold(info.name) == fold(world_name)), None)
        if not info:
            return None
        store = StoredWorld(self.connection, info.name)
        if info.format < FORMAT:
            store.upgrade()
        return store

    def open(self, world_name: str) -> StoredWorld:
        if store := self.find(world_name):
            return store
        raise unknown("world", world_name, (info.name for info in self.worlds()))

    def free_name(self, stem: str) -> str:
        return unused(stem, {fold(info.name) for info in self.worlds()}, "-")

    def begin(self, world_name: str, changes: list[Pending]) -> StoredWorld:
        return self.create(world_name, History.of(changes, uuid4().hex, now()))

    def create(self, world_name: str, history: History) -> StoredWorld:
        """Build a world in batches while it is hidden, then publish it. Nobody ever sees part of it."""
        if not world_name.strip() or len(world_name) > 200:
            raise InputError("A world's name needs from 1 to 200 characters.")
        store, builder = StoredWorld(self.connection, world_name), new_builder()
        claim = {"world": world_name, "label": self._label(world_name), "format": FORMAT, "write": builder}
        if self.find(world_name) or not self.connection.run("worlds/claim", **claim):
            raise ConflictError(f'There is already a world "{world_name}". Choose another name.')
        self._clear(store, builder)
        current = [version for version in history.versions if version.until is None]
        layout = self._as_builder(store, builder, lambda _, layout: layout)
        for part, rows in made_ahead(_rows(history, current, layout)):
            self._send(store, builder, part, rows)
        for keys in _batches([version.record.key for version in current if isinstance(version.record, Situation)]):
            self._as_builder(store, builder, partial(_bound, keys))
        for screenings in _batches(history.screenings):
            self._as_builder(store, builder, partial(_keep, screenings))
        if history.findings:
            self._as_builder(store, builder, lambda view, _: keep_findings(view, history.findings))
        self._as_builder(store, builder, lambda view, _: view.run("worlds/publish", ready=True, write=None))
        return store

    def delete(self, store: StoredWorld) -> None:
        builder = new_builder()

        def hide(transaction: Transaction) -> None:
            view, _ = store.lock(transaction)
            view.run("worlds/publish", ready=False, write=builder)

        self.connection.transact(hide)
        self._remove(store, builder)

    @contextmanager
    def ledger(self) -> Iterator[Ledger]:
        """It is in a hidden world, so that `sweep` clears it away if its check is killed."""
        store, builder = StoredWorld(self.connection, f"check{uuid4().hex}"), new_builder()
        self.connection.run("ledger/claim", world=store.name, format=FORMAT, write=builder)
        try:
            yield Ledger(self.connection, store.name)
        finally:
            with suppress(DatabaseError):
                self._remove(store, builder)

    def sweep(self) -> None:
        """Delete the hidden worlds whose import, fork or deletion was killed."""
        for row in self.connection.run("worlds/hidden", format=FORMAT):
            builder = new_builder()
            if is_dead(row["builder"]) and self.connection.run("worlds/take_over", **row, write=builder):
                with suppress(ConflictError):  # Someone has claimed its name meanwhile, and clears it.
                    self._remove(StoredWorld(self.connection, row["world"]), builder)

    def _remove(self, store: StoredWorld, builder: str) -> None:
        self._clear(store, builder)
        self._as_builder(store, builder, lambda view, _: view.run("worlds/remove"))

    def _send(self, store: StoredWorld, builder: str, part: str, rows: list[Row]) -> None:
        """Each batch leaves its mark, so that one whose answer was lost isn't written twice."""
        batch = uuid4().hex

        def once(view: View, _: Layout) -> None:
            if view.run("worlds/mark", batch=batch):
                send(view, **{part: rows})

        if rows:
            self._as_builder(store, builder, once)

    def _clear(self, store: StoredWorld, builder: str) -> None:
        def delete_batch(view: View, _: Layout) -> bool:
            return bool(view.run("worlds/clear", limit=DELETED_AT_ONCE)[0]["deleted"])

        while self._as_builder(store, builder, delete_batch):
            pass

    def _as_builder(self, store: StoredWorld, builder: str, work: Callable[[View, Layout], T]) -> T:
        def locked(transaction: Transaction) -> T:
            return work(*store.lock(transaction, builder))

        return self.connection.transact(locked)

    def _label(self, world_name: str) -> str:
        """Lower case, unlike Untold's own labels, and unlike any label in use."""
        stem = slugify(world_name, separator="_", max_length=60)
        if not stem or not stem[0].isalpha():
            stem = f"world_{stem}".rstrip("_")
        return unused(stem, {row["label"] for row in self.connection.run("worlds/labels")}, "_")


def _rows(history: History, current: list[Version], layout: Layout) -> Iterator[tuple[str, list[Row]]]:
    """Each batch, with the part of the commit query that takes it. Nodes come before their edges."""
    closed = [version for version in history.versions if version.until is not None]
    yield "put_nodes", layout.slots(current)
    parts = (
        ("new_nodes", layout.nodes, current),
        ("put_edges", layout.edges, current),
        ("put_closed", layout.closed, closed),
    )
    for part, rows_of, versions in parts:
        for batch in _batches(versions):
            yield part, rows_of(batch)
    for changes in _batches(history.changes):
        yield "put_changes", layout.changes(changes)


def _bound(keys: Sequence[str], view: View, _: Layout) -> None:
    bound(view, keys)


def _keep(screenings: Sequence[Screening], view: View, _: Layout) -> None:
    keep_screenings(view, screenings)


def unused(stem: str, taken: set[str], separator: str) -> str:
    candidates = (stem if number == 1 else f"{stem}{separator}{number}" for number in count(1))
    return next(name for name in candidates if name not in taken)


def _batches(items: Sequence[T]) -> Iterator[Sequence[T]]:
    return (items[start : start + BATCH] for start in range(0, len(items), BATCH))
