// What are the six weightiest situations, and who holds each?
MATCH (s:Untold:Situation {world: $world}) WHERE s.key STARTS WITH 'situation:'
WITH s ORDER BY s:Public, s.importance DESC, s.id LIMIT 6
RETURN [s] + [link = (s)<-[:KNOWS|BELIEVES|SUSPECTS|DISBELIEVES]-(:Character) WHERE NOT s:Public | link] AS drawn
