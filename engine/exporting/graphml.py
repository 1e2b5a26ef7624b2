"""Nodes and edges as GraphML, for Gephi, yEd and the like."""

import io
from typing import Any

from untold.engine.world.text.safety import plain

Nodes = dict[str, dict[str, Any]]
Edges = list[tuple[str, str, dict[str, Any]]]


def graphml(nodes: Nodes, edges: Edges) -> bytes:
    import networkx

    graph: Any = networkx.MultiDiGraph()
    graph.add_nodes_from((plain(key), _flat(fields)) for key, fields in nodes.items())
    for number, (start, end, fields) in enumerate(edges):
        graph.add_edge(plain(start), plain(end), key=f"e{number}", **_flat(fields))
    buffer = io.BytesIO()
    networkx.write_graphml(graph, buffer, named_key_ids=False)
    return buffer.getvalue()


def _flat(fields: dict[str, Any]) -> dict[str, Any]:
    joined = {key: ", ".join(map(str, value)) if isinstance(value, tuple) else value for key, value in fields.items()}
    given = {key: value for key, value in joined.items() if value not in ("", None)}
    return {key: plain(value) if isinstance(value, str) else value for key, value in given.items()}
