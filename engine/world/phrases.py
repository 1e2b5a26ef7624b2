"""Steps and stances in a writer's words."""

from collections.abc import Iterable, Iterator
from typing import Any

from untold.engine.world.beliefs.events import stances_moved
from untold.engine.world.snapshot import Snapshot
from untold.engine.world.things import mid_sentence
from untold.schema.happenings import Fix, Gather, Happening, Settle, happening_of
from untold.schema.names import listed
from untold.schema.records import Scene, Stance, StoredStep, as_typed
from untold.schema.results import Happened, Learned
from untold.schema.steps import Deny, Dies, Discover, Forget, Give, Mark, Set, Tell, Wait, Witness, learners


def describe(step: Happening, snapshot: Snapshot) -> str:
    def names(given: Iterable[str]) -> str:
        return listed(snapshot.name(id) for id in snapshot.people(given))

    def seen(event: Give | Dies) -> str:
        return f", seen by {names((*event.by, *event.unseen))}" if event.by or event.unseen else ""

    match step:
        case Mark():
            return step.mark
        case Wait():
            return f"Time passes: {step.wait}"
        case Set():
            return f"{names([step.set])}: {', '.join(_settings(step.model_dump(exclude_defaults=True), snapshot))}"
        case Give() if step.to:
            giver = f" from {names([step.giver])}" if step.giver else ""
            thing = mid_sentence(snapshot.entity(step.give).name)
            return f"{names([step.to])} {'takes' if step.taken else 'gets'} {thing}{giver}{seen(step)}"
        case Give():
            place = mid_sentence(snapshot.entity(step.at or "", "location").name)
            return f"{snapshot.entity(step.give).name} is left at {place}{seen(step)}"
        case Dies():
            return f"{names([step.dies])} dies{seen(step)}"
        case Gather():
            place = f", at {snapshot.name(step.location)}" if step.location else ""
            return f"A scene with {names(step.present)}{place}"
        case Settle():
            return f"It proves {'true' if step.true else 'untrue'}: {snapshot.situations[step.settle].statement}"
        case Fix():
            return "; ".join(_fixed(step, snapshot)) or "New people or things come in"
    statement = snapshot.situation(step.situation).statement
    people = step.by if isinstance(step, Forget) else learners(step)
    speaker = snapshot.entity(step.speaker, "character").id if isinstance(step, Tell | Deny) else None
    who = listed(snapshot.name(id) for id in snapshot.people(people) if id != speaker)
    match step:
        case Witness():
            return f"Seen by {who}: {statement}" if people else f"It happens: {statement}"
        case Discover():
            return f"{'Disproved' if step.untrue else 'Discovered'} by {who}: {statement}"
        case Tell() | Deny():
            verb = "tells" if isinstance(step, Tell) else "denies to"
            return f"{snapshot.entity(step.speaker, 'character').name} {verb} {who}: {statement}"
        case Forget():
            return f"Forgotten by {who}: {statement}"


def _settings(fields: dict[str, Any], snapshot: Snapshot) -> Iterator[str]:
    for key, value in fields.items():
        if key == "trusts":
            yield from (
                f"trusts {listed(map(snapshot.name, snapshot.people([id])))} {trust:g}" for id, trust in value.items()
            )
        elif key not in ("set", "date"):
            yield f"{key} {snapshot.entity(value, 'location').name if key == 'at' and value else value or 'none'}"


def _fixed(step: Fix, snapshot: Snapshot) -> Iterator[str]:
    about: dict[str, list[str]] = {id: [] for id in step.situations}
    for key, cell in step.cells.items():
        kind, _, ids = key.partition(":")
        first, _, second = ids.partition("\n")
        if kind == "stance":
            about[first].append(f"{snapshot.name(second)} {cell['stance'] if cell else 'is unaware'}")
        elif kind == "situation" and cell and "truth" in cell:
            about[first].append(f"it is {cell['truth']}")
        elif kind == "entity" and cell:
            yield f"{snapshot.name(first)}: {', '.join(_settings(cell, snapshot))}"
        elif kind == "trust":
            trust = f"{cell['trust']:g}" if cell else "as usual"
            yield f"{snapshot.name(first)} trusts {snapshot.name(second)} {trust}"
    for id, said in about.items():
        yield f"{snapshot.situations[id].statement} ({listed(said, 6)})" if said else snapshot.situations[id].statement


def learned(before: Snapshot, changed: Snapshot) -> tuple[Learned, ...]:
    """Each stance of a living character that moved."""
    return _of_the_living(
        (stance for id in changed.situations for stance in stances_moved(before, changed, id)), changed
    )


def unlearned(before: Snapshot, changed: Snapshot) -> tuple[Learned, ...]:
    """Each stance that a living character had, on something that is still there, and has no longer."""
    had = (stance for id in changed.situations for stance in before.stances_on(id))
    return _of_the_living((stance for stance in had if not changed.stance(stance.character, stance.situation)), changed)


def _of_the_living(stances: Iterable[Stance], snapshot: Snapshot) -> tuple[Learned, ...]:
    return tuple(
        Learned(
            character=holder.name,
            stance=stance.stance,
            id=stance.situation,
            statement=snapshot.situations[stance.situation].statement,
        )
        for stance in stances
        if (holder := snapshot.entities.get(stance.character)) and holder.living
    )


def happened(step: StoredStep, snapshot: Snapshot, label: str | None = None) -> Happened:
    scene = snapshot.records.get(f"scene:{step.scene}")
    return Happened(
        id=step.id,
        date=step.date or None,
        summary=describe(happening_of(step), snapshot),
        scene=as_typed(step.scene) if step.scene else None,
        label=label or None,
        flashback=isinstance(scene, Scene) and scene.flashback,
        skipped=step.skipped or None,
    )
