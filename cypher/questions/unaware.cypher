// Who has no idea of this?
MATCH (s:Untold {world: $world, key: 'situation:' + $situation})
MATCH (c:Untold:Character {world: $world}) WHERE c.key STARTS WITH 'entity:' AND c.status = 'alive'
  AND NOT s.public AND NOT (c)-[:KNOWS|BELIEVES|SUSPECTS|DISBELIEVES]->(s)
  // Whoever knows a rival, or made it up, is no stranger to the matter.
  AND NOT (c)-[:KNOWS]->()-[:CONTRADICTS]-(s) AND NOT (c)-[:KNOWS]->()-[:FILLS]->()<-[:FILLS]-(s)
  AND NOT (c)<-[:SPOKEN_BY]-(:Disclosure {lie: true, denial: false})-[:DISCLOSES]->(s)
RETURN c.name AS who, c.id IN s.involves + s.concerns AS `has a stake`, s.statement AS `has no idea that`
ORDER BY `has a stake` DESC, who
