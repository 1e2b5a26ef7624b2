"""Brings a history from before format 4, which has only effects, to one that has steps. No stance changes.

Each change's disclosures are played as the steps that they stand for. Whatever that doesn't give is kept as a fixed
effect. The steps are dated to their change's tick, so that undo, forks and `at` go on as they did.
"""

from collections import defaultdict
from collections.abc import Iterator
from operator import attrgetter
from typing import Any

from untold.engine.world.snapshot import Snapshot
from untold.engine.world.time.absorbing import as_fixes
from untold.engine.world.time.cells import as_unhappened, changed_cells, put_cells
from untold.engine.world.time.chronicle import Chronicle, step_of
from untold.engine.world.time.order import Spot
from untold.engine.world.time.replacing import played_without
from untold.schema.changes import Change, History, Version
from untold.schema.happenings import Fix, Gather, Happening
from untold.schema.links import references
from untold.schema.records import Disclosure, Entity, Ids, Record, Scene, Situation, Stance, StoredStep
from untold.schema.settings import Rules
from untold.schema.steps import Deny, Discover, Forget, Mark, Set, Tell, Witness

STEPS_FORMAT = 4


def with_steps(history: History) -> History:
    """Its own versions come first, in their order, and then those of the steps."""
    made, closed = defaultdict[int, list[Record]](list), defaultdict[int, list[Record]](list)
    for version in history.versions:
        made[version.since].append(version.record)
        closed[version.until or 0].append(version.record)
    rebuilding, changes = _Rebuilding(made[1]), list(history.changes[:1])
    for change in history.changes[1:]:
        steps = rebuilding.follow(change, made[change.tick], closed[change.tick])
        touched = {*change.touched, *(strand for step in steps for strand in (step.key, *step.changes))}
        relied = {*change.relied, *(strand for step in steps for strand in step.reads)}
        changes.append(change.model_copy(update={"touched": tuple(sorted(touched)), "relied": tuple(sorted(relied))}))
    placed = map(rebuilding.placed, history.versions)
    return history.model_copy(update={"changes": tuple(changes), "versions": (*placed, *rebuilding.versions())})


class _Rebuilding:
    def __init__(self, opening: list[Record]) -> None:
        self._snapshot = Snapshot(opening)
        self._chronicle = Chronicle(self._snapshot, Rules())
        self._current: dict[str, Version] = {}
        self._closed: list[Version] = []
        self._by_write: dict[str, list[tuple[StoredStep, bool]]] = defaultdict(list)  # With whether it was put.
        self._sequences: dict[str, str] = {}  # Of each disclosure.
        self._gatherings: dict[str, list[tuple[int, str]]] = defaultdict(list)  # Each scene's sequence, from a tick on.

    def versions(self) -> list[Version]:
        return [*self._closed, *self._current.values()]

    def placed(self, version: Version) -> Version:
        """A scene or a disclosure, with its place in story time."""
        record = version.record
        if isinstance(record, Disclosure):
            sequence = self._sequences.get(record.id) or Spot().sequence(record.tick, record.order)
            record = record.model_copy(update={"order": int(sequence.rpartition(".")[2])})
        elif isinstance(record, Scene):
            earlier = [sequence for since, sequence in self._gatherings[record.id] if since <= version.since]
            sequence = earlier[-1] if earlier else Spot().sequence(version.since, 1)
        else:
            return version
        return version.model_copy(update={"record": record.model_copy(update={"sequence": sequence})})

    def follow(self, change: Change, made: list[Record], closed: list[Record]) -> list[StoredStep]:
        """Gives the steps that the change puts or drops."""
        keys = {record.key for record in made}
        gone = [record for record in closed if record.key not in keys]
        taken_back = {record.id for record in gone if isinstance(record, Scene)}
        if change.reverses:
            edits = self._by_write[change.reverses]
            edits = edits if change.kind == "redo" else [(step, not put) for step, put in reversed(edits)]
        else:
            if taken_back:
                steps = (version.record for version in self._current.values())
                edits = [(step, False) for step in steps if isinstance(step, StoredStep) and step.scene in taken_back]
            else:
                edits = [*self._without(gone), *((step, True) for step in self._steps(change, made, gone))]
            self._by_write[change.write] += edits
        self._become(made, gone)
        self._snapshot.take()
        for step, put in edits:
            if put:
                self._current[step.key] = Version(record=step, since=change.tick)
                if step.verb == "gather" and step.scene:
                    self._gatherings[step.scene].append((change.tick, step.sequence))
            elif old := self._current.pop(step.key, None):
                self._closed.append(old.model_copy(update={"until": change.tick}))
        return [step for step, _ in edits]

    def _without(self, gone: list[Record]) -> Iterator[tuple[StoredStep, bool]]:
        """What a change removes goes out of the earlier steps too."""
        removed = [record.key for record in gone if isinstance(record, Entity | Situation)]
        for old in (version.record for version in self._current.values()) if removed else ():
            assert isinstance(old, StoredStep)
            new: StoredStep | None = old
            for key in set(removed).intersection((*references(old), *old.brings)):
                new = played_without(new, key) if new else None
            if new != old:
                yield from ((old, False), (new, True)) if new else [(old, False)]

    def _become(self, made: list[Record], gone: list[Record]) -> None:
        for record in gone:
            if now := self._snapshot.records.get(record.key):
                self._snapshot.drop(now)
        for record in made:
            self._snapshot.put(record)

    def _steps(self, change: Change, made: list[Record], gone: list[Record]) -> list[StoredStep]:
        snapshot, steps = self._snapshot, list[StoredStep]()
        new = [record for record in made if record.key not in snapshot.records]
        brought: list[Record] = [record for record in new if isinstance(record, Entity | Situation | Scene)]
        scene = change.scene if change.kind in ("scene", "edit") else None

        def play(happening: Happening, **fields: Any) -> None:
            brings = () if steps else tuple(record.key for record in brought)
            step = step_of(happening, Spot(), change.tick, len(steps) + 1, scene=scene, brings=brings, **fields)
            steps.append(self._chronicle.tried(step))

        disclosures = sorted((record for record in new if isinstance(record, Disclosure)), key=attrgetter("order"))
        for happening in self._beginning(new, brought, disclosures):
            play(happening)
        for happening, ids in _told(disclosures) if change.kind != "edit" else ():
            play(happening, disclosures=ids)
            self._sequences |= dict.fromkeys(ids, steps[-1].sequence)
        for happening in _as_written(self._rest(made, gone)):
            play(happening)
        if not steps and change.label and change.summary.removeprefix("History: ") == change.label and not change.scene:
            play(Mark(mark=change.label[:200]))
        return steps

    def _beginning(self, new: list[Record], brought: list[Record], disclosures: list[Disclosure]) -> list[Happening]:
        """Puts in what the change brings, as yet to happen, and gives the steps that come before its disclosures."""
        snapshot, keys = self._snapshot, {record.key for record in brought}
        witnessed = {disclosure.subject for disclosure in disclosures if disclosure.how == "witnessed"}
        stated = [record for record in new if isinstance(record, Stance) and not record.via and record.subject in keys]
        old: dict[str, Record | None] = {stance.key: None for stance in stated}
        for record in (*brought, *stated):
            snapshot.put(as_unhappened(record) if record.key in witnessed else record)
            old.setdefault(record.key, as_unhappened(record))
        were, are = changed_cells(old, snapshot)
        put_cells(snapshot, were)
        scenes = [record for record in brought if isinstance(record, Scene)]
        gatherings: list[Happening] = [Gather(present=scene.present, location=scene.location) for scene in scenes]
        return [*gatherings, *as_fixes(are, yields=True)] or ([Fix(cells={})] if brought else [])

    def _rest(self, made: list[Record], gone: list[Record]) -> list[Fix]:
        """What it takes to get from the steps so far to what was stored."""
        snapshot = self._snapshot
        stored: dict[str, Record | None] = snapshot.edited | {record.key: None for record in gone}
        stored |= {record.key: self.placed(Version(record=record, since=0)).record for record in made}
        wanted, played_cells = changed_cells(stored, snapshot)
        removed = {record.key for record in gone if isinstance(record, Entity | Situation)}
        # Whatever the change removed, nothing may refer to from then on.
        wanted = {key: cell for key, cell in wanted.items() if removed.isdisjoint(_ends(key))}
        return as_fixes(wanted, played_cells)


def _ends(key: str) -> list[str]:
    kind, _, ids = key.partition(":")
    return [
        f"{of}:{id}"
        for of, id in zip(("situation" if kind == "stance" else "entity", "entity"), ids.split("\n"), strict=False)
    ]


def _told(disclosures: list[Disclosure]) -> list[tuple[Happening, Ids]]:
    """Each step, with the ids of its disclosures."""
    steps: list[tuple[Happening, Ids]] = []
    for disclosure in disclosures:
        if disclosure.how != "mistook":
            steps.append((_step(disclosure), (disclosure.id,)))
        elif steps and isinstance(seeing := steps[-1][0], Witness):
            mistaken = seeing.mistaken | dict.fromkeys(disclosure.perceivers, disclosure.situation)
            steps[-1] = seeing.model_copy(update={"mistaken": mistaken}), (*steps[-1][1], disclosure.id)
    return steps


def _step(disclosure: Disclosure) -> Happening:
    situation, common = disclosure.situation, disclosure.model_dump(include={"unseen", "quote"})
    match disclosure.how:
        case "told":
            common |= disclosure.model_dump(include={"speaker", "proof", "in_on_it", "staged_for"})
            common["to"] = disclosure.perceivers
            return Deny(deny=situation, **common) if disclosure.denial else Tell(tell=situation, **common)
        case "witnessed":
            return Witness(witness=situation, by=disclosure.perceivers, **common)
        case "forgot":
            return Forget(forget=situation, by=disclosure.unseen)
    return Discover(discover=situation, by=disclosure.perceivers, untrue=disclosure.denial, **common)


def _as_written(fixes: list[Fix]) -> Iterator[Happening]:
    """What a `set` could have done is made one, so that it reads well and can be amended."""
    for fix in fixes:
        (key, cell), *more = fix.cells.items()
        kind, _, id = key.partition(":")
        if cell and not more and kind == "entity" and all(value is not None for value in cell.values()):
            yield Set.model_construct(set=id, **cell)
        elif cell and not more and kind == "trust":
            yield Set(set=cell["character"], trusts={cell["other"]: cell["trust"]})
        else:
            yield fix
