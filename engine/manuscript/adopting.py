"""Reads a manuscript into a world, a commit for each part. What is there already isn't read again."""

from collections.abc import Iterator, Sequence

from untold.engine.manuscript.bookmarks import Bookmark
from untold.engine.manuscript.study import Readers, Studied, Study, with_part
from untold.engine.store.history.rewinding import take_back
from untold.engine.store.stored import StoredWorld, Supposed
from untold.engine.store.view import View
from untold.engine.story.creating import passages
from untold.engine.story.drafting import explain
from untold.engine.world.phrases import learned
from untold.engine.world.snapshot import Snapshot
from untold.engine.world.text.words import betrays, words
from untold.schema.changes import Edits, Pending
from untold.schema.errors import ConflictError, InputError
from untold.schema.manuscripts import Manuscript
from untold.schema.names import fold
from untold.schema.options import SCENES
from untold.schema.progress import Listener, Notice, PartRead
from untold.schema.records import Entity, Story
from untold.schema.settings import Rules
from untold.schema.steps import Disclosing

VOICES = 12  # Passages kept for its voice.


def adopt(
    store: StoredWorld, book: Manuscript, mark: Bookmark, readers: Readers, listen: Listener, label: str
) -> Iterator[Studied]:
    """Each part, once it is safely in the world. An edited text is taken back to the edit, and read from there."""
    story, stale = mark.story, mark.stale
    if mark.beyond:
        raise InputError(
            f'The text has changed, and "{story.id}" has since gone on past it, at {mark.beyond.heading.lower()}. '
            "Undo the later scenes, or read it into a new world with --world. Nothing was changed."
        )
    if stale:
        listen(Notice(f"It has changed, or wasn't read well, so it is read again from {stale.heading.lower()}."))
        store = Supposed(store, lambda view: [take_back(view, story.id, since=stale.id)])
    state, last = store.read(lambda view: (view.whole(), view.scenes(story.id, 1)))
    study = Study(state, story, readers, next(iter(last), None))
    for index, part in enumerate(book.parts[mark.done :], mark.done):
        studied = study.read(part, mark.source)
        following = book.parts[index + 1].headings if index + 1 < len(book.parts) else None
        # A label means the last change that has it, so each outer heading is set down once more where it ends.
        ended = [
            each
            for each in (label, *part.headings[:-1])
            if each and (following is None or each not in (label, *following))
        ]
        news = _commit(store, studied, story, readers.rules, ended[::-1])
        for line in (
            *(f"Dropped {each}." for each in studied.verdict.dropped),
            *(f"Kept as you wrote it, though {explain(each)}." for each in studied.verdict.faults),
        ):
            listen(Notice(line))
        listen(PartRead(part.chapter, index + 1, len(book.parts), news))
        yield studied
    if stale and mark.done == len(book.parts):  # It has only been cut short.
        store.commit(lambda _: ())


def _commit(store: StoredWorld, studied: Studied, story: Story, rules: Rules, marks: Sequence[str]) -> tuple[str, ...]:
    scene, touched = studied.scene, studied.verdict.situations
    news: list[tuple[str, ...]] = []

    def decide(view: View) -> Iterator[Pending]:
        if view.written(story.id) != scene.number - 1:
            raise ConflictError(f'"{story.id}" has gone on meanwhile. Run this again.')
        state = view.snapshot(touched, None)
        if begun := story.id in {each.id for each in view.stories()}:
            state.load(view.story(story.id))
        try:
            changed = with_part(state, studied, story, rules)
        except (InputError, KeyError) as error:
            raise ConflictError(
                "The world has changed under the text while it was being read. Run this again."
            ) from error
        changed.put(Entity(id=story.reader, kind="reader", name="Reader"))
        changed.put(_voiced(view.story(story.id) if begun else story, studied, changed))
        news.append(learned(state, changed))
        relied = frozenset([story.key, *(f"situation:{id}" for id in touched if id in state.situations)])
        yield Pending("scene", f'{scene.heading} of "{story.title}"', changed.take(), scene.title, scene.id, relied)
        for mark in marks:
            yield Pending("record", mark, Edits(), mark, scene.id)

    store.commit(decide)
    return news[-1]


def _voiced(story: Story, studied: Studied, snapshot: Snapshot) -> Story:
    """The story as `continue` needs it: with room for more, and with the book's own voice. That holds no secret."""
    setup, scene = studied.setup, studied.scene
    secrets = [
        each.statement
        for each in (*studied.before.situations.values(), *snapshot.situations.values())
        if not each.public
    ]
    names = [each.name for each in snapshot.of_kind("character")]
    quotes = [step.quote for step in studied.verdict.steps if isinstance(step, Disclosing) and step.quote]
    quotes += [each.quote for each in studied.verdict.faults]
    safe = [
        each
        for each in passages((studied.part.text,))
        if len(words(each)) > 20 and not betrays(each, secrets, names) and not any(quote in each for quote in quotes)
    ]
    update: dict[str, object] = {
        "target": scene.number + SCENES,
        "examples": (*story.examples, *safe[:1])[-VOICES:],
    }
    if scene.number == 1:
        update |= {
            "style": "" if betrays(setup.voice, secrets, names) else setup.voice,
            "language": "" if fold(setup.language) == "english" else setup.language,
            "pov": setup.viewpoint if setup.first_person else "",
        }
    elif setup.first_person and story.pov != setup.viewpoint:  # Its narrators take turns.
        update["pov"] = ""
    return story.model_copy(update={**update, "lead": story.lead or setup.viewpoint})
