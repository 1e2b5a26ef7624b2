"""Renames, merges and removes entities and facts, through all of a world's history."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from untold.engine.correcting.desk import Desk, Made, guise_called
from untold.engine.correcting.entries import check_free
from untold.engine.correcting.rewording import carry_screenings, renamer, reword, reworded
from untold.engine.files.worldfiles import checked
from untold.engine.world.beliefs.events import only_truth_is_known
from untold.engine.world.phrases import describe
from untold.engine.world.snapshot import Snapshot
from untold.engine.world.time.cells import taking_part
from untold.engine.world.time.chronicle import Chronicle
from untold.engine.world.time.order import OPENING
from untold.engine.world.time.replacing import replace_everywhere
from untold.schema.edits import Merging, Removal, Renaming
from untold.schema.errors import ClashError, InputError, WouldLoseError
from untold.schema.happenings import happening_of
from untold.schema.links import references
from untold.schema.names import bulleted, fold
from untold.schema.records import BONDS, Beat, Entity, Note, Scene, Situation, StoredStep, as_typed
from untold.schema.worldfile import EntityEntry, SituationEntry


def rename(edit: Renaming, desk: Desk) -> Made:
    before, chronicle = desk.whole()
    snapshot, old = chronicle.snapshot, desk.subject(edit.name, before)
    if isinstance(old, Situation) and old.guise and old.id == guise_called(edit.name, before):
        return _rename_guise(old, edit, before, chronicle, desk)
    if isinstance(old, Situation):
        statement = checked(SituationEntry, {"statement": edit.new}, "That is no statement").statement
        if " " not in statement and statement.isascii():  # One word is an id.
            if statement in snapshot.situations:
                raise InputError(f'There is already a fact "{statement}".')
            chronicle.go_to(OPENING)
            snapshot.put(
                snapshot.situations[old.id].model_copy(update={"id": statement, "formerly": (*old.formerly, old.id)})
            )
            replace_everywhere(chronicle, old.key, statement)
            chronicle.go_to()
        else:
            snapshot.put(old.model_copy(update={"statement": statement}))
        return Made(f"Renamed [{old.id}] to {statement}", before, chronicle)
    name = checked(EntityEntry, {"name": edit.new}, "That is no name").name
    check_free(name, snapshot, old.id)
    if name == old.name and not edit.prose:
        raise InputError(f"That is {name}'s name already.")
    renamed = renamer(before, old, name)
    prose = reword(snapshot, renamed, edit.prose)
    outdated = [alias for alias in old.aliases if renamed(alias) != alias]
    others = {
        field: tuple(dict.fromkeys(other for other in names if fold(other) != fold(name)))
        for field, names in (("formerly", (*old.formerly, old.name, *outdated)), ("aliases", map(renamed, old.aliases)))
    }
    snapshot.put(snapshot.entities[old.id].model_copy(update={"name": name, **others}))
    carry_screenings(desk.view, before, snapshot, renamed, {})
    return Made(
        f"Renamed {old.name} to {name}" if name != old.name else f"Put the name {name} in the prose",
        before,
        chronicle,
        remarks=reworded(before, snapshot),
        name=name,
        prose=prose,
    )


def _rename_guise(guise: Situation, edit: Renaming, before: Snapshot, chronicle: Chronicle, desk: Desk) -> Made:
    """Its wearer keeps their own name."""
    snapshot, name = chronicle.snapshot, checked(EntityEntry, {"name": edit.new}, "That is no name").name
    check_free(name, snapshot)
    mask = Entity(id=guise.key, kind="character", name=guise.guise or "")
    renamed = renamer(Snapshot([*before.entities.values(), mask]), mask, name)
    reword(snapshot, renamed, edit.prose)
    snapshot.put(snapshot.situations[guise.id].model_copy(update={"guise": name}))
    carry_screenings(desk.view, before, snapshot, renamed, {})
    return Made(f"Renamed the guise {guise.guise} to {name}", before, chronicle, remarks=reworded(before, snapshot))


def merge(edit: Merging, desk: Desk) -> Made:
    before, chronicle = desk.whole()
    one, into = desk.subject(edit.name, before), desk.subject(edit.into, before)
    if one.key == into.key:
        raise InputError(f'"{edit.name}" and "{edit.into}" are one and the same already.')
    prose: list[str] = []
    if isinstance(one, Situation) and isinstance(into, Situation):
        if into in before.rivals(one.id) and not edit.insist:
            raise ClashError(f'"{one.id}" and "{into.id}" are rivals, so they aren\'t one fact.', "insist")
        _merge_facts(one.id, into.id, chronicle)
        summary = f"Merged [{one.id}] into [{into.id}]"
    elif isinstance(one, Entity) and isinstance(into, Entity) and one.kind in (into.kind, "concept"):
        if (shared := list(_shared(one, into, before))) and not edit.insist:
            raise ClashError(
                f"{one.name} and {into.name} can't be one, since they are together in:{bulleted(shared, 6)}\n"
                "Nothing was changed.",
                "insist",
                shared=shared,
            )
        renamed = renamer(before, one, into.name)
        prose = reword(chronicle.snapshot, renamed, edit.prose)
        _merge_entities(one.id, into.id, chronicle)
        chronicle.go_to()
        carry_screenings(desk.view, before, chronicle.snapshot, renamed, {one.id: into.id})
        summary = f"Merged {one.name} into {into.name}"
    else:
        kinds = [subject.kind if isinstance(subject, Entity) else "fact" for subject in (one, into)]
        raise InputError(f"A {kinds[0]} can't be merged into a {kinds[1]}.")
    chronicle.go_to()
    return Made(
        summary,
        before,
        chronicle,
        remarks=reworded(before, chronicle.snapshot),
        name=getattr(into, "name", None),
        prose=prose,
    )


def remove(edit: Removal, desk: Desk) -> Made:
    before, chronicle = desk.whole()
    subject = desk.subject(edit.name, before)
    name = subject.name if isinstance(subject, Entity) else f"[{subject.id}]: {subject.statement}"
    if alone := [
        beat for beat in before.every(Beat) if beat.characters == (subject.id,) and isinstance(subject, Entity)
    ]:
        raise InputError(
            f'{name} is the only one in the beat "{alone[0].name}" of "{alone[0].story}". Change that plan first.'
        )
    if (resting := list(_resting_on(subject, before))) and not edit.insist:
        raise WouldLoseError(
            f"These rest on {name.rstrip('.')}, and would lose it or go with it:{bulleted(resting, 12)}\n"
            "Nothing was changed.",
            "insist",
            losses=resting,
        )
    replace_everywhere(chronicle, subject.key, None)
    chronicle.go_to()
    remarks = [f"These lost it, or went with it:{bulleted(resting, 12)}"] if resting else []
    return Made(f"Removed {name}", before, chronicle, remarks=remarks)


def _shared(one: Entity, other: Entity, snapshot: Snapshot) -> Iterator[str]:
    both = {one.id, other.id}
    yield from (as_typed(scene.id) for scene in snapshot.every(Scene) if both <= set(scene.present))
    for step in snapshot.every(StoredStep):
        happening = happening_of(step)
        if not step.scene and getattr(happening, "speaker", None) in both and both <= set(taking_part(happening)):
            yield f"step {step.id}, {describe(happening, snapshot)}"
    yield from (tie.statement for tie in snapshot.situations.values() if both == {tie.who, tie.of})


def _resting_on(subject: Entity | Situation, snapshot: Snapshot) -> Iterator[str]:
    for record in snapshot.records.values():
        if subject.key not in references(record):
            continue
        match record:
            case Scene():
                yield f"the scene {as_typed(record.id)}"
            case Situation():
                yield f"[{record.id}] {record.statement}"
            case Beat():
                yield f'the beat "{record.name}" of "{record.story}"'
            case Entity():
                yield record.name
            case StoredStep() if _names(record, subject.id):
                yield f"step {record.id}, {describe(happening_of(record), snapshot)}"
    if (
        isinstance(subject, Entity)
        and isinstance(note := snapshot.records.get(f"note:{subject.id}"), Note)
        and note.text
    ):
        yield f"your notes on {subject.name}"


def _names(step: StoredStep, id: str) -> bool:
    """Whether it would be seen to: a scene is listed by itself, and one of a crowd is never missed."""
    only_in_crowd = id in step.crowd and id not in taking_part(happening_of(step))
    return step.verb not in ("gather", "fix") and not only_in_crowd


def _merge_facts(one: str, into: str, chronicle: Chronicle) -> None:
    chronicle.go_to(OPENING)
    snapshot = chronicle.snapshot
    gone, kept = snapshot.situations[one], snapshot.situations[into]
    update = _together(
        gone, kept, ("involves", "concerns", "by", "kept_by", "contradicts", "caused_by", "formerly"), ("slot",)
    )
    update["formerly"] += (one,)
    if kept.truth == "later":  # It is so from whenever the first of them was.
        update["truth"] = gone.truth
    snapshot.put(kept.model_copy(update=update))
    replace_everywhere(chronicle, gone.key, into)
    only_truth_is_known(snapshot, into)


def _merge_entities(one: str, into: str, chronicle: Chronicle) -> None:
    chronicle.go_to(OPENING)
    snapshot = chronicle.snapshot
    gone, kept = snapshot.entities[one], snapshot.entities[into]
    blanks = ("pronouns", "description", "goal", "mood", "at", "player", "conflict", "need", "secret", "atmosphere")
    update = _together(gone, kept, ("aliases", "formerly", "traits", "groups", *BONDS.values()), blanks)
    update["formerly"] += (gone.name,)
    update |= {"aliases": (*update["aliases"], gone.name), "extra": gone.extra and kept.extra}
    if gone.description and gone.description != update["description"]:  # Nothing of the author's is lost.
        note = snapshot.records.get(f"note:{into}") or Note(id=into)
        assert isinstance(note, Note)
        snapshot.put(note.model_copy(update={"text": f"{note.text}\n\nAs {gone.name}: {gone.description}".strip()}))
    snapshot.put(kept.model_copy(update=update))
    own = {situation.id for situation in snapshot.situations.values() if situation.about == into}
    replace_everywhere(chronicle, gone.key, into)
    # Their details now share slots. Two that agree are one, and of two that don't, the one who is left keeps theirs.
    by_slot: dict[str | None, list[Situation]] = defaultdict(list)
    for situation in sorted(snapshot.situations.values(), key=lambda situation: situation.id not in own):
        by_slot[situation.slot] += [situation] if situation.about == into else []
    for situations in by_slot.values():
        for index, situation in enumerate(situations):
            earlier = [other for other in situations[:index] if other.id in snapshot.situations]
            same = [other for other in earlier if _value(other) == _value(situation)]
            if same:
                _merge_facts(situation.id, same[0].id, chronicle)
            elif situation.true and any(other.true for other in earlier):
                snapshot.put(situation.model_copy(update={"truth": "false", "public": False}))
                only_truth_is_known(snapshot, situation.id)


def _value(situation: Situation) -> tuple[str | None, ...]:
    return fold(situation.value or ""), situation.holder, situation.place


def _together(gone: object, kept: object, lists: tuple[str, ...], blanks: tuple[str, ...]) -> dict[str, Any]:
    joined = {field: tuple(dict.fromkeys((*getattr(kept, field), *getattr(gone, field)))) for field in lists}
    return joined | {field: getattr(kept, field) or getattr(gone, field) for field in blanks}
