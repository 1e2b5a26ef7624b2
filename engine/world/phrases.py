"""Steps and stances in a writer's words."""

from untold.engine.world.beliefs.events import stances_moved
from untold.engine.world.snapshot import Snapshot
from untold.schema.names import listed
from untold.schema.results import Learned
from untold.schema.steps import Deny, Discover, Forget, Mark, Set, Step, Tell, Witness, learners


def describe(step: Step, snapshot: Snapshot) -> str:
    if isinstance(step, Mark):
        return step.mark
    if isinstance(step, Set):
        changed = step.model_dump(exclude={"set"}, exclude_defaults=True)
        return f"{step.set}: {', '.join(f'{key} {value}' for key, value in changed.items())}"
    statement = snapshot.situation(step.situation).statement
    people = step.by if isinstance(step, Forget) else learners(step)
    who = listed(snapshot.name(id) for id in snapshot.people(people))
    match step:
        case Witness():
            return f"Seen by {who}: {statement}"
        case Discover():
            return f"{'Disproved' if step.untrue else 'Discovered'} by {who}: {statement}"
        case Tell() | Deny():
            verb = "tells" if isinstance(step, Tell) else "denies to"
            return f"{snapshot.entity(step.speaker, 'character').name} {verb} {who}: {statement}"
        case Forget():
            return f"Forgotten by {who}: {statement}"


def learned(before: Snapshot, changed: Snapshot) -> tuple[Learned, ...]:
    """Each stance of a character that moved."""
    return tuple(
        Learned(
            character=changed.name(stance.character),
            stance=stance.stance,
            id=situation.id,
            statement=situation.statement,
        )
        for situation in changed.situations.values()
        for stance in stances_moved(before, changed, situation.id)
        if changed.entities[stance.character].kind == "character"
    )
