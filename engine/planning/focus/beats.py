"""Stages the scene that a beat calls for. The beat restricts the focus; only the scene makes facts."""

from collections.abc import Sequence

from untold.engine.planning.check import cast_of, steps_of
from untold.engine.planning.focus.moves import Option, with_viewpoint
from untold.engine.planning.focus.outlook import Outlook
from untold.engine.planning.focus.pacing import Focus, pace
from untold.engine.planning.focus.staging import locations, staging_of
from untold.engine.world.snapshot import Snapshot
from untold.engine.world.text.words import coverage
from untold.schema.records import Beat, Ids, Move, Role, Stage
from untold.schema.staging import Staging
from untold.schema.steps import Disclosing, Speech, learners

_ROLES: dict[Stage, Role] = {
    "beginning": "hook",
    "rising": "deepening",
    "climax": "climax",
    "falling": "aftermath",
    "ending": "ending",
}


def stage_beat(outlook: Outlook, beat: Beat) -> Staging | None:
    snapshot = outlook.snapshot
    cast = [id for id in cast_of(beat, snapshot) if not snapshot.entities[id].player]
    pacing = pace(outlook, 0.0) if cast else None
    if not pacing:
        return None
    present = with_viewpoint(outlook, *cast)
    steps = tuple(steps_of(beat, snapshot, present))
    about = [id for id in (*(step.situation for step in steps), *beat.opens, *beat.relies) if id in snapshot.situations]
    option = option_for(beat, snapshot, present, steps)
    role = "side" if beat.stage == "beginning" and outlook.recent else _ROLES[beat.stage]
    focus = Focus(about[0] if about else None, role, bool(steps), "", beat.stage == "ending")
    staging = staging_of(outlook, pacing, focus, option, _location(outlook, beat, locations(outlook, focus, option)))
    why = f'The beat "{beat.name}" ({beat.stage}). {beat.description}'
    return staging.model_copy(update={"steps": steps, "beat": beat, "why": why})


def option_for(beat: Beat, snapshot: Snapshot, present: Ids, steps: Sequence[Disclosing]) -> Option:
    return _disclosing(snapshot, beat, steps[0], present) if steps else _quiet(snapshot, beat, present)


def _location(outlook: Outlook, beat: Beat, likely: Sequence[str | None]) -> str | None:
    """The place that the beat gives or speaks of. If it may be one that the world lacks, the writer is told none."""
    if beat.location or not beat.description:
        return beat.location or likely[0]
    people = [person.name for person in outlook.snapshot.of_kind("character")]
    return next((id for id in likely if id and coverage(id, beat.description, people) >= 0.5), None)


def _disclosing(snapshot: Snapshot, beat: Beat, step: Disclosing, present: Ids) -> Option:
    if not isinstance(step, Speech):
        return Option("discover", learners(step)[0], None, present)
    situation = snapshot.situations[step.situation]
    move: Move = "reveal" if situation.true else "deceive"
    if situation.true and step.speaker in situation.by:
        move = "confront" if beat.stage == "climax" else "confess"
    return Option(move, step.to[0], step.speaker, present)


def _quiet(snapshot: Snapshot, beat: Beat, present: Ids) -> Option:
    for id in beat.opens:
        if id not in snapshot.situations:
            continue
        keepers = [person for person in present if snapshot.holds(person, id)]
        seekers = [person for person in present if person not in keepers]
        if keepers and seekers:
            return Option("conceal", seekers[0], keepers[0], present)
    if beat.stage in ("falling", "ending"):
        return Option("reckon", present[0], present[1] if len(present) > 1 else None, present)
    return Option("setback", present[0], None, present)
