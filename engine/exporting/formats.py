"""Chooses an export's format by its extension."""

from untold.engine.exporting import typesetting
from untold.engine.exporting.books import story_book
from untold.engine.exporting.fountain import fountain
from untold.engine.exporting.graphml import Edges, Nodes, graphml
from untold.engine.exporting.handouts.book import handout_book
from untold.engine.exporting.handouts.graph import handout_graph
from untold.engine.exporting.handouts.lorebook import lorebook
from untold.engine.store.archive import pack
from untold.engine.store.graph import caption, edge_of, label_of
from untold.engine.store.history.timeline import moment, story_text
from untold.engine.store.view import View
from untold.engine.world.snapshot import Snapshot
from untold.engine.world.to_file import as_file, state_file
from untold.schema.errors import InputError
from untold.schema.links import links
from untold.schema.records import Correction, Node, Situation, Source
from untold.schema.sight import Handout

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


def is_book(suffix: str) -> bool:
    return suffix.lower() in _FORMATS["story"]


def export(view: View, suffix: str, story: str, at: str | int | None) -> bytes:
    """A story or the whole world, as the author has it."""
    suffix = suffix.lower()
    things = ["story"] if story else ["story", "world"]
    check_format(suffix, *things)
    if suffix in _FORMATS["story"]:
        told = story_text(view, story, at)
        return _BOOKS[suffix](story_book(told)) if suffix in _BOOKS else fountain(told).encode()
    tick = moment(view, at)
    if suffix == ".zip":
        return pack(view.world_name, view.history().up_to(tick))
    if suffix == ".graphml":
        return _world_graph(view.whole(tick))
    exported = f"{view.log()[tick - 1].write}-{tick}" if tick else None
    return as_file(state_file(view.whole(tick), view.world_name, exported), suffix)


def export_handout(handout: Handout, suffix: str) -> bytes:
    suffix = suffix.lower()
    check_format(suffix, "handout")
    if suffix in _BOOKS:
        return _BOOKS[suffix](handout_book(handout))
    return lorebook(handout) if suffix == ".json" else handout_graph(handout)


def _world_graph(snapshot: Snapshot) -> bytes:
    """Nodes and edges are as in Neo4j."""
    nodes: Nodes = {}
    edges: Edges = []
    for record in snapshot.records.values():
        if isinstance(record, Source | Correction):
            continue
        fields = record.model_dump(exclude={"record", "prompt", "id", "before"})
        if isinstance(record, Node):
            nodes[record.key] = {**fields, "type": label_of(record), "label": caption(record)}
            edges += [(record.key, key, {"label": type}) for type, keys in links(record).items() for key in keys]
        else:
            start, type, end = edge_of(record)
            edges.append((start, end, {**fields, "label": type}))
        if isinstance(record, Situation) and record.slot:
            nodes[f"slot:{record.slot}"] = {"type": "Slot", "label": record.slot}
    return graphml(nodes, edges)
