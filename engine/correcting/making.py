"""Commits one edit, and says what followed from it."""

from untold.engine.correcting import entries, identities, patches, steps
from untold.engine.correcting.desk import Desk, Made
from untold.engine.store.history.timeline import Timeline
from untold.engine.store.stored import Editor
from untold.engine.world.phrases import happened, learned, unlearned
from untold.engine.world.time.breaks import find_breaks
from untold.schema.changes import Pending
from untold.schema.edits import (
    Addition,
    Alteration,
    Amendment,
    Anchors,
    Edit,
    Merging,
    Patch,
    Recording,
    Removal,
    Renaming,
)
from untold.schema.errors import ConflictError
from untold.schema.records import Correction
from untold.schema.results import Recorded
from untold.schema.settings import Rules
from untold.schema.steps import Mark


def make(
    editor: Editor,
    edit: Edit,
    rules: Rules,
    label: str = "",
    expected_tick: int | None = None,
    again: Correction | None = None,
) -> Recorded:
    """With `again`, it is that correction being made once more."""
    if expected_tick not in (None, editor.tick):
        raise ConflictError(
            f"The world is at tick {editor.tick}, and not {expected_tick}, so nothing was done. Look again.",
            tick=editor.tick,
        )
    remarks: list[str] = []
    desk = Desk(editor, rules, remarks.append, Anchors.model_validate_json(again.anchors) if again else None)
    made = _made(edit, desk)
    before, chronicle, snapshot = made.before, made.chronicle, made.chronicle.snapshot
    label = edit.step.mark if isinstance(edit, Recording) and isinstance(edit.step, Mark) else label
    if not snapshot.edited and not again:
        return Recorded(tick=editor.tick, summary="The world is so already, and nothing was changed.", learned=())
    if again:
        snapshot.load(again)
    if again or desk.has_read_a_text:
        id, anchors = again.id if again else f"{desk.tick:09}", desk.anchors.model_dump_json()
        snapshot.put(Correction(id=id, summary=made.summary, label=label, edit=edit.model_dump_json(), anchors=anchors))
    own = {step.id for step in made.steps}
    was_possible = own | {step.id for step in chronicle.rewound.values() if not step.skipped}
    skipped = [step for step in chronicle.steps if step.skipped and step.id in was_possible]
    breaks = find_breaks(before, chronicle, desk.order.scenes() if chronicle.rewound else ())
    news, lost = learned(before, snapshot), unlearned(before, snapshot)
    edits = snapshot.take()
    named = [strand.removeprefix("situation:") for step in edits.steps for strand in step.changes]
    relied = chronicle.relied.union(
        rival.key for id in named if id in snapshot.situations for rival in snapshot.rivals(id)
    )
    is_record = isinstance(edit, Recording)
    retroactive = not is_record or any(desk.order.is_past(step.sequence) for step in made.steps)
    change = editor.apply(
        Pending(
            "record" if is_record else "correction", made.summary, edits, label, relied=relied, retroactive=retroactive
        )
    )
    if label and (reused := Timeline(editor).other_uses(label)):
        remarks.append(reused)
    return Recorded(
        tick=change.tick,
        summary=change.summary,
        learned=news,
        steps=tuple(step.id for step in made.steps),
        date=next((step.date for step in made.steps if step.date), None),
        unlearned=lost,
        skipped=tuple(happened(step, snapshot) for step in skipped),
        breaks=breaks,
        name=made.name,
        prose=tuple(made.prose),
        remarks=(*remarks, *made.remarks),
    )


def _made(edit: Edit, desk: Desk) -> Made:
    match edit:
        case Recording():
            return steps.record(edit, desk)
        case Amendment():
            return steps.amend(edit, desk)
        case Addition():
            return entries.add(edit, desk)
        case Alteration():
            return entries.alter(edit, desk)
        case Renaming():
            return identities.rename(edit, desk)
        case Merging():
            return identities.merge(edit, desk)
        case Patch():
            return patches.patch(edit, desk)
        case Removal():
            return identities.remove(edit, desk)
