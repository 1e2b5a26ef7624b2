// Who has lied, and to whom?
MATCH (d:Untold:Disclosure {world: $world, lie: true})-[:DISCLOSES]->(s), (d)-[:SPOKEN_BY]->(liar)
WHERE d.key STARTS WITH 'disclosure:'
RETURN liar.name AS liar, [(d)-[:PERCEIVED_BY]->(c) | c.name] AS to, d.name AS how, s.statement AS that
ORDER BY d.sequence
