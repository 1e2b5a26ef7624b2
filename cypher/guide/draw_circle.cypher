// Who trusts whom, who has met whom, and who belongs with whom?
MATCH drawn = (c:Untold:Character {world: $world})-[tie:TRUSTS|MET|MEMBER_OF]->(other) WHERE c.key STARTS WITH 'entity:'
RETURN drawn ORDER BY c.id, other.id, type(tie)
