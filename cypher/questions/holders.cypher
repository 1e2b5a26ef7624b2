// Who knows this, who believes something else, and whom does it concern?
MATCH (s:Untold {world: $world, key: 'situation:' + $situation})
UNWIND [s] + [(s)-[:CONTRADICTS]-(rival) | rival] + [(s)-[:FILLS]->()<-[:FILLS]-(rival) | rival] AS situation
OPTIONAL MATCH (situation)-[link:KNOWS|BELIEVES|SUSPECTS|DISBELIEVES|CONCERNS]-(who:Character)
RETURN situation, link, who
ORDER BY situation.id, who.id, type(link)
