// Make the closed records of a world that is being built from its history.
UNWIND $rows AS row
CREATE (closed:Untold:$(row.labels))
SET closed = row.properties
WITH closed, row WHERE row.from IS NOT NULL
MATCH (from:Untold {world: $world, key: row.from}), (to:Untold {world: $world, key: row.to})
CREATE (from)-[:HELD]->(closed)-[:ABOUT]->(to)
