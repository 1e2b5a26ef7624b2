"""Says how a manuscript is cut, and what is left out of it."""

from collections.abc import Iterator

from untold.engine.world.text.words import words
from untold.schema.manuscripts import Manuscript, Preview, PreviewScene

CALLS_PER_PART = 2  # One for its people, and one for what happens.


def preview(book: Manuscript) -> Preview:
    scenes = tuple(PreviewScene(chapter=part.chapter, headings=part.headings, text=part.text) for part in book.parts)
    return Preview(title=book.title, scenes=scenes, left_out=book.left_out, calls=CALLS_PER_PART * len(scenes))


def omissions(book: Manuscript) -> Iterator[str]:
    """A line for each kind of thing that is left out."""
    for what in dict.fromkeys(item.what for item in book.left_out):
        first, *others = (item for item in book.left_out if item.what == what)
        size = sum(len(words(item.text)) for item in (first, *others))
        where = f", in {len(others) + 1:,} places" if others else ""
        yield f'Left out as {what}: {size:,} of its words{where}, from "{" ".join(first.text.split())[:50]}".'
