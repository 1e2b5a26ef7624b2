// Who is sure of something that is no longer so?
MATCH (s:Untold:Situation {world: $world, truth: 'past'})<-[:BELIEVES]-(c:Character) WHERE s.key STARTS WITH 'situation:'
WITH s, c ORDER BY c.name
RETURN s.statement AS `no longer so`, collect(c.name) AS `still believed by`
ORDER BY `no longer so`
