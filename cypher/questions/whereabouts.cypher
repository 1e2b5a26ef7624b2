// Where is everyone?
MATCH (c:Untold:Character {world: $world})-[at:AT]->(place) WHERE c.key STARTS WITH 'entity:' AND c.status = 'alive'
RETURN c, at, place
ORDER BY c.id LIMIT 12 * $limit
