"""A world as GraphML, for Gephi, yEd and the like. Nodes and edges are as in Neo4j."""

import io
from typing import Any

from untold.engine.sight.handout import Handout
from untold.engine.store.graph import caption, edge_of, label_of
from untold.engine.world.snapshot import Snapshot
from untold.engine.world.text.safety import plain
from untold.schema.links import links
from untold.schema.records import Node, Situation, Source

Nodes = dict[str, dict[str, Any]]
Edges = list[tuple[str, str, dict[str, Any]]]


def world_graph(snapshot: Snapshot) -> bytes:
    nodes: Nodes = {}
    edges: Edges = []
    for record in (each for each in snapshot.records.values() if not isinstance(each, Source)):
        fields = record.model_dump(exclude={"record", "prompt", "id"})
        if isinstance(record, Node):
            nodes[record.key] = {**fields, "type": label_of(record), "label": caption(record)}
            edges += [(record.key, key, {"label": type}) for type, keys in links(record).items() for key in keys]
        else:
            start, type, end = edge_of(record)
            edges.append((start, end, {**fields, "label": type}))
        if isinstance(record, Situation) and record.slot:
            nodes[f"slot:{record.slot}"] = {"type": "Slot", "label": record.slot}
    return _written(nodes, edges)


def handout_graph(handout: Handout) -> bytes:
    nodes: Nodes = {"own": {"type": "Character", "label": handout.name}}
    edges: Edges = []
    for number, (statement, certainty) in enumerate(handout.thoughts.values()):
        nodes[f"situation:{number}"] = {"type": "Situation", "label": statement}
        edges.append(("own", f"situation:{number}", {"label": certainty.upper()}))
    for number, person in enumerate(each for id, each in handout.people.items() if id not in handout.eyes):
        nodes[f"person:{number}"] = {"type": "Character", "label": person.name, "description": person.description}
        edges.append(("own", f"person:{number}", {"label": "MET"}))
    return _written(nodes, edges)


def _written(nodes: Nodes, edges: Edges) -> bytes:
    import networkx

    def flat(fields: dict[str, Any]) -> dict[str, Any]:
        joined = {
            key: ", ".join(map(str, value)) if isinstance(value, tuple) else value for key, value in fields.items()
        }
        return {key: plain(value) if isinstance(value, str) else value for key, value in joined.items() if value != ""}

    graph: Any = networkx.MultiDiGraph()
    graph.add_nodes_from((plain(key), flat(fields)) for key, fields in nodes.items())
    for number, (start, end, fields) in enumerate(edges):
        graph.add_edge(plain(start), plain(end), key=f"e{number}", **flat(fields))
    networkx.write_graphml(graph, buffer := io.BytesIO(), named_key_ids=False)
    return buffer.getvalue()
