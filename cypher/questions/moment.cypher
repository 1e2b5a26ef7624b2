// Who held what, as of a scene? Without that scene, it is today.
OPTIONAL MATCH (change:Untold:Change {world: $world, kind: 'scene', scene: $scene}) WHERE change.key STARTS WITH 'change:'
WITH coalesce(max(change.tick), 2147483647) AS at
MATCH (c:Untold:Character {world: $world}) WHERE c.key STARTS WITH 'entity:'
UNWIND [(c)-[stance:KNOWS|BELIEVES|SUSPECTS|DISBELIEVES]->(s) WHERE stance.since <= at | [toLower(type(stance)), s]]
     + [(c)-[:HELD]->(was:ClosedStance)-[:ABOUT]->(s) WHERE was.since <= at < was.until | [was.stance, s]] AS held
WITH held[1] AS s, c.name + ' ' + held[0] AS who ORDER BY who
WITH s, collect(who) AS who
RETURN s.statement AS situation, who
ORDER BY s.importance DESC, s.id LIMIT $limit
