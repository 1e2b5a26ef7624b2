// Which situations may say where these things are, whether these people live, or what they are like?
UNWIND $entities AS id
MATCH (entity:Untold {world: $world, key: 'entity:' + id})<-[:INVOLVES]-(s:Situation)
WHERE s.about = id OR s.kind = 'possession' AND entity:Object
RETURN DISTINCT s.id AS id
ORDER BY id
