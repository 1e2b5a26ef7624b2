// How did this travel from mouth to mouth?
MATCH (s:Untold {world: $world, key: 'situation:' + $rumour})<-[about:DISCLOSES]-(d:Disclosure)
MATCH (d)-[part:SPOKEN_BY|PERCEIVED_BY|OVERHEARD_BY]->(c)
RETURN s, about, d, part, c
ORDER BY d.sequence, c.id
