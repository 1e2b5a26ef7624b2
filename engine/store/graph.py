"""How records lie in the graph. docs/graph.md describes the result."""

import json
from collections.abc import Iterable
from functools import cache
from typing import Any

from pydantic import BaseModel, TypeAdapter

from untold.engine.world.time.dates import day_number
from untold.engine.world.time.order import minute_of
from untold.schema.changes import Change, Version
from untold.schema.links import links
from untold.schema.records import (
    Beat,
    Correction,
    Disclosure,
    Entity,
    Node,
    Plant,
    Record,
    Scene,
    Situation,
    Stance,
    StoredStep,
    Story,
    Tie,
    Trust,
)

Row = dict[str, Any]

# These are left out when they are empty or false, as they nearly always are.
_RARE = {"formerly", "caused_by", "hidden", "retroactive", "corrected", "insisted", "brings", "crowd", "disclosures"}


@cache
def _records() -> TypeAdapter[Record]:
    return TypeAdapter(Record)


def record_of(properties: Row) -> Record:
    return _records().validate_python(properties)


def version_of(properties: Row) -> Version:
    return Version(record=record_of(properties), since=properties["since"], until=properties.get("until"))


def _properties(model: BaseModel) -> Row:
    fields = model.model_dump(mode="json").items()
    return {key: value for key, value in fields if value not in ("", None) and (value or key not in _RARE)}


def change_key(tick: int) -> str:
    return f"change:{tick:09}"


def label_of(node: Node) -> str:
    return (node.kind if isinstance(node, Entity) else node.record).title()


def standing_of(situation: Situation) -> list[str]:
    """A further label, since Browser can colour a node only by its labels. `worlds/label.cypher` has the same rule."""
    if situation.common:
        return ["Public"]
    return {"false": ["Untrue"], "past": ["Past"], "later": ["Later"], "open": ["Undecided"]}.get(situation.truth, [])


def caption(node: Node) -> str:
    """Its `name` in the graph, which is what Browser shows."""
    match node:
        case Entity() | Beat():
            return node.name
        case Situation():
            return node.statement
        case Plant():
            return node.text
        case Story():
            return node.title
        case Scene():
            return node.heading
        case StoredStep():
            return node.verb
        case Correction():
            return node.summary
        case Disclosure():
            return "denied" if node.denial and node.how == "told" else node.how
    return node.record


def rewriting(version: Version, record: Record) -> Row | None:
    """The row that turns a node's version into `record` where it lies. None if they are the same."""
    if record == version.record or not isinstance(record, Node):
        return None
    old, new = _properties(version.record), _properties(record)
    changed = {key: new.get(key) for key in old | new if old.get(key) != new.get(key)}
    properties = {**changed, "name": caption(record)}
    return {
        "subject": record.subject,
        "record": record.record,
        "id": record.id,
        "since": version.since,
        "properties": properties,
    }


def edge_of(record: Stance | Tie) -> tuple[str, str, str]:
    """The key that it leaves, its type, and the key that it reaches."""
    if isinstance(record, Stance):
        return f"entity:{record.character}", record.stance.upper(), record.subject
    return f"entity:{record.character}", "TRUSTS" if isinstance(record, Trust) else "MET", f"entity:{record.other}"


def _on_edge(record: Stance | Tie, since: int) -> Row:
    """A stance's edge leaves out what its type and ends say, since a world can have a million of them."""
    if not isinstance(record, Stance):
        return {**_properties(record), "since": since}
    return {"confidence": record.confidence, "origins": record.origins, "via": record.via or None, "since": since}


def _for_queries(step: StoredStep) -> Row:
    """What only a current step has. `was` gives Cypher each stance, truth and state that the step changed."""
    was = []
    for key, fields in json.loads(step.before).items():
        kind, _, ids = key.partition(":")
        if kind == "stance":
            was.append([*ids.split("\n"), fields["stance"] if fields else ""])
        elif kind in ("situation", "entity"):
            was += [
                [ids, f"({field})", str(value or "").lower()]
                for field, value in fields.items()
                if field not in ("mood", "goal")
            ]
    day = day_number(minute_of(step.sequence))
    return {"position": step.sequence, "tick": step.tick, "day": day, "was": ["\t".join(parts) for parts in was]}


def _ends(edge: Stance | Tie) -> Row:
    start, _, end = edge_of(edge)
    return {"from": start, "to": end}


class Layout:
    """The parameter rows for one world's commit queries."""

    def __init__(self, world_name: str, label: str) -> None:
        self._world_name = world_name
        self._label = label

    def nodes(self, versions: Iterable[Version]) -> list[Row]:
        rows = []
        for version in versions:
            if isinstance(node := version.record, Node):
                derived = _for_queries(node) if isinstance(node, StoredStep) else {}
                row = self._node(label_of(node), node.key, self._described(node, version) | derived)
                row["labels"] += standing_of(node) if isinstance(node, Situation) else []
                rows.append(row)
        return rows

    def slots(self, versions: Iterable[Version]) -> list[Row]:
        situations = (version.record for version in versions if isinstance(version.record, Situation))
        slots = dict.fromkeys(situation.slot for situation in situations if situation.slot)
        return [self._node("Slot", f"slot:{slot}", {"name": slot, "subject": f"slot:{slot}"}) for slot in slots]

    def edges(self, versions: Iterable[Version]) -> list[Row]:
        """One row, with a list of keys and a list of edges. An edge gives each end as an index into the keys."""
        places: dict[str, int] = {}
        edges: list[tuple[int, str, int, Row]] = []

        def add(start: str, type: str, end: str, properties: Row) -> None:
            edges.append((places.setdefault(start, len(places)), type, places.setdefault(end, len(places)), properties))

        for version in versions:
            if isinstance(record := version.record, Node):
                for type, keys in links(record).items():
                    for key in keys:
                        add(record.key, type, key, {})
            else:
                add(*edge_of(record), _on_edge(record, version.since))
        return [{"keys": list(places), "edges": edges}] if edges else []

    def closed(self, versions: Iterable[Version]) -> list[Row]:
        rows = []
        for version in versions:
            record = version.record
            properties = {**self._described(record, version), "world": self._world_name}
            ends = {} if isinstance(record, Node) else _ends(record)
            rows.append({"labels": self._closed(record), "properties": properties, **ends})
        return rows

    def closing_nodes(self, records: Iterable[Record], drop: bool) -> list[Row]:
        nodes = [record for record in records if isinstance(record, Node)]
        return [{"key": node.key, "labels": self._closed(node), "drop": drop} for node in nodes]

    def closing_edges(self, records: Iterable[Record]) -> list[Row]:
        edges = [record for record in records if not isinstance(record, Node)]
        return [
            {**_ends(edge), "record": edge.record, "subject": edge.subject, "labels": self._closed(edge)}
            for edge in edges
        ]

    def changes(self, changes: Iterable[Change]) -> list[Row]:
        rows = []
        for change in changes:
            properties = {**_properties(change), "name": change.summary, "subject": "clock"}
            rows.append(self._node("Change", change_key(change.tick), properties))
        return rows

    def _node(self, label: str, key: str, properties: Row) -> Row:
        return {"labels": [label, self._label], "properties": {**properties, "world": self._world_name, "key": key}}

    def _closed(self, record: Record) -> list[str]:
        return [f"Closed{record.record.title()}", self._label]

    @staticmethod
    def _described(record: Record, version: Version) -> Row:
        if isinstance(record, Node):
            name = caption(record)
        elif isinstance(record, Stance):
            name = record.stance
        else:
            name = record.record
        ticks = {"since": version.since, "until": version.until}
        return {**_properties(record), "name": name, "subject": record.subject, **ticks}
