// Who holds this, who holds a rival, and whom does it concern?
MATCH (s:Untold {world: $world, key: 'situation:' + $subject})
WITH s, [way = (s)-[:CONTRADICTS]-() | way] AS clashes, [(s)-[:FILLS]->()<-[:FILLS]-(r) | r] AS others
UNWIND [s] + [way IN clashes | nodes(way)[-1]] + others AS one
RETURN [one] + [way IN clashes WHERE nodes(way)[-1] = one | way]
     + [link = (one)-[:KNOWS|BELIEVES|SUSPECTS|DISBELIEVES]-(:Character) WHERE NOT one:Public | link]
     + [link = (one)-[:CONCERNS]->(c) WHERE one = s AND NOT (c)-[:KNOWS|BELIEVES|SUSPECTS|DISBELIEVES]->(s) | link] AS drawn
ORDER BY one.id
