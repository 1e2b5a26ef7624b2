// What does a story's reader hold, and someone with a stake in it not?
MATCH (story:Untold:Story {world: $world}) WHERE story.key STARTS WITH 'story:'
MATCH (:Untold {world: $world, key: 'entity:reader of ' + story.id})-[:KNOWS|BELIEVES]->(s)-[:INVOLVES|CONCERNS]->(c:Character {status: 'alive'})
WHERE s.truth IN ['true', 'open'] AND NOT s.public AND NOT (c)-[:KNOWS|BELIEVES]->(s)
WITH story, s, c ORDER BY c.name
WITH story, s, collect(DISTINCT c.name) AS people
RETURN 'The reader of ' + story.title + ' knows: ' + s.statement + ' These do not: '
  + reduce(names = null, name IN people | coalesce(names + ', ', '') + name) + '.' AS row
ORDER BY s.importance DESC, s.id, story.id
