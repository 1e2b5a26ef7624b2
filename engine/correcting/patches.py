"""Makes again what an import changed, after the book that it corrected has been read again."""

from untold.engine.correcting.desk import Desk, Made
from untold.engine.world.time.absorbing import take_in
from untold.engine.world.time.replacing import replace_everywhere, with_situations
from untold.schema.edits import Patch
from untold.schema.errors import InputError
from untold.schema.links import references
from untold.schema.records import Entity, Node, Record, Situation


def patch(edit: Patch, desk: Desk) -> Made:
    """Only the fields that it changed are changed. Its remarks say what no longer applies."""
    before = desk.view.whole()
    snapshot, ids, lost = before.copy(), dict[str, str | None](), []
    for id in edit.situations:
        try:
            ids[id] = desk.situation(id).id
        except InputError as error:
            ids[id] = None
            lost.append(error.message)
    was, now = (
        {record.key: record for given in records if (record := with_situations(given, ids))}
        for records in (edit.before, edit.after)
    )
    for key, record in now.items():
        old, there = was.get(key), snapshot.records.get(key)
        if isinstance(record, Node) and old and not there:
            lost.append(f'The world no longer has "{record.id}".')
        elif all(needed in snapshot.records or needed in now for needed in references(record)):
            snapshot.put(_changed(there, old, record) if isinstance(record, Node) and old and there else record)
    gone = [snapshot.records[key] for key in was.keys() - now.keys() if key in snapshot.records]
    for record in gone:
        if not isinstance(record, Entity | Situation):
            snapshot.drop(record)
    chronicle = take_in(snapshot, desk.rules)
    for key in sorted(record.key for record in gone if isinstance(record, Entity | Situation)):
        replace_everywhere(chronicle, key, None)
    chronicle.go_to()
    return Made(edit.summary, before, chronicle, remarks=lost)


def _changed(there: Record, old: Record, new: Record) -> Record:
    return there.model_copy(update={field: value for field, value in new if value != getattr(old, field)})
