// What is each scene about, and what came out in it?
MATCH (scene:Untold:Scene {world: $world}) WHERE scene.key STARTS WITH 'scene:'
WITH scene ORDER BY scene.key
RETURN scene.story AS story, scene.name AS heading, scene.move AS move, [(scene)-[:FEATURES]->(c) | c.name] AS with,
       COLLECT { MATCH (scene)<-[:IN_SCENE]-()-[:DISCLOSES]->(s) RETURN DISTINCT s.statement } AS `came out`
