"""How far a manuscript has been read into a world. A text is known by its words, since files get moved and reused."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from untold.engine.store.history.moments import Moments
from untold.engine.store.history.rewinding import unedited
from untold.engine.store.history.timeline import Timeline
from untold.engine.store.stored import Editor, StoredWorld
from untold.engine.store.view import View
from untold.engine.world.names import slug
from untold.engine.world.snapshot import Snapshot
from untold.engine.world.text.words import likeness, runs
from untold.schema.manuscripts import Manuscript
from untold.schema.names import fold
from untold.schema.records import Scene, Story
from untold.schema.settings import Rules

# How much of a text must be left for it to be an edit: in the same file, and in another.
SAME_FILE, OTHER_FILE = 0.2, 0.5
REVISED = 0.5  # The share of a paragraph's pairs of words that the file must still have, or the paragraph is gone.


@dataclass(frozen=True)
class Bookmark:
    story: Story
    source: str  # What its scenes are marked with.
    done: int = 0  # How many of its parts are in the story already, unchanged.
    first: Scene | None = None  # The first scene that came from it.
    stale: Scene | None = None  # The first scene that must be read again.
    beyond: Scene | None = None  # A later scene from elsewhere. If there is one, nothing can be read again.
    losses: tuple[str, ...] = ()  # What would go with the stale scenes, that the text doesn't bring back.


def bookmark(view: View, book: Manuscript, title: str = "", model: str = "") -> Bookmark:
    """Its story is the one of that title, or with no title, any that has it.

    What another model was too weak to read is read again by `model`, unless the story has gone on.
    """
    named = view.story_titled(title or book.title)
    stories = [view.story(info.id) for info in view.stories() if not title or (named and info.id == named.id)]
    marks = [mark for story in stories for mark in _in_story(view, story, book, model)]
    if marks:  # One file may have been filled many times, so the best fit is taken.
        return min(marks, key=lambda mark: (bool(mark.losses), bool(mark.beyond), bool(mark.stale), -mark.done))
    title = title or book.title
    return at_end(view, named or Story(id=slug(title), title=title, form=book.form), book)


def at_end(view: View, story: Story, book: Manuscript) -> Bookmark:
    """For all of the text to follow what the story has."""
    return Bookmark(story, f"{book.source}:{view.written(story.id)}")


def world_before(
    store: StoredWorld, book: Manuscript, at: str | int | None, rules: Rules, say: Callable[[str], None]
) -> Snapshot:
    """The world that a text starts from. If the text has been read into it, that is how it was just before."""

    def start(view: Editor) -> tuple[Snapshot, bool]:
        first_scene = bookmark(view, book).first if at is None else None
        if first_scene:
            return view.whole(Timeline(view).written(first_scene.id).tick - 1), True
        return view.whole(Moments(view, rules, say).wind(view, at, bare=True)), False

    snapshot, rewound = store.suppose(start)
    if rewound:
        say("This text has been read into the world, so it starts from just before that.")
    return snapshot


def _in_story(view: View, story: Story, book: Manuscript, model: str) -> Iterator[Bookmark]:
    scenes = view.scenes(story.id)
    sources = sorted({scene.source for scene in scenes if scene.source})
    originals = unedited(view, scenes) if sources else {}
    wanted = [_identity(part.chapter, part.text) for part in book.parts]
    for source in sources:
        read = [scene for scene in scenes if scene.source == source]
        had = [_identity(scene.title, originals.get(scene.id, scene.text)) for scene in read]
        same_file = source.startswith(book.source)
        if not same_file and len(wanted) < len(had) and set(wanted) <= set(had):  # It is an excerpt.
            yield Bookmark(story, source, len(wanted), read[had.index(wanted[0])])
            continue
        if had != wanted[: len(had)] and not _is_edit_of(book, read, same_file):
            continue
        done = 0
        for scene, old, new in zip(read, had, wanted, strict=False):
            weakly_read = not scene.happened and scene.model != model
            if new not in (old, _identity(scene.title, scene.text)) or (
                model and weakly_read and read[-1] == scenes[-1]
            ):
                break
            done += 1
        if done == len(read):
            yield Bookmark(story, source, done, read[0])
            continue
        beyond = next((scene for scene in scenes if scene.id > read[done].id and scene.source != source), None)
        rest = "\n\n".join(part.text for part in book.parts[done:])
        yield Bookmark(story, source, done, read[0], read[done], beyond, tuple(_losses(read[done:], originals, rest)))


def _losses(scenes: list[Scene], originals: dict[str, str], text: str) -> Iterator[str]:
    pairs, folded = runs(text, 2), fold(text)

    def is_gone(paragraph: str) -> bool:
        own = runs(paragraph, 2)
        return len(own & pairs) < REVISED * len(own)

    for scene in scenes:
        name = f"{scene.heading} ({scene.title})" if scene.title else scene.heading
        paragraphs = scene.text.split("\n\n")
        if scene.id in originals and fold(scene.text) not in folded:
            yield f"Your edit to {name}"
        elif gone := list(filter(is_gone, paragraphs)):
            share = "All" if len(gone) == len(paragraphs) else f"{len(gone)} of the {len(paragraphs)} paragraphs"
            yield f'{share} of {name}, from "{" ".join(gone[0].split())[:60]}…"'


def _is_edit_of(book: Manuscript, scenes: list[Scene], same_file: bool) -> bool:
    old, new = " ".join(scene.text for scene in scenes), " ".join(part.text for part in book.parts)
    if same_file:
        return max(likeness(old, new), likeness(new, old)) >= SAME_FILE
    return likeness(old, new) >= OTHER_FILE


def _identity(chapter: str, text: str) -> tuple[str, str]:
    return fold(chapter), fold(text)
