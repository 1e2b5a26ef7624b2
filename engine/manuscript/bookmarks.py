"""How far a manuscript has been read into a world. A text is known by its words, since files get moved and reused."""

from dataclasses import dataclass

from untold.engine.store.view import View
from untold.engine.world.names import slug
from untold.engine.world.text.words import likeness
from untold.schema.manuscripts import Manuscript
from untold.schema.names import fold
from untold.schema.records import Scene, Story

# How much of a text must be left for it to be an edit: in the same file, and in another.
SAME_FILE, OTHER_FILE = 0.2, 0.5


@dataclass(frozen=True)
class Bookmark:
    story: Story
    source: str  # What its scenes are marked with.
    done: int = 0  # How many of its parts are in the story already, unchanged.
    first: Scene | None = None  # The first scene that came from it.
    stale: Scene | None = None  # The first scene that must be read again.
    beyond: Scene | None = None  # A later scene from elsewhere. If there is one, nothing can be read again.


def bookmark(view: View, book: Manuscript, title: str = "", model: str = "") -> Bookmark:
    """Its story is the one of that title, or with no title, any that has it.

    What another model was too weak to read is read again by `model`, unless the story has gone on.
    """
    stories = [info.id for info in view.stories()]
    candidates = [id for id in stories if id == slug(title)] if title else stories
    for id in candidates:
        if mark := _in_story(view.story(id), view.scenes(id), book, model):
            return mark
    title = title or book.title
    id = slug(title)
    story = view.story(id) if id in stories else Story(id=id, title=title, form=book.form)
    return Bookmark(story, f"{book.source}:{view.written(id)}")


def _in_story(story: Story, scenes: list[Scene], book: Manuscript, model: str) -> Bookmark | None:
    wanted = [_identity(part.chapter, part.text) for part in book.parts]
    for source in sorted({scene.source for scene in scenes if scene.source}):
        read = [scene for scene in scenes if scene.source == source]
        had = [_identity(scene.title, scene.text) for scene in read]
        same_file = source.startswith(book.source)
        if not same_file and len(wanted) < len(had) and set(wanted) <= set(had):  # It is an excerpt.
            return Bookmark(story, source, len(wanted), read[had.index(wanted[0])])
        if not _is_edit_of(book, read, same_file) and had != wanted[: len(had)]:
            continue
        done = 0
        for scene, old, new in zip(read, had, wanted, strict=False):
            weakly_read = not scene.happened and scene.model != model
            if old != new or (model and weakly_read and read[-1] == scenes[-1]):
                break
            done += 1
        if done == len(read):
            return Bookmark(story, source, done, read[0])
        stale = read[done]
        beyond = next((scene for scene in scenes if scene.id > stale.id and scene.source != source), None)
        return Bookmark(story, source, done, read[0], stale, beyond)
    return None


def _is_edit_of(book: Manuscript, scenes: list[Scene], same_file: bool) -> bool:
    old, new = " ".join(scene.text for scene in scenes), " ".join(part.text for part in book.parts)
    if same_file:
        return max(likeness(old, new), likeness(new, old)) >= SAME_FILE
    return likeness(old, new) >= OTHER_FILE


def _identity(chapter: str, text: str) -> tuple[str, str]:
    return fold(chapter), fold(text)
