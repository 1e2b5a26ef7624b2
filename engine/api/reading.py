"""One sitting with a writer's own text."""

import hashlib
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path

from untold.engine.api.models import ModelPool, Models, stop_of
from untold.engine.api.wiring import Wiring
from untold.engine.llm.memory import Memory
from untold.engine.manuscript.adopting import adopt
from untold.engine.manuscript.bookmarks import bookmark
from untold.engine.manuscript.checking import Checker
from untold.engine.manuscript.exam import examine
from untold.engine.manuscript.lore import draw_out
from untold.engine.manuscript.proposing import proposal
from untold.engine.manuscript.study import Studied, Study
from untold.engine.reading.reader import Reader
from untold.engine.store.history.timeline import Timeline, moment
from untold.engine.store.stored import StoredWorld
from untold.engine.store.view import View
from untold.engine.world.snapshot import Snapshot
from untold.engine.world.to_file import as_file
from untold.schema.errors import UntoldError
from untold.schema.manuscripts import Manuscript
from untold.schema.progress import Notice, PartRead
from untold.schema.records import Situation, Story
from untold.schema.results import Checked, Imported, Read


class ManuscriptReader:
    def __init__(self, wiring: Wiring, models: Models | None, label: str = "") -> None:
        self._wiring = wiring
        self._pool = ModelPool(wiring.services, models)
        self._label = label

    @cached_property
    def _reader(self) -> Reader:
        settings = self._wiring.settings
        memory = Memory(settings.untold_home / "readings.sqlite", "" if self._pool.local else settings.openai_base_url)
        reader = self._pool.reader(memory)
        self._wiring.listen(Notice(f"Model: {reader.name}"))
        return reader

    def read(self, store: StoredWorld, book: Manuscript, title: str) -> Read:
        model = self._reader.name
        mark = store.read(lambda view: bookmark(view, book, title, model))
        counts, error = list[tuple[int, int, int]](), None
        try:
            if mark.done < len(book.parts) or mark.stale:
                counts.extend(
                    map(
                        _counted,
                        adopt(
                            store,
                            book,
                            mark,
                            self._reader,
                            self._wiring.settings.rules,
                            self._wiring.listen,
                            self._label,
                        ),
                    )
                )
        except (UntoldError, KeyboardInterrupt) as stop:
            error = stop
        return self._report(book, counts, world=store.name, story=mark.story.id, skipped=mark.done, **stop_of(error))

    def propose(self, store: StoredWorld | None, name: str, book: Manuscript, path: Path, force: bool) -> Read:
        study, counts = self._study(store, book, None), []

        def counting() -> Iterator[Studied]:
            for studied in self._parts(study, book):
                counts.append(_counted(studied))
                yield studied

        self._wiring.files.write(path, as_file(proposal(study, counting(), name), path.suffix), force)
        return self._report(book, counts, world=name, story="")

    def check(
        self, store: StoredWorld | None, book: Manuscript, at: str | int | None, ignore: Iterable[str]
    ) -> Checked:
        study, checker, judged, error = self._study(store, book, at), Checker(), 0, None
        try:
            examine(self._reader, self._wiring.settings.rules)
            for studied in self._parts(study, book):
                checker.note(studied, study.snapshot)
                judged += studied.verdict.judged
        except (UntoldError, KeyboardInterrupt) as stop:
            error = stop
        findings, ignored = list(checker.findings()), self._ignored(store.name if store else "", ignore)
        return Checked(
            findings=tuple(each for each in findings if each.id not in ignored),
            ignored=tuple(each for each in findings if each.id in ignored),
            parts=len(book.parts),
            judged=judged,
            usage=self._pool.meter.usage,
            **stop_of(error),
        )

    def draw_out(self, store: StoredWorld, imported: Imported) -> Imported:
        drawn, error = [0], None
        try:
            drawn.extend(draw_out(store, self._reader, self._wiring.settings.rules, self._wiring.listen, self._label))
        except (UntoldError, KeyboardInterrupt) as stop:
            error = stop
        return imported.model_copy(update={"drawn": sum(drawn), **stop_of(error)})

    def _study(self, store: StoredWorld | None, book: Manuscript, at: str | int | None) -> Study:
        """A book that has been read into the world is set against the world as it was before that."""

        def start(view: View) -> tuple[Snapshot, bool]:
            first = bookmark(view, book).first if at is None else None
            return view.whole(Timeline(view).written(first.id).tick - 1 if first else moment(view, at)), bool(first)

        state, rewound = store.read(start) if store else (Snapshot(), False)
        if rewound:
            self._wiring.listen(Notice("This text has been read into the world, so it starts from just before that."))
        return Study(state, Story(id="scratch", title=book.title), self._reader, self._wiring.settings.rules)

    def _parts(self, study: Study, book: Manuscript) -> Iterator[Studied]:
        for done, part in enumerate(book.parts, 1):
            yield study.read(part, book.source)
            self._wiring.listen(PartRead(part.chapter, done, len(book.parts)))

    def _ignored(self, store: str, more: Iterable[str]) -> set[str]:
        """They are kept beside the world, since a check never changes that."""
        path = self._wiring.settings.untold_home / f"ignored-{hashlib.sha256(store.encode()).hexdigest()[:8]}.txt"
        old = set(path.read_text(encoding="utf-8").split()) if path.exists() else set()
        if (ids := old | {id.strip().lower() for id in more}) != old:
            self._wiring.files.write(path, "\n".join(sorted(ids)).encode(), force=True)
        return ids

    def _report(self, book: Manuscript, counts: list[tuple[int, int, int]], **fields: object) -> Read:
        judged, characters, situations = map(sum, zip(*counts, (0, 0, 0), strict=True))
        totals = {"parts": len(book.parts), "read": len(counts), "judged": judged, "usage": self._pool.meter.usage}
        return Read.model_validate({**totals, "characters": characters, "situations": situations, **fields})


def _counted(studied: Studied) -> tuple[int, int, int]:
    """Whether it was judged, and its new characters and situations."""
    people = [
        each for each in studied.verdict.entities if each.kind == "character" and each.id not in studied.before.entities
    ]
    return studied.verdict.judged, len(people), sum(isinstance(each, Situation) for each in studied.verdict.new)
