"""Reads a manuscript into a world, a commit for each part. What is there already isn't read again."""

from collections.abc import Iterator, Sequence

from untold.engine.manuscript.bookmarks import Bookmark
from untold.engine.manuscript.study import Studied, Study
from untold.engine.reading.path import Admitted, Outcome, commit_text
from untold.engine.reading.reader import Reader
from untold.engine.sight.texts import VOICES
from untold.engine.store.history.rewinding import take_back
from untold.engine.store.stored import Editor, StoredWorld, Supposed
from untold.engine.store.view import View
from untold.engine.world.snapshot import Snapshot
from untold.engine.world.text.sentences import passages
from untold.engine.world.text.words import words
from untold.schema.changes import Edits, Pending
from untold.schema.errors import ConflictError, InputError
from untold.schema.manuscripts import Manuscript, Part
from untold.schema.names import fold
from untold.schema.options import SCENES
from untold.schema.progress import Listener, Notice, PartRead
from untold.schema.records import Entity, Story
from untold.schema.settings import Rules
from untold.schema.steps import Disclosing


def adopt(
    store: StoredWorld, book: Manuscript, mark: Bookmark, reader: Reader, rules: Rules, listen: Listener, label: str
) -> Iterator[Studied]:
    """Each part, once it is safely in the world. An edited text is taken back to the edit, and read from there."""
    story, stale = mark.story, mark.stale
    if mark.beyond:
        raise InputError(
            f'The text has changed, and "{story.id}" has since gone on past it, at {mark.beyond.heading.lower()}. '
            "Undo the later scenes, or read it into a new world. If it is new text, add it. Nothing was changed.",
            "add_text",
        )
    if stale:
        listen(Notice(f"It has changed, or wasn't read well, so it is read again from {stale.heading.lower()}."))
        store = Supposed(store, lambda view: take_back(view, story.id, since=stale.id))
    snapshot, latest = store.read(lambda view: (view.whole(), view.scenes(story.id, 1)))
    study = Study(snapshot, story, reader, rules, latest[0] if latest else None)
    for index, part in enumerate(book.parts[mark.done :], mark.done):
        studied = study.read(part, mark.source)
        following = book.parts[index + 1] if index + 1 < len(book.parts) else None
        outcome = _commit(store, studied, story, rules, _labels_ending(part, following, label))
        for reason in studied.verdict.dropped:
            listen(Notice(f"Dropped {reason}."))
        for broken in outcome.breaks:
            listen(Notice(str(broken)))
        for fault in studied.verdict.faults:
            listen(Notice(f"Kept as you wrote it, though {fault.explanation}."))
        listen(PartRead(part.chapter, index + 1, len(book.parts), outcome.learned))
        yield studied
    if stale and mark.done == len(book.parts):  # It has only been cut short, so only the taking back is left to commit.
        store.commit(lambda _: None)


def _labels_ending(part: Part, following: Part | None, label: str) -> list[str]:
    """The outer headings that end with this part, innermost first; and after the last part, the run's own label.

    A label means the last change that has it, so each of these is recorded once more where it ends.
    """
    going_on = (label, *following.headings) if following else ()
    labels = (label, *part.headings[:-1])
    return [name for name in reversed(labels) if name and name not in going_on]


def _commit(store: StoredWorld, studied: Studied, story: Story, rules: Rules, marks: Sequence[str]) -> Outcome:
    scene = studied.scene

    def prepare(view: View, snapshot: Snapshot) -> None:
        if view.written(story.id) != scene.number - 1:
            raise ConflictError(f'"{story.id}" has gone on meanwhile. Run this again.')
        current = story
        if story.id in {info.id for info in view.stories()}:
            current = view.story(story.id)
            snapshot.load(current)
        snapshot.put(Entity(id=story.reader, kind="reader", name="Reader"))
        snapshot.put(_voiced(current, studied))

    def mark(editor: Editor) -> list[str]:
        for label in marks:
            editor.apply(Pending("record", label, Edits(), label, scene.id))
        return []

    summary, relied = f'{scene.heading} of "{story.title}"', frozenset([story.key])
    admitted = Admitted(
        studied.verdict, None, "scene", summary, scene.title, scene, relied=relied, timing=studied.timing
    )
    return commit_text(store, admitted, rules, prepare, mark)


def _voiced(story: Story, studied: Studied) -> Story:
    """The story as `continue` needs it: with room for more, and with the book's own voice."""
    setup, scene, verdict = studied.setup, studied.scene, studied.verdict
    # A passage in which something comes out would only be withheld.
    quotes = [step.quote for step in verdict.steps if isinstance(step, Disclosing) and step.quote]
    quotes += [fault.quote for fault in verdict.faults]
    quiet = [
        text for text in passages(scene.text) if len(words(text)) > 20 and not any(quote in text for quote in quotes)
    ]
    update: dict[str, object] = {"target": scene.number + SCENES, "examples": (*story.examples, *quiet[:1])[-VOICES:]}
    if scene.number == 1:
        update |= {
            "voice": setup.voice,
            "language": "" if fold(setup.language) == "english" else setup.language,
            "pov": setup.viewpoint if setup.first_person else None,
        }
    elif setup.first_person and story.pov != setup.viewpoint:  # Its narrators take turns.
        update["pov"] = None
    return story.model_copy(update={**update, "lead": story.lead or setup.viewpoint})
