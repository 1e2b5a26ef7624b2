// Where is everyone, and who has died?
MATCH (c:Untold:Character {world: $world}) WHERE c.key STARTS WITH 'entity:'
WITH c, head([(c)-[:AT]->(place) | place.name]) AS place WHERE place IS NOT NULL OR c.status = 'dead'
RETURN c.name + CASE WHEN c.status = 'dead' THEN ' is dead' + coalesce(', and was last at ' + place, '') ELSE ' is at ' + place END + '.' AS row
ORDER BY c.status, place, c.name
