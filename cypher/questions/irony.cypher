// Where is the dramatic irony? What the reader holds, and someone with a stake in it doesn't.
MATCH (reader:Untold:Reader {world: $world})-[:KNOWS|BELIEVES]->(s:Situation)-[:INVOLVES|CONCERNS]->(c:Character)
WHERE reader.key STARTS WITH 'entity:' AND s.truth IN ['true', 'open'] AND c.status = 'alive' AND NOT (c)-[:KNOWS|BELIEVES]->(s)
WITH reader, s, c ORDER BY c.name
WITH reader, s, collect(DISTINCT c.name) AS names
RETURN s.statement AS `the reader knows`, names AS `but not`, reader.id AS whose
ORDER BY s.importance DESC, s.id, whose
