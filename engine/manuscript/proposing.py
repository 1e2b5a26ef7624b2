"""What a manuscript would add to a world, as a world file to review and import."""

from collections.abc import Iterable
from typing import Any

from untold.engine.manuscript.study import Studied, Study
from untold.engine.world.beliefs.events import Events
from untold.engine.world.snapshot import Snapshot
from untold.engine.world.to_file import state_file
from untold.schema.happenings import Settle
from untold.schema.records import Entity, Stance
from untold.schema.settings import Rules
from untold.schema.steps import Mark, Set, Step
from untold.schema.worldfile import KINDS, WorldFile

_PEOPLE = ("from", "to", "by", "unseen", "set", "at", "dies")


def proposal(study: Study, parts: Iterable[Studied], name: str) -> WorldFile:
    """New entities and situations as the text first gives them, and its disclosures as history."""
    before, start = study.snapshot.copy(), study.snapshot.copy()
    history: list[Step] = []
    chapter: str | None = None
    for studied in parts:
        if chapter and chapter != studied.part.chapter:
            history.append(Mark(mark=chapter))
        chapter = studied.part.chapter
        for record in (*studied.verdict.entities, *studied.verdict.new):
            start.load(record)
        Events(start, Rules()).play(Settle(settle=id, true=true) for id, true in studied.verdict.settled)
        history += [*_arrivals(studied), *studied.verdict.steps]
    if chapter:
        history.append(Mark(mark=chapter))
    _wind_back(start, [entity for entity in study.snapshot.entities.values() if entity.id not in before.entities])
    whole = state_file(start, name).model_dump(exclude_defaults=True)
    known = {*before.situations, *(entity.name for entity in before.entities.values())}
    for section in (*(f"{kind}s" for kind in KINDS), "situations", "relations"):
        whole[section] = [entry for entry in whole.get(section, ()) if entry.get("id", entry.get("name")) not in known]
    return WorldFile.model_validate({**whole, "history": [_by_name(step, study.snapshot) for step in history]})


def _arrivals(studied: Studied) -> list[Set]:
    location = studied.scene.location
    if not location:
        return []
    already_there = {entity.id for entity in studied.before.entities.values() if entity.at == location}
    return [Set(set=id, at=location) for id in studied.scene.present if id not in already_there]


def _wind_back(start: Snapshot, new_entities: list[Entity]) -> None:
    """The file opens before the text does, so whatever its history will bring about is left out."""
    for entity in new_entities:
        start.put(entity.model_copy(update={"at": None, "status": "alive", "mood": "", "goal": ""}))
    stances = [record for record in start.records.values() if isinstance(record, Stance)]
    for stance in stances:
        if stance.stance == "knows" and start.situations[stance.situation].truth == "later":
            start.drop(stance)


def _by_name(step: Step, snapshot: Snapshot) -> dict[str, Any]:
    fields = step.model_dump(exclude_defaults=True)
    for key in fields.keys() & _PEOPLE:
        ids = fields[key]
        fields[key] = snapshot.name(ids) if isinstance(ids, str) else [snapshot.name(id) for id in ids]
    return fields
