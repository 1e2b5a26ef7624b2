"""Records a step, now or in the past, and amends or removes one that has been recorded."""

from itertools import count
from typing import Any

from untold.engine.correcting.desk import Desk, Made
from untold.engine.files.worldfiles import read_step
from untold.engine.world.phrases import describe
from untold.engine.world.snapshot import Snapshot
from untold.engine.world.time.cells import situations_in, taking_part
from untold.engine.world.time.chronicle import Chronicle
from untold.engine.world.time.order import Spot, just_before
from untold.engine.world.time.resolving import as_steps
from untold.schema.edits import Amendment, Recording
from untold.schema.errors import InputError
from untold.schema.happenings import Fix, Gather, Happening, Settle, as_stored, happening_of
from untold.schema.names import EVERYONE, fold
from untold.schema.records import Disclosure, Ids, Scene, Situation, StoredStep
from untold.schema.steps import VERBS, Dies, Give, Set, Step, Wait, Witness

MOST_REMARKS = 5

_NAMING_A_SITUATION = ("witness", "discover", "tell", "deny", "forget")


def record(edit: Recording, desk: Desk) -> Made:
    spot = desk.spot(edit.step, edit.after, edit.insist)
    step = _with_ids(edit.step, desk)
    steps, known = _stored(step, spot, desk, spot.start(desk.tick), insisted=edit.insist)
    before, chronicle = _opened(steps, known, spot.start(desk.tick), desk)
    for stored in steps:
        chronicle.add(stored)
    chronicle.go_to()
    return Made(describe(step, known), before, chronicle, steps, _remarks(before, chronicle.snapshot))


def amend(edit: Amendment, desk: Desk) -> Made:
    old = desk.step(edit.step)
    happening, fields = happening_of(old), dict(edit.fields)
    date = fields.pop("date", None)
    spot = desk.spot_if_given(edit.after, date, edit.insist)
    if edit.remove == bool(fields or spot):
        raise InputError("Say what to change in the step, or else that it is to be removed.")
    if isinstance(happening, Gather):
        return _amend_scene(old, happening, fields, spot, edit, desk)
    new: list[StoredStep] = []
    known = desk.view.snapshot(situations_in(happening)) if edit.remove or not fields else Snapshot()
    if fields:
        new, known = _reworded(old, happening, fields, spot, edit.insist, desk)
    elif not edit.remove:
        new = [old.model_copy(update={"insisted": old.insisted or edit.insist})]
    place = (
        {"sequence": spot.sequence(desk.tick, 1), "date": spot.date}
        if spot
        else {"sequence": old.sequence, "date": old.date}
    )
    new = [step.model_copy(update={**place, "corrected": True}) for step in new]
    since = just_before(min(step.sequence for step in (old, *new)))
    before, chronicle = _opened(new, known, since, desk, old)
    chronicle.remove([old])
    for step in new:
        chronicle.add(step)
    chronicle.go_to()
    verb, shown = ("Removed", old) if edit.remove else ("Amended", new[0])
    summary = f"{verb} step {old.id}: {describe(happening_of(shown), chronicle.snapshot)}"
    return Made(summary, before, chronicle, new, _remarks(before, chronicle.snapshot))


def _reworded(
    old: StoredStep, happening: Happening, fields: dict[str, Any], spot: Spot | None, insist: bool, desk: Desk
) -> tuple[list[StoredStep], Snapshot]:
    if isinstance(happening, Fix | Settle | Wait):
        raise InputError(f"Step {old.id} can be moved or removed, and not otherwise changed.")
    written = happening.model_dump(exclude_defaults=True)
    if isinstance(happening, Set) and "trusts" in fields:  # One trust can be changed without naming the rest.
        people = desk.view.snapshot().people
        fields["trusts"] = happening.trusts | {
            id: trust for name, trust in fields["trusts"].items() for id in people([name])
        }
    if isinstance(happening, Give) and fields.keys() & {"to", "at"}:
        written = {key: value for key, value in written.items() if key not in ("to", "at")}
    if "fact" in fields and old.verb in _NAMING_A_SITUATION:
        fields[old.verb] = fields.pop("fact")
    if fields.keys() & set(VERBS):
        del written[old.verb]
    step = _with_ids(read_step(written | fields), desk)
    moment = spot.start(desk.tick) if spot else just_before(old.sequence)
    steps, known = _stored(step, Spot(), desk, moment, insisted=insist)
    if len(steps) != 1:
        raise InputError("A step that is amended must stay about one character.")
    kept = old.model_dump(include={"id", "scene", "brings", "disclosures", "crowd"})
    return [steps[0].model_copy(update=kept)], known


def _amend_scene(
    old: StoredStep, gather: Gather, fields: dict[str, Any], spot: Spot | None, edit: Amendment, desk: Desk
) -> Made:
    """To move a scene's first step is to move the scene."""
    if edit.remove or not fields.keys() <= {"by", "at"}:
        raise InputError(
            f"Step {old.id} begins a scene. It can be moved, or be given other people (by) or a place (at)."
        )
    before, chronicle = desk.whole()
    snapshot = chronicle.snapshot
    scene = snapshot.records[f"scene:{old.scene}"]
    assert isinstance(scene, Scene)
    update: dict[str, Any] = {"present": snapshot.people(fields["by"])} if "by" in fields else {}
    update |= {"location": snapshot.entity(fields["at"], "location").id} if "at" in fields else {}
    own = [step for step in chronicle.steps if step.scene == scene.id and step.sequence[:-5] == old.sequence[:-5]]
    new = [
        old.model_copy(update=as_stored(gather.model_copy(update=update))),
        *(step for step in own if step.id != old.id),
    ]
    if spot:
        earlier = [other for other in chronicle.scenes() if other.story == scene.story and other.id < scene.id]
        back = any(other.sequence > spot.start(desk.tick) for other in earlier if not other.flashback)
        new = [
            step.model_copy(update={"sequence": spot.sequence(old.tick, step.number), "date": spot.date})
            for step in new
        ]
        update |= {
            "sequence": new[0].sequence,
            "date": spot.date,
            "flashback": back,
            "behind": spot.minute < chronicle.latest().minute,
        }
    chronicle.remove(own)
    snapshot.put(scene.model_copy(update=update))
    for step in new:
        chronicle.add(step, strict=False)
    chronicle.go_to()
    return Made(f"Amended {scene.heading.lower()} of {scene.story}", before, chronicle, new[:1])


def _with_ids(step: Step, desk: Desk) -> Step:
    update: dict[str, Any] = {key: desk.situation(value).id for key, value in step if key in _NAMING_A_SITUATION}
    if isinstance(step, Witness):
        update["mistaken"] = {name: desk.situation(other).id for name, other in step.mistaken.items()}
    return step.model_copy(update=update)


def _stored(step: Step, spot: Spot, desk: Desk, moment: str, **fields: Any) -> tuple[list[StoredStep], Snapshot]:
    """Also a snapshot with the situations that they name. A group is those of it who are alive at that moment."""
    known = desk.view.snapshot(situations_in(step))
    if subjects := _subjects(step, known):
        known = desk.view.snapshot(desk.view.about(subjects))
    names = [*taking_part(step), *((step.set, *step.trusts) if isinstance(step, Set) else ())]
    has_groups = any(fold(name) == EVERYONE or known.names.find(name, "group") for name in names)
    if (has_groups or subjects) and desk.order.is_past(moment):
        lives = desk.order.chronicle(moment, people=())
        lives.go_to(moment)
        for entity in lives.snapshot.of_kind("character"):
            known.put(entity)
    known.take()
    return as_steps(step, known, desk.rules, spot, desk.tick, count(1), **fields), known


def _subjects(step: Step, snapshot: Snapshot) -> Ids:
    """The thing whose whereabouts it changes, or those whose lives it does."""
    match step:
        case Give():
            return (snapshot.entity(step.give, "object", "concept").id,)
        case Dies():
            return snapshot.people([step.dies])
        case Set() if step.status:
            return snapshot.people([step.set])
    return ()


def _opened(
    steps: list[StoredStep], known: Snapshot, since: str, desk: Desk, old: StoredStep | None = None
) -> tuple[Snapshot, Chronicle]:
    """`known` has any situation that the steps are to make true, as an edit. That is put into the chronicle's world."""
    new = [
        record for key, was in known.edited.items() if not was and isinstance(record := known.records[key], Situation)
    ]
    rivals = [rival.id for situation in new for rival in known.rivals(situation.id)]
    chronicle = desk.order.chronicle_for(steps, known, since, rivals, old)
    before = chronicle.snapshot.copy()
    for situation in new:
        chronicle.snapshot.put(situation)
    return before, chronicle


def _remarks(before: Snapshot, snapshot: Snapshot) -> list[str]:
    """On whoever now says a true thing that they haven't heard."""
    groundless = [
        f"{snapshot.name(said.speaker)} has never heard of this by step {said.tick}.{said.order}, so it has no "
        f"grounds: {snapshot.situations[said.situation].statement}"
        for said in snapshot.every(Disclosure)
        if said.speaker and said.unfounded and snapshot.situations[said.situation].truth != "false"
        if not getattr(before.records.get(said.key), "unfounded", False)
    ]
    return groundless[:MOST_REMARKS]
