"""Asks the engine's own questions at each frame of an atlas, so that the page has no rules of its own."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from untold.engine.exporting.pages.rendering import runs
from untold.engine.store.history.provenance import links_to
from untold.engine.store.stored import Editor
from untold.engine.world.beliefs.stances import knowing_better
from untold.engine.world.snapshot import Snapshot
from untold.engine.world.time.cells import is_readers
from untold.engine.world.time.stretches import Stretch, looking_back
from untold.schema.changes import History, Pending
from untold.schema.records import Disclosure, Entity, Situation, Stance, is_mistaken
from untold.schema.results import Thread
from untold.schema.settings import Rules

WEIGHED_FRAMES, WEIGHED_THREADS = 60, 150


class Cell(NamedTuple):
    stance: str  # Or "better", for someone who has none but knows better.
    mistaken: bool = False
    links: tuple[int, ...] = ()  # How they came to it. Empty, if they had it from the start.


class Passing(NamedTuple):
    """One link of a belief's way from mouth to mouth."""

    words: str
    frame: int | None
    depth: int
    quote: str


class Backwards:
    """A value as it is met from the last frame to the first. Each sample holds back to the one after it."""

    def __init__(self) -> None:
        self._samples: list[tuple[int, Any]] = []

    def note(self, frame: int, value: object) -> None:
        if not self._samples or self._samples[-1][1] != value:
            self._samples.append((frame, value))

    def runs(self) -> list[tuple[int, Any]]:
        forwards = self._samples[::-1]
        starts = [0, *(frame + 1 for frame, _ in forwards)]
        return runs(zip(starts, (value for _, value in forwards), strict=False))


class Survey:
    def __init__(self, now: Snapshot, row: Sequence[Stretch]) -> None:
        self._now, self._row = now, row
        self._frames = {step.tick: frame for frame, stretch in enumerate(row) for step in stretch.steps}
        self._minds = defaultdict[str, Backwards](Backwards)  # For each situation, every character's cell.
        self._readers = defaultdict[str, Backwards](Backwards)
        self.truths = defaultdict[str, Backwards](Backwards)
        self.deaths = defaultdict[str, Backwards](Backwards)
        self.goals = defaultdict[str, Backwards](Backwards)
        self.threads: dict[int, dict[str, Thread]] = {}  # At each frame that is weighed.
        self.links: dict[Passing, int] = {}

    def look_back(self, editor: Editor, rules: Rules) -> None:
        then, last = self._now.copy(), len(self._row) - 1
        weighed = {0, *range(last, -1, -math.ceil(len(self._row) / WEIGHED_FRAMES))}
        people = {person.id for person in then.of_kind("character")}
        for frame, changed in looking_back(then, rules, self._row, bare=True):
            for id, cells in self._cells_of(people, changed, then).items():
                situation = then.situations.get(id)
                self.truths[id].note(frame, ("public" if situation.common else situation.truth) if situation else None)
                self._minds[id].note(frame, cells)
            for id in people:
                if person := then.entities.get(id):
                    self.deaths[id].note(frame, None if person.living else True)
                    self.goals[id].note(frame, person.goal or None)
            if frame in weighed:
                if edits := then.take():
                    editor.apply(Pending("undo", "Rewound", edits))
                self.threads[frame] = {thread.id: thread for thread in editor.threads(rules, limit=WEIGHED_THREADS)}

    def follow_readers(self, history: History) -> None:
        """A Reader learns in the order of telling. The last frame has all that they have been told."""
        ticks = [stretch.steps[-1].tick if stretch.steps else 1 for stretch in self._row[:-1]] + [self._now.tick]
        now, readers = self._now, {reader.id for reader in self._now.of_kind("reader")}
        theirs = [version for version in history.versions if is_readers(version.record, now)]
        ids = {version.record.subject.partition(":")[2] for version in theirs} & now.situations.keys()
        ids |= {rival.id for id in ids for rival in now.rivals(id)}
        around = [
            version for version in history.versions if isinstance(version.record, Entity | Situation | Disclosure)
        ]
        for frame, tick in reversed(list(enumerate(ticks))) if ids else ():
            then = Snapshot(version.record for version in (*around, *theirs) if version.held_at(tick))
            for id, cells in self._cells_of(readers, ids, then).items():
                self._readers[id].note(frame, cells)

    def cells(self) -> Iterator[tuple[tuple[str, str], list[tuple[int, Cell | None]]]]:
        """Each character and situation, with the runs of their cell."""
        for id, minds in (*self._minds.items(), *self._readers.items()):
            over_time = minds.runs()
            for character in dict.fromkeys(character for _, cells in over_time for character in cells):
                yield (character, id), runs((frame, cells.get(character)) for frame, cells in over_time)

    def weights(self, id: str) -> Iterator[tuple[int, float | None]]:
        """None where it isn't among the heaviest, and so wasn't weighed."""
        for frame, threads in sorted(self.threads.items()):
            is_cut = len(threads) == WEIGHED_THREADS
            yield frame, round(threads[id].weight, 3) if id in threads else None if is_cut else 0

    def gaps(self, id: str) -> Iterator[tuple[int, tuple[bool, str] | None]]:
        """Whether it is open, and who could tell whom."""
        for frame, threads in sorted(self.threads.items()):
            yield frame, (threads[id].is_open, threads[id].in_words) if id in threads else None

    def _cells_of(self, people: set[str], ids: set[str], then: Snapshot) -> dict[str, dict[str, Cell]]:
        """By situation, and then by person. Common knowledge needs none."""
        cells: dict[str, dict[str, Cell]] = {id: {} for id in sorted(ids)}
        for character, id in sorted(knowing_better(then, ids & then.situations.keys())):
            if character in people:
                cells[id][character] = Cell("better")
        for situation in (then.situations[id] for id in cells if id in then.situations):
            stances = [] if situation.common else then.stances_on(situation.id)
            cells[situation.id] |= {one.character: self._cell(then, one) for one in stances if one.character in people}
        return cells

    def _cell(self, then: Snapshot, stance: Stance) -> Cell:
        situation, passings = then.situations[stance.situation], []
        for link in links_to(then, stance) if stance.via else ():
            other = f" That was: {link.statement}" if link.statement != situation.statement else ""
            words = f"{link.character} {link.in_words}.{other}"
            passings.append(Passing(words, self._frames.get(link.tick or 0), link.depth, link.quote))
        links = tuple(self.links.setdefault(passing, len(self.links)) for passing in passings)
        return Cell(stance.stance, is_mistaken(stance.stance, situation.truth), links)
