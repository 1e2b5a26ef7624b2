// What is still kept from every reader?
MATCH (s:Untold:Situation {world: $world}) WHERE s.key STARTS WITH 'situation:' AND s.truth IN ['true', 'open']
  AND NOT s.public AND NOT (s)<-[:KNOWS|BELIEVES]-(:Reader)
WITH s, COLLECT { MATCH (s)<-[:KNOWS]-(c:Character) RETURN c.name ORDER BY c.name } AS people
RETURN s.statement + coalesce(' Known to ' + reduce(names = null, name IN people | coalesce(names + ', ', '') + name) + '.', ' Nobody knows it.') AS row
ORDER BY s.importance DESC, s.id
