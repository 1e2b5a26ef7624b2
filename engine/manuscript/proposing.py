"""What a manuscript would add to a world, as a world file to review and import."""

from collections.abc import Iterable
from typing import Any

from untold.engine.manuscript.study import Studied, Study
from untold.engine.world.beliefs.scenes import add_new
from untold.engine.world.snapshot import Snapshot
from untold.engine.world.to_file import state_file
from untold.schema.records import Stance
from untold.schema.steps import Mark, Set, Step
from untold.schema.worldfile import KINDS, WorldFile

_PEOPLE = ("from", "to", "by", "unseen", "set", "at")


def proposal(study: Study, parts: Iterable[Studied], name: str) -> WorldFile:
    """New entities and situations as the text first gives them, and its disclosures as history."""
    before, start = study.snapshot, study.snapshot.copy()
    history: list[Step] = []
    chapter = ""
    for studied in parts:
        if chapter and chapter != studied.part.chapter:
            history.append(Mark(mark=chapter))
        chapter, scene = studied.part.chapter, studied.scene
        add_new(start, studied.verdict)
        moved = [
            id
            for id in scene.present
            if scene.location and getattr(studied.before.entities.get(id), "at", None) != scene.location
        ]
        history += [*(Set(set=id, at=scene.location) for id in moved), *studied.verdict.steps]
    history += [Mark(mark=chapter)] if chapter else []
    unplayed = {"at": None, "status": "alive", "mood": "", "goal": ""}
    for entity in (each for each in study.snapshot.entities.values() if each.id not in before.entities):
        start.put(entity.model_copy(update=unplayed))
    for stance in [each for each in start.records.values() if isinstance(each, Stance)]:
        if stance.stance == "knows" and start.situations[stance.situation].truth == "later":
            start.drop(stance)
    whole = state_file(start, name).model_dump(exclude_defaults=True)
    known = {*before.situations, *(each.name for each in before.entities.values())}
    for section in (*(f"{kind}s" for kind in KINDS), "situations", "relations"):
        whole[section] = [each for each in whole.get(section, ()) if each.get("id", each.get("name")) not in known]
    return WorldFile.model_validate({**whole, "history": [_by_name(step, study.snapshot) for step in history]})


def _by_name(step: Step, snapshot: Snapshot) -> dict[str, Any]:
    fields = step.model_dump(exclude_defaults=True)
    for key in fields.keys() & _PEOPLE:
        fields[key] = (
            snapshot.name(fields[key]) if isinstance(fields[key], str) else list(map(snapshot.name, fields[key]))
        )
    return fields
