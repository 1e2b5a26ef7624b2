"""Stages the scene that a beat calls for. The beat restricts the focus; only the scene makes facts."""

from collections.abc import Sequence
from itertools import takewhile

from untold.engine.planning.check import cast_of, steps_of
from untold.engine.planning.focus.moves import Option
from untold.engine.planning.focus.outlook import Outlook
from untold.engine.planning.focus.pacing import Focus, pace
from untold.engine.planning.focus.staging import locations, staging_of
from untold.engine.world.snapshot import Snapshot
from untold.engine.world.text.words import coverage, one_line
from untold.schema.records import Beat, Ids, Move, Pacing, Role, Stage, Story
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
    present = present_at(beat, outlook.story, snapshot)
    pacing = _pacing(outlook, beat) if present else None
    if not pacing:
        return None
    steps = tuple(steps_of(beat, snapshot, present))
    about = [id for id in (*(step.situation for step in steps), *beat.opens, *beat.relies) if id in snapshot.situations]
    option = option_for(beat, snapshot, present, steps)
    role = "side" if beat.stage == "beginning" and outlook.recent else _ROLES[beat.stage]
    focus = Focus(about[0] if about else None, role, bool(steps), "", beat.stage == "ending")
    staging = staging_of(outlook, pacing, focus, option, _location(outlook, beat, locations(outlook, focus, option)))
    what = "Your scene" if beat.dictated else f'The beat "{beat.name}" ({beat.stage})'
    update = {"steps": steps, "beat": beat, "why": f"{what}. {one_line(beat.description, 200)}"}
    has_its_own = beat.viewpoint in present or beat.omniscient
    return staging.model_copy(update=update | ({"viewpoint": beat.viewpoint} if has_its_own else {}))


def present_at(beat: Beat, story: Story, snapshot: Snapshot) -> Ids:
    """A story's one viewpoint is in every scene that names no other."""
    cast = [id for id in cast_of(beat, snapshot) if not snapshot.entities[id].player]
    names_no_other = not beat.viewpoint and not beat.omniscient
    fixed = [story.pov] if cast and names_no_other and story.pov in snapshot.living() else []
    return tuple(dict.fromkeys(filter(None, (*cast, *fixed))))


def _pacing(outlook: Outlook, beat: Beat) -> Pacing | None:
    """The cards say where a chapter begins. A scene that is dictated into a story with none keeps the loop's pace."""
    pacing, last = pace(outlook, 0.0), outlook.last
    if not pacing or (not beat.title and all(other.dictated for other in outlook.beats) and not (last and last.title)):
        return pacing
    before = last.pacing if last else Pacing()
    opens = not last or last.ends or beat.title not in ("", last.title)
    own = takewhile(lambda other: other.title in ("", beat.title), outlook.beats)
    chapter = {
        "chapter": before.chapter + 1 if opens else before.chapter,
        "chapter_first": outlook.number if opens else before.chapter_first,
        "chapter_last": max(other.number for other in (beat, *own)),
    }
    return pacing.model_copy(update=chapter)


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
