// What does this character get wrong, and what is the truth?
MATCH (c:Untold {world: $world, key: 'entity:' + $character})-[stance:BELIEVES|SUSPECTS|DISBELIEVES]->(s)
WHERE (s.truth IN ['true', 'open']) = (type(stance) = 'DISBELIEVES')
WITH c, stance, s, [(s)-[:CONTRADICTS]-(r) | r] + [(s)-[:FILLS]->()<-[:FILLS]-(r) | r] AS rivals
RETURN c.name AS who, toLower(type(stance)) AS wrongly, s.statement AS that,
       head([r IN rivals WHERE r.truth = 'true' | r.statement]) AS `in truth`
ORDER BY s.importance DESC, s.id
