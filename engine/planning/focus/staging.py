"""Puts a focus and a move in a place, before a pair of eyes."""

import random
from collections.abc import Collection, Iterator, Sequence

from untold.engine.planning.focus.moves import Option, options
from untold.engine.planning.focus.outlook import Outlook
from untold.engine.planning.focus.pacing import Focus, foci, heavy, pace, seekers
from untold.schema.names import OMNISCIENT
from untold.schema.records import Pacing, Scene, Story
from untold.schema.staging import Staging
from untold.schema.steps import Discover

CLOSING_THREADS = 3


def stage(outlook: Outlook, floor: float, resting: Collection[str | None], count: int) -> list[Staging]:
    """The best scenes that haven't been staged before, on threads of at least this weight. Each has its own move."""
    if not (pacing := pace(outlook, floor)):
        return []
    side_floor = min(floor, outlook.rules.tau * pacing.main_weight)
    found: dict[tuple[str | None, str], Staging] = {}
    for focus in sorted(foci(outlook, pacing, side_floor), key=lambda focus: focus.situation in resting):
        if found and focus.role != next(iter(found.values())).role:  # No choice may skip the climax.
            break
        for staging in stagings(outlook, pacing, focus):
            found.setdefault((staging.focus, staging.move), staging)
            if len(found) == count:
                return list(found.values())
    return list(found.values())


def stagings(outlook: Outlook, pacing: Pacing, focus: Focus) -> Iterator[Staging]:
    used = {_signature(scene) for scene in outlook.staged}
    possible = options(outlook, focus)
    # Another move makes more of a difference than another room.
    for choice in range(3):
        for option in possible:
            for location in locations(outlook, focus, option)[choice : choice + 1]:
                staging = staging_of(outlook, pacing, focus, option, location)
                if _signature(staging) not in used:
                    yield staging


def closing(outlook: Outlook) -> Staging | None:
    """A short passage in which what is still above τ comes out to those it matters to."""
    pacing = outlook.recent[-1].pacing
    loose = heavy(outlook, pacing)[:CLOSING_THREADS]
    focus = Focus(loose[0].id if loose else pacing.main, "closing", bool(loose), "The closing", ends=True)
    if not loose:
        found = options(outlook, focus)[:1]
    else:
        chosen = [each for thread in loose for each in _told_openly(outlook, thread.id)[:1]]
        present = tuple(dict.fromkeys(id for each in chosen for id in each.present))
        found = [Option(each.move, each.seeker, each.keeper, present, each.step) for each in chosen]
    if not found:
        return None
    staging = staging_of(outlook, pacing, focus, found[0], locations(outlook, focus, found[0])[0])
    everyone = staging.present
    steps = tuple(
        step.model_copy(update={"by": everyone} if isinstance(step, Discover) else {"to": everyone})
        for option in found
        if (step := option.step)
    )
    return staging.model_copy(update={"steps": steps, "number": outlook.number - 1})


def _told_openly(outlook: Outlook, situation: str) -> list[Option]:
    return [each for each in options(outlook, Focus(situation, "closing", True, "")) if each.move != "overhear"]


def _signature(scene: Scene | Staging) -> tuple[object, ...]:
    return scene.focus, scene.move, frozenset(scene.present), scene.location, scene.ends and scene.move == "reckon"


def staging_of(outlook: Outlook, pacing: Pacing, focus: Focus, option: Option, location: str | None) -> Staging:
    return Staging(
        number=outlook.number,
        pacing=pacing,
        role=focus.role,
        move=option.move,
        focus=focus.situation,
        viewpoint=viewpoint_of(outlook.story, option),
        present=option.present,
        seeker=option.seeker,
        keeper=option.keeper,
        location=location,
        steps=(option.step,) if option.step else (),
        ends=focus.ends,
        why=_why(outlook, focus, option),
    )


def viewpoint_of(story: Story, option: Option) -> str | None:
    """None for an omniscient narrator."""
    if story.pov == OMNISCIENT:
        return None
    preferred = (story.pov, None if option.move == "overhear" else story.lead, option.seeker)
    return next(id for id in preferred if id in option.present)


def _why(outlook: Outlook, focus: Focus, option: Option) -> str:
    snapshot, thread = outlook.snapshot, outlook.thread(focus.situation)
    seeker = snapshot.name(option.seeker)
    if option.move == "reckon" or not thread or option.seeker not in seekers(outlook, thread):
        return f"{focus.why}: {seeker} lives with what came out."
    kind = next((gap.type for gap in thread.gaps if gap.other == seeker), "awareness")
    lack = {"awareness": "has no idea", "belief": "believes otherwise", "confidence": "isn't sure"}[kind]
    return f"{focus.why} ({option.move}). {thread.statement} {seeker} {lack if thread.true else 'wrongly believes it'}."


def locations(outlook: Outlook, focus: Focus, option: Option) -> Sequence[str | None]:
    """By access times relevance. A place that the story has just been in is less relevant."""
    snapshot = outlook.snapshot
    situation = snapshot.situations.get(focus.situation) if focus.situation else None
    chance = random.Random(f"{outlook.story.seed} {outlook.number}")
    been = [scene.location for scene in outlook.recent]
    scores = {}
    for place in snapshot.of_kind("location"):
        relevance = 1 + 0.2 * sum(snapshot.entities[id].at == place.id for id in option.present) + 0.1 * chance.random()
        if situation and place.id in situation.involves:
            relevance += 9 if option.move == "discover" else 1
        scores[place.id] = place.access * relevance * 0.5 ** been[-2:].count(place.id) * 0.8 ** been.count(place.id)
    return sorted(scores, key=lambda id: -scores[id]) if scores else [None]
