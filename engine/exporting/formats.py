"""Chooses an export's format by its extension."""

from untold.engine.exporting import typesetting
from untold.engine.exporting.books import handout_book, story_book
from untold.engine.exporting.fountain import fountain
from untold.engine.exporting.graphml import handout_graph, world_graph
from untold.engine.exporting.lorebook import lorebook
from untold.engine.sight.handout import handout
from untold.engine.store.archive import pack
from untold.engine.store.history.timeline import moment, story_text
from untold.engine.store.view import View
from untold.engine.world.to_file import as_file, state_file
from untold.schema.errors import InputError
from untold.schema.records import Story

_BOOKS = {".md": typesetting.markdown, ".html": typesetting.html, ".epub": typesetting.epub, ".docx": typesetting.docx}
_FORMATS = {
    "story": (*_BOOKS, ".fountain"),
    "world": (".zip", ".yaml", ".yml", ".json", ".graphml"),
    "handout": (*_BOOKS, ".json", ".graphml"),
}


def check_format(suffix: str, *things: str) -> None:
    if not any(suffix.lower() in _FORMATS[thing] for thing in things):
        choices = " ".join(f"A {thing} can go to {', '.join(formats)}." for thing, formats in _FORMATS.items())
        raise InputError(f'Can\'t export a {" or a ".join(things)} to "{suffix}". {choices}')


def export(view: View, suffix: str, story: str, at: str | int | None, seen_by: str = "") -> bytes:
    check_format(suffix := suffix.lower(), *(["handout"] if seen_by else ["story"] if story else ["story", "world"]))
    if not seen_by and suffix in _FORMATS["story"]:
        told = story_text(view, story, at)
        return _BOOKS[suffix](story_book(told)) if suffix in _BOOKS else fountain(told).encode()
    tick = moment(view, at)
    if suffix == ".zip":
        return pack(view.world_name, view.history().up_to(tick))
    snapshot = view.whole(tick)
    if seen_by:
        theirs = handout(snapshot, seen_by, view.story(story).id if story else "")
        forms = {each.id: each.form for each in snapshot.records.values() if isinstance(each, Story)}
        if suffix in _BOOKS:
            return _BOOKS[suffix](handout_book(theirs, forms))
        return (lorebook if suffix == ".json" else handout_graph)(theirs)
    if suffix == ".graphml":
        return world_graph(snapshot)
    return as_file(
        state_file(snapshot, view.world_name, f"{view.log()[tick - 1].write}-{tick}" if tick else None), suffix
    )
