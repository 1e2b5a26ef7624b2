// What is still kept from every reader?
MATCH (s:Untold:Situation {world: $world}) WHERE s.key STARTS WITH 'situation:' AND s.truth IN ['true', 'open']
  AND NOT s.public AND NOT (s)<-[:KNOWS|BELIEVES]-(:Reader)
RETURN s.statement AS mystery, COLLECT { MATCH (s)<-[:KNOWS]-(c:Character) RETURN c.name ORDER BY c.name } AS `known to`
ORDER BY s.importance DESC, s.id LIMIT $limit
