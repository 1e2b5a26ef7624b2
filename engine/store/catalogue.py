"""The worlds in a database: finding, making and deleting them."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import count
from typing import TypeVar
from uuid import uuid4

from slugify import slugify

from untold.engine.store.connection import Connection, Transaction
from untold.engine.store.graph import Layout, Row
from untold.engine.store.stored import StoredWorld, bound, keep_screenings, now, send
from untold.engine.store.view import View
from untold.schema.changes import FORMAT, History, Pending, Version
from untold.schema.errors import ConflictError, InputError
from untold.schema.names import fold, unknown
from untold.schema.records import Situation
from untold.schema.results import WorldInfo
from untold.schema.screening import Screening

T = TypeVar("T")

BATCH = 10_000


class Catalogue:
    def __init__(self, connection: Connection) -> None:
        self.connection = connection

    def worlds(self) -> list[WorldInfo]:
        return [WorldInfo(**row) for row in self.connection.run("worlds/all")]

    def sized(self, world: WorldInfo) -> WorldInfo:
        return world.model_copy(update=self.connection.run("worlds/size", world=world.name)[0])

    def find(self, name: str) -> StoredWorld | None:
        for found in (world for world in self.worlds() if fold(world.name) == fold(name)):
            world = StoredWorld(self.connection, found.name)
            if found.format < FORMAT:
                world.upgrade()
            return world
        return None

    def open(self, name: str) -> StoredWorld:
        if world := self.find(name):
            return world
        raise unknown("world", name, (world.name for world in self.worlds()))

    def free_name(self, stem: str) -> str:
        return unused(stem, {fold(world.name) for world in self.worlds()}, "-")

    def begin(self, name: str, changes: list[Pending]) -> StoredWorld:
        return self.create(name, History.of(changes, uuid4().hex, now()))

    def create(self, name: str, history: History) -> StoredWorld:
        """Build a world in batches while it is hidden, then publish it. Nobody ever sees part of it."""
        if not name.strip() or len(name) > 200:
            raise InputError("A world's name needs from 1 to 200 characters.")
        world, builder = StoredWorld(self.connection, name), uuid4().hex
        claim = {"world": name, "label": self._label(name), "format": FORMAT, "write": builder}
        if self.find(name) or not self.connection.run("worlds/claim", **claim):
            raise ConflictError(f'There is already a world "{name}". Choose another name.')
        self._clear(world, builder)
        current = [version for version in history.versions if version.until is None]
        closed = [version for version in history.versions if version.until is not None]
        parts: list[tuple[str, Callable[[Layout, Sequence[Version]], list[Row]], list[Version]]] = [
            ("put_nodes", Layout.nodes, current),
            ("put_edges", Layout.edges, current),
            ("put_closed", Layout.closed, closed),
        ]
        layout = self._as_builder(world, builder, lambda _, layout: layout)
        for part, rows_of, versions in parts:
            for batch in _batches(versions):
                self._send(world, builder, part, rows_of(layout, batch))
        for keys in _batches([each.record.key for each in current if isinstance(each.record, Situation)]):
            self._as_builder(world, builder, partial(_bound, keys))
        for changes in _batches(history.changes):
            self._send(world, builder, "put_changes", layout.changes(changes))
        for screenings in _batches(history.screenings):
            self._as_builder(world, builder, partial(_keep, screenings))
        self._as_builder(world, builder, lambda view, _: view.run("worlds/publish", ready=True, write=None))
        return world

    def delete(self, world: StoredWorld) -> None:
        builder = uuid4().hex
        self.connection.transact(lambda each: world.lock(each)[0].run("worlds/publish", ready=False, write=builder))
        self._clear(world, builder)
        self._as_builder(world, builder, lambda view, _: view.run("worlds/remove"))

    def _send(self, world: StoredWorld, builder: str, part: str, rows: list[Row]) -> None:
        """Each batch leaves its mark, so that one whose answer was lost isn't written twice."""
        batch = uuid4().hex

        def once(view: View, _: Layout) -> None:
            if view.run("worlds/mark", batch=batch):
                send(view, **{part: rows})

        if rows:
            self._as_builder(world, builder, once)

    def _clear(self, world: StoredWorld, builder: str) -> None:
        while self._as_builder(world, builder, lambda view, _: view.run("worlds/clear", limit=BATCH // 10))[0][
            "deleted"
        ]:
            pass

    def _as_builder(self, world: StoredWorld, builder: str, work: Callable[[View, Layout], T]) -> T:
        def locked(transaction: Transaction) -> T:
            return work(*world.lock(transaction, builder))

        return self.connection.transact(locked)

    def _label(self, name: str) -> str:
        """Lower case, unlike Untold's own labels, and unlike any label in use."""
        stem = slugify(name, separator="_", max_length=60)
        stem = stem if stem[:1].isalpha() else f"world_{stem}".rstrip("_")
        return unused(stem, {row["label"] for row in self.connection.run("worlds/labels")}, "_")


def _bound(keys: Sequence[str], view: View, _: Layout) -> None:
    bound(view, keys)


def _keep(screenings: Sequence[Screening], view: View, _: Layout) -> None:
    keep_screenings(view, screenings)


def unused(stem: str, taken: set[str], separator: str) -> str:
    candidates = (stem if number == 1 else f"{stem}{separator}{number}" for number in count(1))
    return next(name for name in candidates if name not in taken)


def _batches(items: Sequence[T]) -> Iterator[Sequence[T]]:
    return (items[start : start + BATCH] for start in range(0, len(items), BATCH))
