// Who knows this, and who doesn't? Whoever is sure of a true rival, or made it up, knows better.
MATCH (s:Untold {world: $world, key: 'situation:' + $subject})
WITH s, [(s)-[:CONTRADICTS]-(r) | r] + [(s)-[:FILLS]->()<-[:FILLS]-(r) | r] AS rivals
OPTIONAL MATCH (c:Untold:Character {world: $world}) WHERE c.key STARTS WITH 'entity:' AND c.status = 'alive' AND NOT s:Public
WITH s, c, CASE WHEN c IS NOT NULL THEN coalesce(head([(c)-[stance:KNOWS|BELIEVES|SUSPECTS|DISBELIEVES]->(s) | type(stance)]), CASE
  WHEN any(r IN rivals WHERE r:Public OR EXISTS { (c)-[:KNOWS]->(r) } OR r.truth = 'true' AND EXISTS { (c)-[:BELIEVES]->(r) })
    OR EXISTS { (c)<-[:SPOKEN_BY]-(:Disclosure {lie: true, denial: false})-[:DISCLOSES]->(s) } THEN 'better'
  WHEN c.id IN s.involves + s.concerns THEN 'staked' ELSE 'unaware' END) END AS stance
ORDER BY c.name
WITH s, collect([stance, c.name]) AS held
UNWIND [s.statement + coalesce(' (' + $tags[s.truth] + '.)', ''), CASE WHEN s:Public THEN 'Everyone knows it.' END]
  + [way IN [['KNOWS', 'Known to '], ['BELIEVES', 'Believed by '], ['SUSPECTS', 'Suspected by '], ['DISBELIEVES', 'Disbelieved by '],
             ['better', 'These know better: '], ['staked', 'These have a stake in it, and no idea: '], ['unaware', 'These have no idea: ']] |
     way[1] + reduce(names = null, one IN [one IN held WHERE one[0] = way[0]] | coalesce(names + ', ', '') + one[1]) + '.']
  + ['The dead who knew it: ' + reduce(names = null, name IN COLLECT { MATCH (s)<-[:KNOWS]-(c:Character {status: 'dead'}) RETURN c.name ORDER BY c.name } |
                                       coalesce(names + ', ', '') + name) + '.'] AS row
WITH row WHERE row IS NOT NULL
RETURN row
