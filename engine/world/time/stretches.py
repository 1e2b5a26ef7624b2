"""Story time as a row of moments that are worth stopping at, and the world as it stood at each."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, zip_longest

from untold.engine.world.snapshot import Snapshot
from untold.engine.world.time.cells import is_readers
from untold.engine.world.time.chronicle import Chronicle
from untold.engine.world.time.order import OPENING, end_of
from untold.schema.links import references
from untold.schema.records import Account, Note, Record, StoredStep, as_typed
from untold.schema.settings import Rules


@dataclass(frozen=True)
class Stretch:
    """The steps since the last such moment. The opening has none."""

    steps: tuple[StoredStep, ...] = ()
    scene: str | None = None  # The one that it ends with.
    label: str = ""  # The one that names its end.

    @property
    def moment(self) -> str:
        return end_of(self.steps[-1].sequence) if self.steps else OPENING

    @property
    def when(self) -> str:
        """Its end, as `--at` takes it."""
        if self.scene:
            return as_typed(self.scene)
        return self.steps[-1].id if self.steps else "opening"

    @property
    def date(self) -> str:
        return self.steps[-1].date if self.steps else ""

    @property
    def is_named(self) -> bool:
        return bool(self.scene or self.label or not self.steps)


def stretches(steps: Iterable[StoredStep], labels: Mapping[int, str]) -> list[Stretch]:
    """The opening, and then each run of steps that were recorded together. `labels` are those of the changes."""
    ordered = sorted(steps, key=lambda step: step.sequence)
    runs = [tuple(run) for _, run in groupby(ordered, key=lambda step: end_of(step.sequence))]
    found = [Stretch()]
    for run, following in zip_longest(runs, runs[1:]):
        scene = next((step.scene for step in run if step.verb == "gather"), None)
        label = labels.get(run[-1].tick, "")
        goes_on = following and labels.get(following[-1].tick) == label
        found.append(Stretch(run, scene, "" if goes_on else label))
    return found


def thinned(row: Sequence[Stretch], most: int) -> list[Stretch]:
    """Every scene, and about `most` of the rest: those with labels if they are enough, or else evenly spaced."""
    labelled = [index for index, stretch in enumerate(row) if stretch.label and not stretch.scene]
    plain = [index for index, stretch in enumerate(row) if not stretch.is_named]
    kept = {0, len(row) - 1, *_spaced(labelled, most), *_spaced(plain, most - len(labelled))}
    found, steps = [], list[StoredStep]()
    for index, stretch in enumerate(row):
        steps += stretch.steps
        if index in kept or stretch.scene:
            found.append(replace(stretch, steps=tuple(steps)))
            steps = []
    return found


def _spaced(indexes: list[int], most: int) -> list[int]:
    return indexes[:: -(-len(indexes) // most)] if indexes and most > 0 else []


def looking_back(
    snapshot: Snapshot, rules: Rules, row: Sequence[Stretch], bare: bool = False
) -> Iterator[tuple[int, set[str]]]:
    """Winds a whole world back to the end of each stretch in turn, from the last.

    Gives its index, and the situations that may stand otherwise than at the one after. With `bare`, whatever the
    story has yet to bring in is dropped.
    """
    chronicle, to_come = Chronicle(snapshot, rules), set[str]()
    yield len(row) - 1, set(snapshot.situations)
    for index in reversed(range(len(row) - 1)):
        with snapshot.watching() as old:
            chronicle.go_to(row[index].moment)
            for step in row[index + 1].steps if bare else ():
                snapshot.drop(step)
                to_come.update(step.brings)
            if to_come := to_come & snapshot.records.keys():
                drop_unless_needed(snapshot, to_come)
        records = filter(None, (was or snapshot.records.get(key) for key, was in old.items()))
        subjects = (record.subject.partition(":") for record in records)
        ids = {id for kind, _, id in subjects if kind == "situation"}
        yield index, ids | {rival.id for id in ids & snapshot.situations.keys() for rival in snapshot.rivals(id)}


def drop_unless_needed(snapshot: Snapshot, keys: Iterable[str]) -> None:
    """These records go, each with its parts, unless something that stays has need of one."""
    going = set(keys)

    def goes(record: Record) -> bool:
        is_part = isinstance(record, Account | Note) or is_readers(record, snapshot)
        return record.key in going or (is_part and record.subject in going)

    while needed := going & {key for kept in snapshot.records.values() if not goes(kept) for key in references(kept)}:
        going -= needed
    for record in list(filter(goes, snapshot.records.values())):
        snapshot.drop(record)
