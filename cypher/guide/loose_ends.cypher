// Which secrets has a story raised, and not yet brought out to everyone with a stake?
MATCH (story)<-[:IN_STORY]-(scene:Untold:Scene {world: $world})-[:FOCUSES_ON]->(s)-[:INVOLVES|CONCERNS]->(c:Character {status: 'alive'})
WHERE scene.key STARTS WITH 'scene:' AND s.truth IN ['true', 'open'] AND NOT s.public AND NOT (c)-[:KNOWS|BELIEVES]->(s)
WITH story, scene, s, c ORDER BY c.name
WITH story, s, max(scene.number) AS last, collect(DISTINCT c.name) AS people
RETURN story.title + ' last raised this in scene ' + last + ': ' + s.statement + ' Still hidden from '
  + reduce(names = null, name IN people | coalesce(names + ', ', '') + name) + '.' AS row
ORDER BY story.id, last, s.id
