// Turn each edge that a change replaces or drops into a node. Browser draws every edge, so edges are today's alone.
UNWIND $rows AS row
MATCH (from:Untold {world: $world, key: row.from}), (to:Untold {world: $world, key: row.to})
MATCH (from)-[edge:KNOWS|BELIEVES|SUSPECTS|DISBELIEVES|TRUSTS|MET]->(to) WHERE edge.record = row.record
CREATE (closed:Untold:$(row.labels))
SET closed = edge {.*, world: $world, subject: row.subject, name: coalesce(edge.stance, edge.record), until: $tick}
CREATE (from)-[:HELD]->(closed)-[:ABOUT]->(to)
DELETE edge
