"""One check of a writer's text."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import groupby
from pathlib import Path

from untold.engine.api.marks import Marks
from untold.engine.api.models import ModelPool, Models
from untold.engine.api.stopping import Stop, stopped_by
from untold.engine.api.wiring import Wiring
from untold.engine.continuity.book import Book, Unit
from untold.engine.continuity.editor import ContinuityEditor
from untold.engine.continuity.judge import Judge
from untold.engine.continuity.recall import Recall
from untold.engine.continuity.weekdays import wrong_weekdays
from untold.engine.exporting.comments import commented
from untold.engine.exporting.pages.findings import findings_page
from untold.engine.hosting.model import CONTEXT_TOKENS
from untold.engine.llm.model import Reply, Request
from untold.engine.manuscript.belonging import shared_people
from untold.engine.manuscript.bookmarks import bookmark, world_before
from untold.engine.manuscript.findings import Spot, as_finding, with_ids
from untold.engine.manuscript.given import given
from untold.engine.manuscript.study import Study
from untold.engine.manuscript.weak_checking import WeakChecker
from untold.engine.reading.reader import Reader
from untold.engine.store.stored import StoredWorld
from untold.engine.store.view import View
from untold.engine.world.snapshot import Snapshot
from untold.engine.world.text.sentences import sentences
from untold.schema.continuity import Cost, Finding, FindingMark
from untold.schema.errors import InputError, UntoldError
from untold.schema.manuscripts import Manuscript
from untold.schema.names import listed
from untold.schema.progress import Listener, Notice, PartRead
from untold.schema.records import Story
from untold.schema.results import Checked


def world_for(manuscript: Manuscript, current: StoredWorld | None, listen: Listener) -> StoredWorld | None:
    """The current world, if the text belongs to it. Either way the writer is told."""

    def why(view: View) -> str:
        if bookmark(view, manuscript).first:
            return "it was read into that"
        snapshot = view.snapshot()
        people = [snapshot.name(id) for id in shared_people(manuscript, snapshot.names)]
        return f"both have {listed(people, 3)}" if people else ""

    if current and (reason := current.read(why)):
        listen(Notice(f'The text is checked against the world "{current.name}", since {reason}.'))
        return current
    stranger = f' It isn\'t about the people of the current world, "{current.name}".' if current else ""
    listen(Notice(f"The text is checked against itself alone.{stranger}"))
    return None


def check_output(path: Path) -> None:
    if path.suffix.lower() not in (".docx", ".html", ".htm"):
        raise InputError(
            f"Findings are written as Word's comments or as a page, so {path.name} should end in .docx or .html."
        )


def marked_up(manuscript: Manuscript, checked: Checked, suffix: str) -> bytes:
    return commented(manuscript, checked) if suffix == ".docx" else findings_page(manuscript.title, checked)


class _Unstarted:
    """Stands for the local model in a dry run, which shouldn't download or start it."""

    name, window = "the local model", CONTEXT_TOKENS

    def complete(self, request: Request) -> Reply:
        raise AssertionError("A dry run asks nothing.")


class Checking:
    def __init__(
        self, wiring: Wiring, models: Models | None, store: StoredWorld | None, manuscript: Manuscript
    ) -> None:
        self._wiring, self._store, self._manuscript = wiring, store, manuscript
        self._pool = ModelPool(wiring.services, models)

    @cached_property
    def _reader(self) -> Reader:
        reader = self._pool.reader(self._pool.memory)
        self._say(f"Model: {reader.name}")
        return reader

    def estimate(self, at: str | int | None) -> Checked:
        asker = self._pool.asker(_Unstarted()) if self._pool.local else self._reader.asker
        *_, editor = self._prepared(at, Judge(asker))
        return self._result([], set(range(len(self._manuscript.parts))), editor.estimate())

    def check(self, at: str | int | None, marks: Mapping[str, FindingMark]) -> Checked:
        judge = Judge(self._reader.asker)
        world, book, editor = self._prepared(at, judge)
        kept, weak, expected = Marks(self._wiring, self._store), WeakChecker(self._manuscript), editor.estimate()
        kept.set(marks)
        if expected.calls and not self._reader.given_up:
            self._say(f"This should take about {expected.calls:,} calls and {expected.prompt_tokens:,} prompt tokens.")
        stop: Stop | None = None
        try:
            if self._is_capable(judge):
                with self._wiring.catalogue.ledger() as ledger:
                    editor.run(ledger)
            else:
                self._check_weakly(weak, world, book)
        except (UntoldError, KeyboardInterrupt) as error:
            stop = error
        found = [as_finding(*pair, book, self._manuscript, world) for pair in editor.found()]
        found += sorted(weak.findings, key=lambda finding: (finding.file, finding.line))
        unjudged = {unit - book.start for unit in editor.unjudged()}
        findings = kept.applied(list(with_ids(found)), self._manuscript.title, complete=not (unjudged or stop))
        return stopped_by(self._result(findings, unjudged, expected), stop)

    def _prepared(self, at: str | int | None, judge: Judge) -> tuple[Snapshot, Book, ContinuityEditor]:
        store, manuscript, rules = self._store, self._manuscript, self._wiring.settings.rules
        world = world_before(store, manuscript, at, rules, self._say) if store else Snapshot()
        parts = (Unit(part.text, "checked", part.chapter, part.form, part.continues) for part in manuscript.parts)
        book = Book(given(world), parts)
        recall = Recall(self._pool.memory, judge.identity, book, store.name if store else "")
        return world, book, ContinuityEditor(book, world.names, judge, recall, self._wiring.listen)

    def _is_capable(self, judge: Judge) -> bool:
        if not self._reader.given_up and not judge.passes_exam():
            self._reader.give_up("misjudged a test scene with planted faults")
        return not self._reader.given_up

    def _check_weakly(self, checker: WeakChecker, world: Snapshot, book: Book) -> None:
        """Such a model finds no facts of its own, so with none from a world there is nothing to ask it."""
        manuscript, parts = self._manuscript, self._manuscript.parts
        checker.findings += [as_finding(suspect, None, book, manuscript, world) for suspect in wrong_weekdays(book)]
        study = Study(world, Story(id="scratch", title=manuscript.title), self._reader, self._wiring.settings.rules)
        for done, part in enumerate(parts if book.start else (), 1):
            checker.note(study.read(part, manuscript.source), study.snapshot)
            self._wiring.listen(PartRead(part.chapter, done, len(parts)))

    def _result(self, findings: list[Finding], unjudged: set[int], expected: Cost) -> Checked:
        unmarked = [finding for finding in findings if finding.mark == "open"]
        return Checked(
            findings=tuple(finding for finding in unmarked if not finding.is_remark),
            ignored=tuple(finding for finding in findings if finding.mark != "open"),
            remarks=tuple(finding for finding in unmarked if finding.is_remark),
            parts=len(self._manuscript.parts),
            judged=len(self._manuscript.parts) - len(unjudged),
            unjudged=tuple(self._stretches(unjudged)),
            world=self._store.name if self._store else None,
            expected=expected,
            usage=self._pool.meter.usage,
        )

    def _stretches(self, indexes: set[int]) -> Iterator[str]:
        """Each run of these parts, from its first sentence to its last."""
        manuscript = self._manuscript
        for wanted, run in groupby(enumerate(manuscript.parts), key=lambda pair: pair[0] in indexes):
            parts = [part for _, part in run]
            if wanted:
                ends = ((part, sentences(part.text, part.form)) for part in (parts[0], parts[-1]))
                places = (
                    Spot.of(manuscript, part, lines[-end]).place for end, (part, lines) in enumerate(ends) if lines
                )
                yield " to ".join(dict.fromkeys(places))

    def _say(self, text: str) -> None:
        self._wiring.listen(Notice(text))
