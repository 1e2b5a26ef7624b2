"""Gives a focus and a move their place and their viewpoint."""

import random
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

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
    pacing = pace(outlook, floor)
    if not pacing:
        return []
    side_floor = min(floor, outlook.rules.tau * pacing.main_weight)
    best: dict[tuple[str | None, str], Staging] = {}
    for focus in sorted(foci(outlook, pacing, side_floor), key=lambda focus: focus.situation in resting):
        if best and focus.role != next(iter(best.values())).role:  # No choice may skip the climax.
            break
        for staging in stagings(outlook, pacing, focus):
            best.setdefault((staging.focus, staging.move), staging)
            if len(best) == count:
                return list(best.values())
    return list(best.values())


def stagings(outlook: Outlook, pacing: Pacing, focus: Focus) -> Iterator[Staging]:
    used = {_signature(scene) for scene in outlook.staged}
    possible = options(outlook, focus)
    # Every move is tried in its best place first, since another move makes more of a difference than another room.
    for choice in range(3):
        for option in possible:
            places = locations(outlook, focus, option)
            if choice < len(places):
                staging = staging_of(outlook, pacing, focus, option, places[choice])
                if _signature(staging) not in used:
                    yield staging


def closing(outlook: Outlook) -> Staging | None:
    """A short passage in which what is still above τ comes out to those it matters to."""
    pacing = outlook.recent[-1].pacing
    loose = heavy(outlook, pacing)[:CLOSING_THREADS]
    focus = Focus(loose[0].id if loose else pacing.main, "closing", bool(loose), "The closing", ends=True)
    if loose:
        chosen = [option for thread in loose for option in _told_openly(outlook, thread.id)[:1]]
        everyone = tuple(dict.fromkeys(id for option in chosen for id in option.present))
        chosen = [replace(option, present=everyone) for option in chosen]
    else:
        chosen = options(outlook, focus)[:1]
    if not chosen:
        return None
    staging = staging_of(outlook, pacing, focus, chosen[0], locations(outlook, focus, chosen[0])[0])
    steps = tuple(
        option.step.model_copy(update={"by" if isinstance(option.step, Discover) else "to": staging.present})
        for option in chosen
        if option.step
    )
    return staging.model_copy(update={"steps": steps, "number": outlook.number - 1})


def _told_openly(outlook: Outlook, situation: str) -> list[Option]:
    return [option for option in options(outlook, Focus(situation, "closing", True, "")) if option.move != "overhear"]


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
        already_there = [id for id in option.present if snapshot.entities[id].at == place.id]
        relevance = 1 + 0.2 * len(already_there) + 0.1 * chance.random()
        if situation and place.id in situation.involves:
            relevance += 9 if option.move == "discover" else 1
        scores[place.id] = place.access * relevance * 0.5 ** been[-2:].count(place.id) * 0.8 ** been.count(place.id)
    return sorted(scores, key=lambda id: -scores[id]) if scores else [None]
