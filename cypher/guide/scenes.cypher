// Who is in each scene, and what came out in it?
MATCH (scene:Untold:Scene {world: $world})-[:IN_STORY]->(story) WHERE scene.key STARTS WITH 'scene:'
WITH scene, story, COLLECT { MATCH (scene)-[:FEATURES]->(c) RETURN c.name ORDER BY c.name } AS people,
     COLLECT { MATCH (scene)<-[:IN_SCENE]-()-[:DISCLOSES]->(s) RETURN DISTINCT s.statement + coalesce(' (' + $tags[s.truth] + '.)', '') AS fact ORDER BY fact } AS facts
RETURN story.title + ', ' + toLower(scene.name) + coalesce(' (' + scene.date + ')', '')
  + coalesce(', with ' + reduce(names = null, name IN people | coalesce(names + ', ', '') + name), '') + '.'
  + CASE WHEN size(facts) = 0 THEN ' Nothing came out.' ELSE reduce(said = ' What came out:', fact IN facts | said + ' ' + fact) END AS row
ORDER BY scene.key
