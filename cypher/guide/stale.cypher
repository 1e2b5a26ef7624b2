// Who among the living is sure of something that is no longer so?
MATCH (s:Untold:Past {world: $world})<-[:BELIEVES]-(c:Character {status: 'alive'})
WITH s, c ORDER BY c.name
WITH s, collect(c.name) AS people
RETURN 'No longer so: ' + s.statement + ' Still believed by ' + reduce(names = null, name IN people | coalesce(names + ', ', '') + name) + '.' AS row
ORDER BY s.importance DESC, s.id
