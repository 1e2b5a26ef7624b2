// Make or replace nodes.
UNWIND $rows AS row
MERGE (n:Untold {world: $world, key: row.properties.key})
SET n = row.properties, n:$(row.labels)
