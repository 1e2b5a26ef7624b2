"""How far a manuscript has been read into a world. A text is known by its words, since files get moved and reused."""

from dataclasses import dataclass
from itertools import groupby

from untold.engine.store.view import View
from untold.engine.world.names import slug
from untold.engine.world.text.words import likeness
from untold.schema.manuscripts import Manuscript, Part
from untold.schema.names import fold
from untold.schema.records import Scene, Story

# How much of a text must be left for it to be an edit: in the same file, and in another.
SAME_FILE, OTHER_FILE = 0.2, 0.5


@dataclass(frozen=True)
class Bookmark:
    story: Story
    source: str  # What its scenes are marked with.
    done: int = 0  # Its parts that are there as they stand.
    first: Scene | None = None  # The first scene that came from it,
    stale: Scene | None = None  # the first that is to be read again,
    beyond: Scene | None = None  # and the first after that from elsewhere, which rules that out.


def bookmark(view: View, book: Manuscript, title: str = "", model: str = "") -> Bookmark:
    """Its story is the one of that title, or with no title, any that has it.

    What another model was too weak to read is read again by `model`, unless the story has gone on.
    """
    stories = [each.id for each in view.stories()]
    for id in [id for id in stories if id == slug(title) or not title]:
        if mark := _in_story(view.story(id), view.scenes(id), book, model):
            return mark
    id = slug(title := title or book.title)
    story = view.story(id) if id in stories else Story(id=id, title=title, form=book.form)
    return Bookmark(story, f"{book.source}:{view.written(id)}")


def _in_story(story: Story, scenes: list[Scene], book: Manuscript, model: str) -> Bookmark | None:
    whole, wanted = " ".join(part.text for part in book.parts), list(map(_identity, book.parts))
    ordered = sorted((scene for scene in scenes if scene.source), key=_source)
    for source, group in groupby(ordered, key=_source):
        own = list(group)
        had, text = list(map(_identity, own)), " ".join(each.text for each in own)
        same_file = source.startswith(book.source)
        if not same_file and len(wanted) < len(had) and set(wanted) <= set(had):  # It is an excerpt.
            return Bookmark(story, source, len(wanted), own[had.index(wanted[0])])
        kept = likeness(text, whole)
        alike = max(kept, likeness(whole, text)) >= SAME_FILE if same_file else kept >= OTHER_FILE
        if not alike and had != wanted[: len(had)]:
            continue
        done = next((at for at, each in enumerate(had) if [each] != wanted[at : at + 1]), len(own))
        if model and own[-1] == scenes[-1]:
            done = next((at for at, each in enumerate(own[:done]) if not each.happened and each.model != model), done)
        stale = own[done] if done < len(own) else None
        beyond = next((each for each in scenes if stale and each.id > stale.id and each.source != source), None)
        return Bookmark(story, source, done, own[0], stale, beyond)
    return None


def _source(scene: Scene) -> str:
    return scene.source or ""


def _identity(text: Scene | Part) -> tuple[str, str]:
    return (fold(text.title), fold(text.text)) if isinstance(text, Scene) else (fold(text.chapter), fold(text.text))
