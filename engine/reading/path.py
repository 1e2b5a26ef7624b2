"""Read, admit, commit: the one way that a text changes a world.

A scene, an opening, an edit, a part of a manuscript, a note and a talk all come through here.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

from untold.engine.reading.gate.admission import admit
from untold.engine.reading.gate.citations import doubts
from untold.engine.reading.reader import Reader
from untold.engine.store.history.replaying import StoredOrder
from untold.engine.store.stored import Editor, StoredWorld
from untold.engine.store.view import View
from untold.engine.world.beliefs.scenes import Placed, play_text, strands_of_text
from untold.engine.world.phrases import learned
from untold.engine.world.snapshot import Snapshot
from untold.engine.world.time.breaks import find_breaks
from untold.engine.world.time.chronicle import Chronicle
from untold.engine.world.time.order import Timing
from untold.schema.changes import ChangeKind, Pending
from untold.schema.errors import ConflictError, InputError
from untold.schema.readings import Passage, Verdict
from untold.schema.records import Ids, Scene, Situation
from untold.schema.results import Break, Learned
from untold.schema.settings import Rules
from untold.schema.steps import Dies


class GroundMovedError(ConflictError):
    """Something that a text relied on changed while it was being written or read."""


def read_text(passage: Passage, snapshot: Snapshot, reader: Reader, rules: Rules, seed: int) -> Verdict:
    """What may be recorded of a text, and what is wrong with it. A reader that has read well may slip once."""
    tries = 2 if reader.proven else 1
    return read_well(passage, snapshot, reader, rules, seed, tries) or read_weakly(passage, snapshot, reader, rules)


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
    reader.say_weak()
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
    timing: Timing | None = None


@dataclass(frozen=True)
class Outcome:
    learned: tuple[Learned, ...]
    notes: tuple[str, ...]
    scene: Scene | None  # With its place in story time.
    breaks: tuple[Break, ...]


def commit_text(
    store: StoredWorld,
    text: Admitted,
    rules: Rules,
    prepare: Callable[[View, Snapshot], None] | None = None,
    then: Callable[[Editor], list[str]] | None = None,
    effects: Callable[[View], tuple[Snapshot, Chronicle]] | None = None,
) -> Outcome:
    """The text and all that it does, in one transaction.

    `prepare` sees the world at the text's moment. It may refuse the text if that has moved, and may put other records
    in with it. `then` makes changes that follow from it, and gives notes on them. `effects` is for a text that replaces
    another, and gives today's world and a chronicle that has played it.
    """

    store.keep(text.verdict.screenings)
    return store.commit(lambda editor: apply_text(editor, text, rules, prepare, then, effects))


def apply_text(
    editor: Editor,
    text: Admitted,
    rules: Rules,
    prepare: Callable[[View, Snapshot], None] | None = None,
    then: Callable[[Editor], list[str]] | None = None,
    effects: Callable[[View], tuple[Snapshot, Chronicle]] | None = None,
) -> Outcome:
    def played(view: View, order: StoredOrder) -> tuple[Snapshot, Chronicle]:
        # The snapshot is read afresh, with every rival of what was disclosed and every listener's trust.
        verdict, tick = text.verdict, view.tick + 1
        placed = Placed.of(
            verdict, order.for_scene(text.scene.story, text.timing) if text.scene else order.latest(), order
        )
        subjects = {step.dies for step in verdict.steps if isinstance(step, Dies)}
        subjects.update(record.about for record in verdict.new if isinstance(record, Situation) and record.about)
        situations = {*text.situations, *verdict.situations, *view.about(subjects)}
        chronicle = order.chronicle(placed.start(tick), situations, *strands_of_text(verdict, text.scene), text.people)
        before = chronicle.snapshot.copy()
        chronicle.go_to(placed.spot.start(tick))
        if prepare:
            prepare(view, chronicle.snapshot)
        try:
            play_text(chronicle, verdict, placed, text.scene)
        except (InputError, KeyError) as error:  # Someone or somewhere that it names has died or been undone.
            if view.tick == text.read_at:
                raise
            raise GroundMovedError("The world has changed under the text while it was read. Try again.") from error
        return before, chronicle

    order = StoredOrder(editor, rules)
    before, chronicle = effects(editor) if effects else played(editor, order)
    chronicle.go_to()
    after, in_past = chronicle.snapshot, bool(chronicle.rewound)
    scene_id = text.scene.id if text.scene else None
    others = [scene for scene in order.scenes() if scene.id != scene_id] if in_past else []
    breaks, news, edits = find_breaks(before, chronicle, others), learned(before, after), after.take()
    situations = {*text.situations, *text.verdict.situations} & set(before.situations)
    relied = text.relied | chronicle.relied | {f"situation:{id}" for id in situations}
    if edits:
        editor.apply(Pending(text.kind, text.summary, edits, text.label, scene_id, relied, retroactive=in_past))
    scene = after.records.get(f"scene:{scene_id}")
    return Outcome(news, tuple(then(editor)) if then else (), scene if isinstance(scene, Scene) else None, breaks)
