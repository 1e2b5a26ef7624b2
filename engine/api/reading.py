"""One sitting with a writer's own text."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from untold.engine.api.models import ModelPool, Models
from untold.engine.api.screening import screen_world
from untold.engine.api.stopping import Stop, stopped_by
from untold.engine.api.wiring import Wiring
from untold.engine.correcting.lasting import correct_again
from untold.engine.manuscript.adopting import adopt
from untold.engine.manuscript.bookmarks import at_end, bookmark, world_before
from untold.engine.manuscript.lore import draw_out
from untold.engine.manuscript.proposing import proposal
from untold.engine.manuscript.study import Studied, Study
from untold.engine.reading.reader import Reader
from untold.engine.store.history.timeline import Timeline
from untold.engine.store.stored import StoredWorld
from untold.engine.store.view import View
from untold.engine.world.snapshot import Snapshot
from untold.engine.world.to_file import as_file
from untold.schema.errors import DatabaseError, UntoldError, WeakModelError, WouldLoseError
from untold.schema.manuscripts import IfChanged, Manuscript
from untold.schema.names import bulleted
from untold.schema.progress import Notice, PartRead
from untold.schema.records import Situation, Story
from untold.schema.results import Imported, Read


@dataclass
class Tally:
    """How many parts have been read and judged, and what was new in them."""

    read: int = 0
    judged: int = 0
    characters: int = 0
    situations: int = 0

    def add(self, studied: Studied) -> None:
        verdict = studied.verdict
        new_entities = [entity for entity in verdict.entities if entity.id not in studied.before.entities]
        self.read += 1
        if verdict.judged:
            self.judged += 1
        self.characters += len([entity for entity in new_entities if entity.kind == "character"])
        self.situations += len([record for record in verdict.new if isinstance(record, Situation)])


class ManuscriptReader:
    def __init__(self, wiring: Wiring, models: Models | None, label: str | None = None) -> None:
        self._wiring = wiring
        self._pool = ModelPool(wiring.services, models)
        self._label = label or ""
        self._rules = wiring.settings.rules

    @cached_property
    def _reader(self) -> Reader:
        reader = self._pool.reader(self._pool.memory)
        self._wiring.listen(Notice(f"Model: {reader.name}"))
        return reader

    def read(self, store: StoredWorld, book: Manuscript, title: str | None, changed: IfChanged) -> Read:
        model_name = self._reader.name
        mark = store.read(lambda view: bookmark(view, book, title or "", model_name))
        if mark.stale and changed == "add":
            story = mark.story
            mark = store.read(lambda view: at_end(view, story, book))
        if mark.losses and not mark.beyond and changed == "ask":
            raise WouldLoseError(
                f'This looks like a new version of "{mark.story.id}". To read it as one would take back:'
                f"{bulleted(mark.losses, 8)}\nNothing was changed.",
                "add_or_take_back",
                losses=mark.losses,
            )
        tally = Tally()
        kept: tuple[str, ...] = ()
        lapsed: tuple[str, ...] = ()
        stop: Stop | None = None
        try:
            if mark.done < len(book.parts) or mark.stale:
                for studied in adopt(store, book, mark, self._reader, self._rules, self._wiring.listen, self._label):
                    tally.add(studied)
            kept, lapsed = correct_again(store, mark.story.id, self._rules)
            for lapse in lapsed:
                self._say(f"Your correction no longer applies, and is dropped: {lapse}")
            if tally.read:
                self._say_reused(store, [self._label, *(part.chapter for part in book.parts[mark.done :])])
        except (UntoldError, KeyboardInterrupt) as error:
            stop = error
            if mark.stale and not isinstance(error, DatabaseError):
                self._say_waiting(store)
        report = self._report(book, tally, store.name, mark.story.id, skipped=mark.done)
        return stopped_by(report.model_copy(update={"kept": kept, "lapsed": lapsed}), stop)

    def propose(self, store: StoredWorld | None, world_name: str, book: Manuscript, path: Path, force: bool) -> Read:
        study, tally = self._study(store, book), Tally()

        def counting() -> Iterator[Studied]:
            for studied in self._parts(study, book):
                tally.add(studied)
                yield studied

        self._wiring.files.write(path, as_file(proposal(study, counting(), world_name), path.suffix), force)
        return self._report(book, tally, world_name, story=None)

    def extract(self, store: StoredWorld, imported: Imported) -> Imported:
        """Draw situations out of the notes, and then screen every text against them, on the one budget."""
        listen, spent_before = self._wiring.listen, self._pool.meter.usage
        drawn, screened = 0, None
        stop: Stop | None = None
        try:
            for situations in draw_out(store, self._reader, self._rules, listen, self._label):
                drawn += situations
            # This reader has no memory, so a screening that failed can go better next time.
            screened = screen_world(store, self._pool, self._pool.reader(), listen)
        except (UntoldError, KeyboardInterrupt) as error:
            stop = error
        usage = self._pool.meter.usage - spent_before
        result = imported.model_copy(update={"drawn": drawn, "screened": screened, "usage": usage})
        # A model too weak to screen only leaves the notes private. The import has still done its job.
        if screened and screened.error and screened.error.code != WeakModelError.code:
            ending = {"stopped": screened.stopped, "cause": screened.cause, "error": screened.error}
            return result.model_copy(update=ending)
        return stopped_by(result, stop)

    def _study(self, store: StoredWorld | None, book: Manuscript) -> Study:
        snapshot = world_before(store, book, None, self._rules, self._say) if store else Snapshot()
        return Study(snapshot, Story(id="scratch", title=book.title), self._reader, self._rules)

    def _say(self, text: str) -> None:
        self._wiring.listen(Notice(text))

    def _say_reused(self, store: StoredWorld, labels: list[str]) -> None:
        """A second book has the first one's chapter headings, so only a few are named."""

        def reused(view: View) -> list[str]:
            timeline = Timeline(view)
            return [said for label in dict.fromkeys(labels) if label and (said := timeline.other_uses(label))]

        for remark in store.read(reused)[:3]:
            self._say(remark)

    def _say_waiting(self, store: StoredWorld) -> None:
        if waiting := [made for made in store.read(View.corrections) if made.waits_for]:
            self._say(f"{len(waiting)} of your corrections will be made again once the reading is finished.")

    def _parts(self, study: Study, book: Manuscript) -> Iterator[Studied]:
        for done, part in enumerate(book.parts, 1):
            yield study.read(part, book.source)
            self._wiring.listen(PartRead(part.chapter, done, len(book.parts)))

    def _report(self, book: Manuscript, tally: Tally, world_name: str, story: str | None, skipped: int = 0) -> Read:
        return Read(
            world=world_name,
            story=story,
            parts=len(book.parts),
            skipped=skipped,
            read=tally.read,
            judged=tally.judged,
            characters=tally.characters,
            situations=tally.situations,
            usage=self._pool.meter.usage,
        )
