// What does this world look like? Its weightiest situations, and who holds each.
MATCH (s:Untold:Situation {world: $world}) WHERE s.key STARTS WITH 'situation:' AND NOT s.public
WITH s ORDER BY s.importance DESC, s.id LIMIT $limit
OPTIONAL MATCH (c:Character)-[stance:KNOWS|BELIEVES|SUSPECTS|DISBELIEVES]->(s)
WITH s, c, stance ORDER BY s.id, c.id LIMIT 12 * $limit
RETURN s, c, stance
UNION ALL
MATCH (c:Untold:Character {world: $world}) WHERE c.key STARTS WITH 'entity:'
WITH c ORDER BY c.id LIMIT $limit
RETURN null AS s, c, null AS stance
