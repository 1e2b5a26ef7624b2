"""Nodes and edges as GraphML, for Gephi, yEd and the like."""

from typing import Any
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from untold.engine.world.text.safety import plain

Nodes = dict[str, dict[str, Any]]
Edges = list[tuple[str, str, dict[str, Any]]]


_NAMESPACE = "http://graphml.graphdrawing.org/xmlns"
_TYPES = {bool: "boolean", int: "long", float: "double"}


def graphml(nodes: Nodes, edges: Edges) -> bytes:
    root = Element("graphml", xmlns=_NAMESPACE)
    graph = Element("graph", edgedefault="directed")
    keys: dict[tuple[str, str, str], str] = {}

    def add(tag: str, fields: dict[str, Any], **attributes: str) -> None:
        element = SubElement(graph, tag, attributes)
        for name, value in _flat(fields).items():
            key = keys.setdefault((tag, name, _TYPES.get(type(value), "string")), f"d{len(keys)}")
            SubElement(element, "data", key=key).text = str(value).lower() if isinstance(value, bool) else str(value)

    ends: Nodes = {key: {} for start, end, _ in edges for key in (start, end) if key not in nodes}
    for key, fields in (nodes | ends).items():
        add("node", fields, id=plain(key))
    for number, (start, end, fields) in enumerate(edges):
        add("edge", fields, id=f"e{number}", source=plain(start), target=plain(end))
    for (tag, name, kind), key in keys.items():
        SubElement(root, "key", {"id": key, "for": tag, "attr.name": name, "attr.type": kind})
    root.append(graph)
    indent(root)
    return bytes(tostring(root, encoding="utf-8", xml_declaration=True))


def _flat(fields: dict[str, Any]) -> dict[str, Any]:
    joined = {key: ", ".join(map(str, value)) if isinstance(value, tuple) else value for key, value in fields.items()}
    given = {key: value for key, value in joined.items() if value not in ("", None)}
    return {key: plain(value) if isinstance(value, str) else value for key, value in given.items()}
