"""One stored world, and the one way to commit to it."""

from collections.abc import Callable, Iterable, Sequence
from datetime import UTC, datetime
from typing import TypeVar
from uuid import uuid4

from untold.engine.store.connection import Connection, Transaction
from untold.engine.store.cypher_text import SURE
from untold.engine.store.graph import Layout, Row
from untold.engine.store.migration import PRIVATE_PROSE_FORMAT
from untold.engine.store.rebuilding import STEPS_FORMAT
from untold.engine.store.upgrading import add_steps, mend_prose
from untold.engine.store.view import Cache, View
from untold.schema.changes import FORMAT, Change, Pending, Version, newer_format
from untold.schema.continuity import Finding
from untold.schema.errors import ConflictError, DatabaseError
from untold.schema.screening import Screening

T = TypeVar("T")


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def send(view: View, **rows: list[Row]) -> None:
    parts = ("close_edges", "close_nodes", "put_nodes", "new_nodes", "put_edges", "put_closed", "put_changes")
    view.run("worlds/apply", tick=view.tick, **{part: rows.get(part, []) for part in parts})


def bound(view: View, subjects: Iterable[str]) -> None:
    """Bring the ceilings of these situations up to date."""
    if keys := sorted(key for key in subjects if key.startswith("situation:")):
        view.run("worlds/ceilings", keys=keys, sure=SURE)


def keep_screenings(view: View, screenings: Sequence[Screening]) -> None:
    rows = [{"key": f"screening:{screening.key}", "json": screening.model_dump_json()} for screening in screenings]
    if rows:
        view.run("worlds/screenings", rows=rows)


def keep_findings(view: View, findings: Iterable[Finding], dropping: Iterable[str] = ()) -> None:
    rows = [finding.model_dump(mode="json") for finding in findings]
    view.run("worlds/findings", rows=rows, dropping=list(dropping))


class Editor(View):
    """A view that can change its world. It holds the world's lock, so nothing can move beneath it."""

    def __init__(self, view: View, layout: Layout, write: str) -> None:
        super().__init__(view.transaction, view.world_name, view.tick, view.cache)
        self._layout = layout
        self._write = write
        self.applied: list[Pending] = []

    def apply(self, pending: Pending) -> Change:
        self.tick += 1
        layout, put, drop = self._layout, pending.edits.put, pending.edits.drop
        versions = [Version(record=record, since=self.tick) for record in put]
        change = pending.numbered(self.tick, self._write, now())
        send(
            self,
            close_edges=layout.closing_edges((*put, *drop)),
            close_nodes=layout.closing_nodes(put, drop=False) + layout.closing_nodes(drop, drop=True),
            put_nodes=[*layout.nodes(versions), *layout.slots(versions)],
            put_edges=layout.edges(versions),
            put_changes=layout.changes([change]),
        )
        bound(self, change.touched)
        self.applied.append(pending)
        return change


class StoredWorld:
    def __init__(self, connection: Connection, name: str, cache: Cache | None = None) -> None:
        self.connection = connection
        self.name = name
        self.cache = cache or Cache()

    def read(self, ask: Callable[[View], T]) -> T:
        return self.suppose(ask)

    def suppose(self, work: Callable[[Editor], T]) -> T:
        """Work on the world as `commit` does, and then roll it all back."""
        return self.connection.transact(lambda transaction: work(self._editor(transaction, "supposed")), keep=False)

    def commit(self, work: Callable[[Editor], T]) -> T:
        """Make changes, all or none, and give what the work gave. It may be run again, and must not call a model."""
        write = uuid4().hex
        results: list[T] = []

        def attempt(transaction: Transaction) -> T:
            editor = self._editor(transaction, write)
            # A commit can succeed and its answer be lost, and then the driver tries again.
            already_committed = bool(results and editor.write(write))
            if not already_committed:
                results.append(work(editor))
            return results[-1]

        return self.connection.transact(attempt)

    def keep(self, screenings: Sequence[Screening]) -> None:
        """Screenings are no part of history, so they are kept at once, even for a draft."""
        if screenings:
            self.connection.transact(lambda transaction: keep_screenings(self.lock(transaction)[0], screenings))
            self.cache.screenings.update({screening.key: screening for screening in screenings})

    def upgrade(self) -> None:
        """From any earlier format. The new format is noted last, so an upgrade that is interrupted is made again."""

        def in_turn(work: Callable[[View], None]) -> None:
            def if_still_old(transaction: Transaction) -> None:
                view, _ = self.lock(transaction)
                if view.run("worlds/lock")[0]["format"] < PRIVATE_PROSE_FORMAT:
                    work(view)

            self.connection.transact(if_still_old)

        def finish(transaction: Transaction) -> None:
            view, layout = self.lock(transaction)
            format = view.run("worlds/lock")[0]["format"]
            if format == 1:  # It has no ceilings.
                bound(view, (row["key"] for row in view.run("read/keys", prefix="situation:")))
            if format < STEPS_FORMAT and view.tick > 1:
                send(view, **add_steps(view, layout))
            view.run("worlds/label")
            view.run("worlds/upgraded", format=FORMAT)

        mend_prose(in_turn)
        self.connection.transact(finish)

    def lock(self, transaction: Transaction, builder: str | None = None) -> tuple[View, Layout]:
        """Lock the world. Anyone may once it is published, and only its builder while it is hidden."""
        rows = transaction.run("worlds/lock", world=self.name)
        may_lock = any(row["builder"] == builder if builder else row["ready"] for row in rows)
        if not may_lock:
            raise ConflictError(f'The world "{self.name}" has been deleted or replaced meanwhile.')
        if rows[0]["format"] > FORMAT:
            raise DatabaseError(newer_format(f'The world "{self.name}"', rows[0]["format"]))
        return View(transaction, self.name, rows[0]["tick"], self.cache), Layout(self.name, rows[0]["label"])

    def _editor(self, transaction: Transaction, write: str) -> Editor:
        return Editor(*self.lock(transaction), write)


class Supposed(StoredWorld):
    """A world as it would be after `first`. That is made real with the first commit, and in the same write."""

    def __init__(self, store: StoredWorld, first: Callable[[View], Pending]) -> None:
        super().__init__(store.connection, store.name, store.cache)
        self._store = store
        self._first: Callable[[View], Pending] | None = first

    def commit(self, work: Callable[[Editor], T]) -> T:
        result = self._store.commit(self._after_first(work))
        self._first = None
        return result

    def suppose(self, work: Callable[[Editor], T]) -> T:
        return self._store.suppose(self._after_first(work))

    def _after_first(self, work: Callable[[Editor], T]) -> Callable[[Editor], T]:
        def both(editor: Editor) -> T:
            if self._first:
                editor.apply(self._first(editor))
            return work(editor)

        return both


class Sketch(StoredWorld):
    """A world whose commits are kept in memory, and never reach canon."""

    def __init__(self, store: StoredWorld) -> None:
        super().__init__(store.connection, store.name, store.cache)
        self.made: list[Pending] = []

    def suppose(self, work: Callable[[Editor], T]) -> T:
        def after_the_rest(editor: Editor) -> T:
            for pending in self.made:
                editor.apply(pending)
            return work(editor)

        return super().suppose(after_the_rest)

    def commit(self, work: Callable[[Editor], T]) -> T:
        result, self.made = self.suppose(lambda editor: (work(editor), editor.applied))
        return result
