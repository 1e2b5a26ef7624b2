"""Restates an import as corrections, so that it can be made again as an author's other edits are."""

from collections.abc import Iterator

from untold.engine.store.view import View
from untold.engine.world.time.cells import situations_in
from untold.schema.changes import Change
from untold.schema.edits import Anchors, Edit, Patch, Recording
from untold.schema.happenings import Fix, Gather, Settle, happening_of
from untold.schema.links import references
from untold.schema.records import Correction, Disclosure, Record, Situation, StoredStep
from untold.schema.steps import Wait


def as_corrections(view: View, change: Change, touched: set[str]) -> Iterator[Correction]:
    versions = view.versions(touched, changed=[change.tick])
    before = [version.record for version in versions if version.until == change.tick]
    after = [version.record for version in versions if version.since == change.tick]
    edits: list[tuple[Edit, dict[str, str]]] = []
    if change.summary.startswith("History: "):
        for step in (record for record in after if isinstance(record, StoredStep) and record.tick == change.tick):
            if not isinstance(written := happening_of(step), Fix | Gather | Settle):
                dated = (
                    written.model_copy(update={"date": step.date})
                    if change.retroactive and step.date and not isinstance(written, Wait)
                    else written
                )
                edits.append((Recording(step=dated), _statements(view, situations_in(written), change)))
    else:
        was, now = (
            tuple(record for record in records if not isinstance(record, StoredStep | Disclosure))
            for records in (before, after)
        )
        statements = _statements(view, [id for record in (*was, *now) for id in _situations(record)], change)
        edits.append((Patch(summary=change.summary, before=was, after=now, situations=tuple(statements)), statements))
    for number, (edit, statements) in enumerate(edits):
        yield Correction(
            id=f"{change.tick:09}.{number:05}",
            summary=change.summary,
            label=change.label,
            edit=edit.model_dump_json(),
            anchors=Anchors(statements=statements).model_dump_json(),
        )


def _situations(record: Record) -> list[str]:
    return [key.partition(":")[2] for key in (record.key, *references(record)) if key.startswith("situation:")]


def _statements(view: View, ids: list[str], change: Change) -> dict[str, str]:
    """Of those that there were before it."""
    versions = view.versions((f"situation:{id}" for id in ids), change.tick - 1)
    return {
        version.record.id: version.record.statement for version in versions if isinstance(version.record, Situation)
    }
