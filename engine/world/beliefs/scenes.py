"""What an admitted text does to a world."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, count

from untold.engine.world.snapshot import Snapshot
from untold.engine.world.time.absorbing import as_fixes
from untold.engine.world.time.cells import as_cell, as_unhappened, changed_cells, life, put_cells, strands
from untold.engine.world.time.chronicle import Chronicle, step_of
from untold.engine.world.time.order import OPENING, Order, Spot, Timing, end_of
from untold.engine.world.time.resolving import as_steps
from untold.schema.errors import InputError
from untold.schema.happenings import Fix, Gather, Happening, Settle, as_stored, happening_of
from untold.schema.readings import Verdict
from untold.schema.records import Account, Entity, Record, Scene, Situation, Stance, StoredStep, account_id, reader_of
from untold.schema.steps import Dies, Step, Wait, Witness


@dataclass(frozen=True)
class Placed:
    """Where a text goes in story time, and where each thing goes that it says happened earlier, by its date."""

    spot: Spot
    earlier: dict[str, Spot]
    afterward: Spot | None = None  # Where the time ends that it lets go by.
    exposes: bool = False  # It shows up an earlier claim as untrue.

    @classmethod
    def of(cls, verdict: Verdict, spot: Spot, order: Order) -> "Placed":
        earlier = {}
        for date in {step.date for step in verdict.steps if not isinstance(step, Wait) and step.date}:
            with suppress(InputError):  # With no date that can be placed, it happens as the text begins.
                if (then := order.on(date, insist=True, now=spot)).prefix < spot.prefix:
                    earlier[date] = then
        afterward = None
        for wait in (step for step in verdict.steps if isinstance(step, Wait)):
            afterward = order.on(f"{wait.wait} later", now=spot)
        return cls(spot, earlier, afterward, any(not true for _, true in verdict.settled))

    def start(self, tick: int) -> str:
        """The earliest moment that it may change."""
        if self.exposes:
            return OPENING
        return min(spot.start(tick) for spot in (self.spot, *self.earlier.values()))


def strands_of_text(verdict: Verdict, scene: Scene | None) -> tuple[set[str], set[str]]:
    """Those that it may change, and those that it reads."""
    changes, reads = {f"situation:{id}" for id in verdict.situations}, set[str]()
    made = {record.id: record for record in verdict.new if isinstance(record, Situation)}
    for happening in (Gather(present=scene.present if scene else ()), *verdict.steps):
        changed, read = strands(happening, made.get(happening.witness) if isinstance(happening, Witness) else None)
        changes |= changed
        reads |= read
    return changes, reads


def after_text(
    chronicle: Chronicle, verdict: Verdict, scene: Scene | None = None, timing: Timing | None = None
) -> None:
    """As the next change of a world that is in memory whole."""
    spot = chronicle.for_scene(scene.story, timing) if scene else chronicle.latest()
    play_text(chronicle, verdict, Placed.of(verdict, spot, chronicle), scene)
    chronicle.go_to()
    chronicle.snapshot.take()
    chronicle.begin_change()


def play_text(
    chronicle: Chronicle, verdict: Verdict, placed: Placed, scene: Scene | None = None, old: Sequence[StoredStep] = ()
) -> None:
    """Leaves the chronicle just after the text. An edit replaces the `old` steps, a gathering first."""
    snapshot, spot = chronicle.snapshot, placed.spot
    tick, scene_id = old[0].tick if old else snapshot.tick + 1, scene.id if scene else None
    taken = [step.number for step in (*old, *chronicle.steps) if step.tick == tick]
    numbers = chain((step.number for step in old), count(max(taken, default=0) + 1))
    _unmask(chronicle, [id for id, true in verdict.settled if not true])
    chronicle.go_to(spot.start(tick))
    brought = [record.key for record in (*verdict.entities, *verdict.new) if record.key not in snapshot.records]
    brings = [key for key in brought if not key.startswith("stance:")]
    add_entities(snapshot, verdict.entities)
    opening: list[Happening] = []
    if scene:
        opening.append(_add_scene(snapshot, scene, verdict, spot, tick))
        brings.append(scene.key)
    opening += _given(snapshot, verdict)
    if brings and not opening:
        opening.append(Fix(cells={}))
    opening += [Settle(settle=situation, true=true) for situation, true in verdict.settled]
    brings += [key for step in old[:1] for key in step.brings if key in snapshot.records and key not in brings]
    steps = [step_of(happening, spot, tick, next(numbers), scene=scene_id) for happening in opening]
    if steps:
        steps[0] = steps[0].model_copy(update={"brings": tuple(brings)})
    for step in verdict.steps:
        own = _spot_of(step, placed, chronicle, tick)
        steps += as_steps(step, snapshot, chronicle.rules, own, tick, numbers, scene=scene_id)
    for stored in steps:
        chronicle.add(stored, strict=stored.sequence > spot.start(tick) and not placed.earlier)
    chronicle.go_to(end_of(spot.sequence(tick, 1)))
    for situation, character in verdict.aired if scene else ():
        assert scene
        _follow(snapshot, reader_of(scene.story), character, situation)


def _unmask(chronicle: Chronicle, untrue: list[str]) -> None:
    """Whoever claimed a thing of themselves that has proved untrue was lying, and never believed it."""
    lies = [
        Stance.unsourced(doer, id, "disbelieves", 1.0)
        for id in untrue
        if id in chronicle.snapshot.situations
        for doer in chronicle.snapshot.situations[id].by
    ]
    for step in [step for step in chronicle.steps if step.verb == "fix" and not step.corrected] if lies else ():
        given = happening_of(step)
        assert isinstance(given, Fix)
        cells = {lie.key: as_cell(lie) for lie in lies if given.yields and lie.key in given.cells}
        if cells:
            claim = chronicle.snapshot.situations[given.situations[0]]
            if claim.key in given.cells and not claim.public:  # A public one ends when it is shown up.
                cells[claim.key] = {"truth": "false"}
            chronicle.remove([step])
            chronicle.add(step.model_copy(update=as_stored(given.model_copy(update={"cells": given.cells | cells}))))


def _spot_of(step: Step, placed: Placed, chronicle: Chronicle, tick: int) -> Spot:
    """A death that is only dated to a day or a year comes after all that its victim is known to have done."""
    if isinstance(step, Wait):
        return placed.afterward or placed.spot
    spot = placed.earlier.get(step.date or "", placed.spot)
    if isinstance(step, Dies) and spot != placed.spot:
        start, end = spot.start(tick), placed.spot.start(tick)
        alive = [other for other in chronicle.steps if other.verb == "gather" and life(step.dies) in other.reads]
        if later := [other for other in alive if start < other.sequence < end]:
            return Spot(f"{end_of(later[-1].sequence)}/", later[-1].date)
    return spot


def add_entities(snapshot: Snapshot, entities: Iterable[Entity]) -> None:
    """An entity that the world already has only gains the new aliases, and pronouns if it had none."""
    for entity in entities:
        if known := snapshot.entities.get(entity.id):
            aliases = tuple(dict.fromkeys((*known.aliases, *entity.aliases)))
            pronouns = known.pronouns or entity.pronouns
            entity = known.model_copy(
                update={"aliases": aliases, "pronouns": pronouns, "extra": known.extra and entity.extra}
            )
        snapshot.put(entity)


def _add_scene(snapshot: Snapshot, scene: Scene, verdict: Verdict, spot: Spot, tick: int) -> Gather:
    when = {"sequence": spot.sequence(tick, 1), "date": spot.date, "flashback": spot.flashback, "behind": spot.behind}
    snapshot.put(scene.model_copy(update=when))
    for recollection in verdict.recollections:
        snapshot.put(Account(id=account_id(scene.id, recollection.character), scene=scene.id, **vars(recollection)))
    noticed = {id for recollection in verdict.recollections for id in recollection.noticed}
    unnoticed = tuple(id for id in scene.present if id not in noticed) if verdict.recollections else ()
    return Gather(present=scene.present, unnoticed=unnoticed, location=scene.location)


def _given(snapshot: Snapshot, verdict: Verdict) -> list[Fix]:
    """Put in what a text brings, as yet to happen. Gives the steps that make it so, with the stances that it states."""
    old: dict[str, Record | None] = {}
    for record in verdict.new:
        if record.key not in snapshot.records:
            old[record.key] = None if isinstance(record, Stance) else as_unhappened(record)
            snapshot.put(record)
    were, are = changed_cells(old, snapshot)
    put_cells(snapshot, were)
    return as_fixes(are, yields=True)


def _follow(snapshot: Snapshot, reader: str, character: str, situation: str) -> None:
    """The reader takes on the character's stance, unless they already know better."""
    offered, current = snapshot.stance(character, situation), snapshot.stance(reader, situation)
    rivals = snapshot.held_rivals(reader, situation)
    if not offered or snapshot.situations[situation].common:
        return
    if current and current.stance == "knows":
        return
    if current and current.confidence >= offered.confidence and offered.stance != "knows":
        return
    if offered.holds and any(rival.stance == "knows" for rival in rivals):
        return
    if offered.stance in ("knows", "believes"):
        for rival in rivals:
            snapshot.drop(rival)
    snapshot.put(offered.model_copy(update={"character": reader}))
