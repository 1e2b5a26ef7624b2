"""Brings a stored world up to the current format, a part at a time."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from untold.engine.store.graph import Layout, Row, change_key, rewriting
from untold.engine.store.migration import Prose, file_name, is_export, may_be_prose
from untold.engine.store.rebuilding import with_steps
from untold.engine.store.view import View
from untold.schema.changes import Version
from untold.schema.records import Source

SUBJECTS_AT_ONCE = 200

# Runs some work in a transaction of its own, unless another process has finished the upgrade meanwhile.
InTurn = Callable[[Callable[[View], None]], None]


@dataclass(frozen=True)
class _SourceVersion:
    subject: str
    since: int
    file_name: str

    def read(self, view: View) -> tuple[Version, Source]:
        (version,) = view.versions([self.subject], at=self.since)
        assert isinstance(version.record, Source)
        return version, version.record


def mend_prose(in_turn: InTurn) -> None:
    """Applies the rule of `migration`. If it is interrupted, running it again gives the same world.

    That is because the Sources, which say what there is to mend, are mended last. Among them the exports come
    first, since they are mended by what the others say.
    """
    sources: list[_SourceVersion] = []

    def list_sources(view: View) -> None:
        sources[:] = [
            _SourceVersion(row["subject"], since, file_name(row["summary"]))
            for row in view.run("worlds/sources")
            for since in row["ticks"]
        ]

    in_turn(list_sources)
    if not any(may_be_prose(source.file_name) for source in sources):
        return
    prose = Prose()
    for source in sources:
        in_turn(partial(_learn, prose, source))
    subjects = prose.subjects
    if not subjects:
        return
    for start in range(0, len(subjects), SUBJECTS_AT_ONCE):
        in_turn(partial(_mend_subjects, prose, subjects[start : start + SUBJECTS_AT_ONCE]))
    for exports in (True, False):
        for source in sources:
            in_turn(partial(_mend_source, prose, source, exports))


def add_steps(view: View, layout: Layout) -> dict[str, list[Row]]:
    """Applies the rule of `rebuilding` to what the world has. Gives the rows that make its steps."""
    old = view.history()
    new = with_steps(old)
    _rewrite(view, [rewriting(was, now.record) for was, now in zip(old.versions, new.versions, strict=False)])
    restated = [change for was, change in zip(old.changes, new.changes, strict=True) if change != was]
    rows = [{"key": change_key(change.tick), "touched": change.touched, "relied": change.relied} for change in restated]
    view.run("worlds/restate", rows=rows)
    steps = new.versions[len(old.versions) :]
    current, closed = [step for step in steps if not step.until], [step for step in steps if step.until]
    return {"put_nodes": layout.nodes(current), "put_edges": layout.edges(current), "put_closed": layout.closed(closed)}


def _learn(prose: Prose, source: _SourceVersion, view: View) -> None:
    prose.learn(source.read(view)[1], source.file_name)


def _mend_subjects(prose: Prose, subjects: list[str], view: View) -> None:
    _rewrite(view, [rewriting(version, prose.mended(version.record)) for version in view.versions(subjects)])


def _mend_source(prose: Prose, source: _SourceVersion, exports: bool, view: View) -> None:
    version, record = source.read(view)
    if is_export(record) == exports:
        _rewrite(view, [rewriting(version, prose.mended_source(record, source.file_name))])


def _rewrite(view: View, rows: list[Row | None]) -> None:
    if changed := [row for row in rows if row]:
        view.run("worlds/rewrite", rows=changed)
