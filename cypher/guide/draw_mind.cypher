// What are the twelve weightiest things in this character's head?
MATCH drawn = (:Untold {world: $world, key: 'entity:' + $subject})-[:KNOWS|BELIEVES|SUSPECTS|DISBELIEVES]->(s) WHERE NOT s:Public
RETURN drawn ORDER BY s.importance DESC, s.id LIMIT 12
