"""What someone, or all of a group, held at each moment of the story."""

from collections.abc import Iterable
from typing import NamedTuple

from untold.engine.sight import texts
from untold.engine.sight.rule import Sight
from untold.engine.world.snapshot import Snapshot
from untold.engine.world.time.stretches import looking_back, stretches
from untold.schema.records import Disclosure, StoredStep
from untold.schema.settings import Rules
from untold.schema.sight import Certainty, Moment, Seen, certainty_of


class _Mind(NamedTuple):
    goal: Seen
    certainties: dict[str, Certainty | None]


def shared_by(eyes: Iterable[str], situation: str, snapshot: Snapshot) -> Certainty | None:
    """To know and to believe are one, since the difference would say what is true."""
    stances = (snapshot.stance(who, situation) for who in eyes)
    certainties = {certainty_of(stance) if stance else None for stance in stances}
    if certainties == {"sure", "suspects"}:
        return "suspects"
    return certainties.pop() if len(certainties) == 1 else None


def over_the_past(
    sight: Sight, owner: str, held: list[str], scenes: list[str], rules: Rules
) -> tuple[tuple[Moment, ...], dict[str, Certainty]]:
    """The opening, each of these scenes, and each other time that their mind changed. Also what they have given up."""
    snapshot = sight.snapshot.copy()
    row, shown = stretches(snapshot.every(StoredStep), {}), {*held, *_once_held(sight)}
    minds, certainties, goals = [], dict[str, Certainty | None](), dict[str, Seen]()
    for _, changed in looking_back(snapshot, rules, row):
        if now := {id: shared_by(sight.eyes, id, snapshot) for id in changed & shown}:
            certainties = certainties | now
        goal = texts.inner(snapshot.entities[owner], "goal")
        if goal.written not in goals:
            goals[goal.written] = sight.show(goal)
        minds.append(_Mind(goals[goal.written], certainties))
    kept: list[tuple[int | None, _Mind]] = []
    for stretch, mind in zip(row, reversed(minds), strict=True):
        memory = scenes.index(stretch.scene) if stretch.scene in scenes else None
        if memory is not None or not kept or mind != kept[-1][1]:
            kept.append((memory, mind))
    once = {id: certainty for _, mind in kept for id, certainty in mind.certainties.items() if certainty}
    dropped = {id: once[id] for id in sorted(once.keys() - held, key=sight.statement)}
    moments = (
        Moment(memory=memory, goal=mind.goal, certainties=tuple(map(mind.certainties.get, (*held, *dropped))))
        for memory, mind in kept
    )
    return tuple(moments), dropped


def _once_held(sight: Sight) -> set[str]:
    """Not what they have forgotten. For a group nothing, or it would tell them all that one of them knows better."""
    if len(sight.eyes) > 1:
        return set()
    forgetting = (told for told in sight.snapshot.every(Disclosure) if told.how == "forgot")
    forgotten = {told.situation for told in forgetting if sight.eyes.keys() & {*told.perceivers, *told.unseen}}
    return {id for id in sight.snapshot.situations if sight.may_see(id)} - forgotten
