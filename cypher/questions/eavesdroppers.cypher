// Who has seen or heard something without being noticed?
MATCH (d:Untold:Disclosure {world: $world})-[:OVERHEARD_BY]->(c), (d)-[:DISCLOSES]->(s)
WHERE d.key STARTS WITH 'disclosure:' AND d.how <> 'forgot'
RETURN c.name AS who, s.statement AS `took in`, [(d)-[:SPOKEN_BY|PERCEIVED_BY]->(other) | other.name] AS `unknown to`
ORDER BY d.sequence, who
