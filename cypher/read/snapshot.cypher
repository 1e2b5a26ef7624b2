// What do the rules need in order to act on these situations? Every entity and guise, the situations with their
// rivals, and the stances on all of those; and the ties of some characters, or of all if $people is null.
// Entities that the caller has as of the change $known_key are only counted.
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
CALL () {
  OPTIONAL MATCH (known:Untold {world: $world, key: $known_key}) WHERE known.write = $known_write
  MATCH (entity:Untold {world: $world}) WHERE entity.key STARTS WITH 'entity:'
  RETURN count(entity) AS count,
         collect(CASE WHEN entity.since > coalesce(known.tick, 0) THEN properties(entity) END) AS entities,
         collect(CASE WHEN $people IS NULL OR entity.id IN $people THEN entity END) AS people
}
RETURN count, entities, head(COLLECT { MATCH (last:Untold {world: $world, key: $last_key}) RETURN last.write }) AS write,
  [s IN situations | properties(s)]
  + COLLECT {
      UNWIND situations AS s
      MATCH (s)<-[stance:KNOWS|BELIEVES|SUSPECTS|DISBELIEVES]-(who:Untold)
      RETURN stance {.*, record: 'stance', stance: toLower(type(stance)), character: who.id, situation: s.id}
    }
  + COLLECT {
      UNWIND people AS c
      MATCH (c)-[tie:TRUSTS|MET]->(:Untold)
      RETURN properties(tie)
    } AS records
