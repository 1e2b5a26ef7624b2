// Who trusts whom, who has met whom, and who belongs with whom?
MATCH (c:Untold:Character {world: $world})-[tie:TRUSTS|MET|MEMBER_OF]->(other) WHERE c.key STARTS WITH 'entity:'
RETURN c, tie, other
ORDER BY c.id, other.id, type(tie) LIMIT 12 * $limit
