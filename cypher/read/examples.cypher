// Who gets most wrong, what has been passed on most, and which scene came first?
RETURN head(COLLECT {
         MATCH (c:Untold:Character {world: $world}) WHERE c.key STARTS WITH 'entity:'
         RETURN c.id
         ORDER BY COUNT { (c)-[:BELIEVES|SUSPECTS]->(s) WHERE NOT s.truth IN ['true', 'open'] } DESC, COUNT { (c)-->() } DESC, c.id
       }) AS character,
       head(COLLECT {
         MATCH (d:Untold:Disclosure {world: $world, how: 'told'}) WHERE d.key STARTS WITH 'disclosure:'
         WITH d.situation AS id, count(*) AS tellings
         RETURN id ORDER BY tellings DESC, id
       }) AS rumour,
       head(COLLECT {
         MATCH (scene:Untold {world: $world}) WHERE scene.key STARTS WITH 'scene:'
         RETURN scene.id ORDER BY scene.key LIMIT 1
       }) AS scene
