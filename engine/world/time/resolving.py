"""Turns a step as someone wrote it into the steps that are stored, with ids for names and groups spelled out."""

from collections.abc import Iterator
from itertools import count
from typing import Any

from untold.engine.world.snapshot import Snapshot
from untold.engine.world.things import state_of
from untold.engine.world.time.chronicle import Chronicle, step_of
from untold.engine.world.time.order import Order, Spot
from untold.schema.errors import ClashError
from untold.schema.records import LIFE, WHEREABOUTS, Entity, Situation, StoredStep
from untold.schema.settings import Rules
from untold.schema.steps import Dies, Give, Mark, Set, Step, Wait, Witness

_PEOPLE = ("by", "to", "unseen", "in_on_it", "staged_for")
_SITUATIONS = ("witness", "discover", "tell", "deny", "forget")


def spot_for(step: Step, order: Order, after: str | None = None, insist: bool = False) -> Spot:
    """`after` is a moment for it to follow."""
    if isinstance(step, Wait):
        if after is not None:
            raise ClashError("Time can pass only at the world's latest moment. Give the later steps a date instead.")
        return order.waited(step.wait)
    if after is None:
        return order.on(step.date, insist) if step.date else order.latest()
    following = order.after(after)
    if not step.date:
        return following
    dated = order.on(step.date, insist, now=following)
    if dated.minute < following.minute and not insist:
        raise ClashError(
            f"{dated.date} is earlier than what it is to follow, on {following.date or 'Day 1'}.", "insist"
        )
    return dated


def play_written(chronicle: Chronicle, step: Step) -> None:
    """As the next change of a world that is in memory whole."""
    spot, tick = spot_for(step, chronicle), chronicle.snapshot.tick + 1
    chronicle.go_to(spot.start(tick))
    for stored in as_steps(step, chronicle.snapshot, chronicle.rules, spot, tick, count(1)):
        chronicle.add(stored)
    chronicle.go_to()


def as_steps(
    step: Step, snapshot: Snapshot, rules: Rules, spot: Spot, tick: int, numbers: Iterator[int], **fields: Any
) -> list[StoredStep]:
    """The snapshot shows the world at that spot. It is given any situation that the step is to make true."""
    steps = []
    for resolved, situation in _resolved(step, snapshot, rules):
        if situation:
            snapshot.put(situation)
        made_true = situation.id if situation else None
        steps.append(step_of(resolved, spot, tick, next(numbers), situation=made_true, **fields))
    return steps


def _resolved(step: Step, snapshot: Snapshot, rules: Rules) -> list[tuple[Step, Situation | None]]:
    if isinstance(step, Mark | Wait):
        return [(step, None)]
    if isinstance(step, Set):
        return [_set(step, snapshot.entities[id], snapshot, rules) for id in snapshot.people([step.set])]
    update: dict[str, Any] = {}
    for key, value in step:
        if key in _PEOPLE and isinstance(value, tuple):
            update[key] = snapshot.people(value)
        elif key in _SITUATIONS:
            update[key] = snapshot.situation(value).id
        elif key in ("speaker", "giver", "dies", "to") and value:
            update[key] = snapshot.entity(value, "character").id
    situation = None
    if isinstance(step, Witness):
        pairs = step.mistaken.items()
        update["mistaken"] = {
            id: snapshot.situation(other).id for name, other in pairs for id in snapshot.people([name])
        }
    elif isinstance(step, Dies):
        update |= {key: tuple(id for id in update[key] if id != update["dies"]) for key in ("by", "unseen")}
        situation = state_of(snapshot, snapshot.entities[update["dies"]], LIFE, rules, value="dead")
    elif isinstance(step, Give):
        thing = snapshot.entity(step.give, "object", "concept")
        update |= {"give": thing.id, "at": snapshot.entity(step.at, "location").id if step.at else None}
        situation = state_of(snapshot, thing, WHEREABOUTS, rules, holder=update.get("to"), place=update["at"])
    return [(step.model_copy(update=update), situation)]


def _set(step: Set, character: Entity, snapshot: Snapshot, rules: Rules) -> tuple[Step, Situation | None]:
    trusts = {id: trust for name, trust in step.trusts.items() for id in snapshot.people([name]) if id != character.id}
    at = snapshot.entity(step.at, "location").id if step.at else None
    resolved = step.model_copy(update={"set": character.id, "at": at, "trusts": trusts})
    if step.status in (None, character.status):
        return resolved, None
    return resolved, state_of(snapshot, character, LIFE, rules, value=step.status)
