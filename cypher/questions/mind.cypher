// What is in this character's head?
MATCH (c:Untold {world: $world, key: 'entity:' + $character})-[stance:KNOWS|BELIEVES|SUSPECTS|DISBELIEVES]->(s)
RETURN c, stance, s
ORDER BY s.importance DESC, s.id LIMIT $limit
