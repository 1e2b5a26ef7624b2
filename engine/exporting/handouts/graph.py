"""A handout as GraphML."""

from untold.engine.exporting.graphml import Edges, Nodes, graphml
from untold.schema.sight import Handout


def handout_graph(handout: Handout) -> bytes:
    nodes: Nodes = {"own": {"type": "Character", "label": handout.name}}
    edges: Edges = []
    for number, thought in enumerate(handout.thoughts):
        nodes[f"situation:{number}"] = {"type": "Situation", "label": thought.statement}
        edges.append(("own", f"situation:{number}", {"label": thought.certainty.upper()}))
    for number, person in enumerate(handout.people):
        nodes[f"person:{number}"] = {"type": "Character", "label": person.name, "description": person.description}
        edges.append(("own", f"person:{number}", {"label": "MET"}))
    return graphml(nodes, edges)
