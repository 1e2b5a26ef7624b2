// Which secrets has a story raised, and not yet brought out to everyone with a stake?
MATCH (scene:Untold:Scene {world: $world})-[:FOCUSES_ON]->(s)-[:INVOLVES|CONCERNS]->(c:Character)
WHERE scene.key STARTS WITH 'scene:' AND s.truth IN ['true', 'open'] AND NOT s.public
  AND c.status = 'alive' AND NOT (c)-[:KNOWS|BELIEVES]->(s)
WITH scene, s, c ORDER BY c.name
RETURN s.statement AS `loose end`, collect(DISTINCT c.name) AS `still hidden from`, scene.story AS story,
       max(scene.number) AS `last raised in scene`
ORDER BY story, `last raised in scene`, `loose end`
