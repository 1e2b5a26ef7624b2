// Keep some findings, each with its people and facts, and forget others. They are no records, and have no tick.
CALL () {
  UNWIND $dropping + [row IN $rows | row.id] AS id
  MATCH (n:Untold {world: $world, key: 'finding:' + id})
  DETACH DELETE n
}
UNWIND $rows AS row
CREATE (n:Untold:Finding)
SET n = row {.*, world: $world, key: 'finding:' + row.id, subject: 'finding', name: row.kind}
WITH n, row
UNWIND [id IN row.people | 'entity:' + id] + [id IN row.facts | 'situation:' + id] AS key
MATCH (about:Untold {world: $world, key: key})
CREATE (n)-[:FLAGS]->(about)
