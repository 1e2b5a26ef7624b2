"""Read, admit, commit: the one way that a text changes a world.

A scene, an opening, an edit, a part of a manuscript, a note and a talk all come through here.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

from untold.engine.reading.gate.admission import admit
from untold.engine.reading.gate.citations import doubts
from untold.engine.reading.reader import Reader
from untold.engine.store.stored import Editor, StoredWorld
from untold.engine.store.view import View
from untold.engine.world.beliefs.scenes import after_text
from untold.engine.world.phrases import learned
from untold.engine.world.snapshot import Snapshot
from untold.schema.changes import ChangeKind, Pending
from untold.schema.errors import ConflictError, InputError
from untold.schema.readings import Passage, Verdict
from untold.schema.records import Ids, Scene
from untold.schema.results import Learned
from untold.schema.settings import Rules


class GroundMovedError(ConflictError):
    """Something that a text relied on changed while it was being written or read."""


def read_text(passage: Passage, snapshot: Snapshot, reader: Reader, rules: Rules, seed: int) -> Verdict:
    """What may be recorded of a text, and what is wrong with it."""
    return read_well(passage, snapshot, reader, rules, seed) or read_weakly(passage, snapshot, reader, rules)


def read_well(
    passage: Passage, snapshot: Snapshot, reader: Reader, rules: Rules, seed: int, tries: int = 1
) -> Verdict | None:
    """None if the model gave no reading that could be trusted."""
    for attempt in range(tries):
        if reading := reader.read(passage, snapshot, seed + attempt):
            confirmed = reader.confirm(doubts(passage, reading, snapshot, rules), seed)
            return admit(passage, replace(reading, confirmed=confirmed), snapshot, rules)
    return None


def read_weakly(passage: Passage, snapshot: Snapshot, reader: Reader, rules: Rules) -> Verdict:
    return admit(passage, reader.weak.read(passage, snapshot), snapshot, rules)


@dataclass(frozen=True)
class Admitted:
    """A text that the gate has admitted, and how the log is to show it."""

    verdict: Verdict
    read_at: int | None  # The tick of the stored world that it was read against, if it was.
    kind: ChangeKind
    summary: str
    label: str
    scene: Scene | None = None
    situations: Ids = ()  # Those that it rests on, besides the ones that its verdict touches.
    relied: frozenset[str] = frozenset()  # Any other subjects that it rests on.
    people: Ids | None = None  # Whose ties it may need, if not everyone's.


@dataclass(frozen=True)
class Outcome:
    learned: tuple[Learned, ...]
    notes: tuple[str, ...]


def commit_text(
    store: StoredWorld,
    text: Admitted,
    rules: Rules,
    prepare: Callable[[View, Snapshot], None] | None = None,
    then: Callable[[Editor], list[str]] | None = None,
    effects: Callable[[View], tuple[Snapshot, Snapshot]] | None = None,
) -> Outcome:
    """The text and all that it does, in one transaction.

    `prepare` may refuse it if the world has moved, and may put other records in with it. `then` makes changes that
    follow from it, and gives notes on them. `effects` gives the world before and after, for a text set in the past.
    """

    def effects_now(view: View) -> tuple[Snapshot, Snapshot]:
        # The snapshot is read afresh, with every rival of what was disclosed and every listener's trust.
        before = view.snapshot({*text.situations, *text.verdict.situations}, text.people)
        prepared = before.copy()
        if prepare:
            prepare(view, prepared)
        try:
            return before, after_text(prepared, text.verdict, rules, text.scene)
        except (InputError, KeyError) as error:  # Someone or somewhere that it names has died or been undone.
            if view.tick == text.read_at:
                raise
            raise GroundMovedError("The world has changed under the text while it was read. Try again.") from error

    def commit(editor: Editor) -> Outcome:
        before, after = (effects or effects_now)(editor)
        news, edits = learned(before, after), after.take()
        situations = {*text.situations, *text.verdict.situations} & set(before.situations)
        relied = text.relied | {f"situation:{id}" for id in situations}
        if edits:
            scene = text.scene.id if text.scene else None
            editor.apply(Pending(text.kind, text.summary, edits, text.label, scene, relied))
        return Outcome(news, tuple(then(editor)) if then else ())

    store.keep(text.verdict.screenings)
    return store.commit(commit)
