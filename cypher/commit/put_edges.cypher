// Make edges: stances, ties, and the links that a node's own properties call for.
UNWIND $rows AS row
MATCH (from:Untold {world: $world, key: row.from})
UNWIND row.edges AS wanted
MATCH (to:Untold {world: $world, key: wanted.to})
CREATE (from)-[edge:$(wanted.type)]->(to)
SET edge = wanted.properties
