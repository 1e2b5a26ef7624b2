// Note the changes, and move the clock on.
UNWIND $rows AS row
CREATE (change:Untold:$(row.labels))
SET change = row.properties
WITH max(change.tick) AS tick
MATCH (w:Untold {world: $world, key: 'world'})
SET w.tick = tick
