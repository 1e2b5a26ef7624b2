// What do the rules need in order to act on these situations? Every entity and guise, the situations with their
// rivals, and the stances on all of those; and the ties of some characters, or of all if $people is null.
CALL () {
  UNWIND $keys AS key
  MATCH (asked:Untold {world: $world, key: key})
  UNWIND [asked] + [(asked)-[:CONTRADICTS]-(rival) | rival] + [(asked)-[:FILLS]->()<-[:FILLS]-(rival) | rival] AS s
  RETURN s
  UNION
  MATCH (s:Untold {world: $world}) WHERE s.guise IS NOT NULL AND s.key IS NOT NULL
  RETURN s
}
WITH collect(s) AS situations
RETURN [s IN situations | properties(s)]
  + COLLECT {
      UNWIND situations AS s
      MATCH (s)<-[stance:KNOWS|BELIEVES|SUSPECTS|DISBELIEVES]-(:Untold)
      RETURN properties(stance)
    }
  + COLLECT {
      MATCH (entity:Untold {world: $world}) WHERE entity.key STARTS WITH 'entity:'
      RETURN properties(entity) ORDER BY entity.key
    }
  + COLLECT {
      MATCH (c:Untold {world: $world}) WHERE c.key STARTS WITH 'entity:' AND ($people IS NULL OR c.id IN $people)
      MATCH (c)-[tie:TRUSTS|MET]->(:Untold)
      RETURN properties(tie)
    } AS records
