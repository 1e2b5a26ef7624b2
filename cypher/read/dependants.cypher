// Which steps after $since must be played again with these? Those that change a $needed strand, its rivals or anyone's
// life, and those that read a $dirty one. With $needed null, all of them.
CALL () {
  UNWIND $situations AS id
  MATCH (:Untold {world: $world, key: 'situation:' + id})-[:CONTRADICTS|FILLS*1..]-(rival:Situation)
  RETURN collect(DISTINCT rival.key) AS rivals
}
WITH rivals, $needed + rivals AS needed
RETURN rivals, COLLECT {
  MATCH (step:Untold {world: $world}) WHERE step.position > $since
    AND ($needed IS NULL OR any(strand IN step.changes WHERE strand IN needed OR strand STARTS WITH 'life:')
         OR size($dirty) > 0 AND any(strand IN step.reads WHERE strand IN $dirty))
    AND NOT step.id IN $loaded
  RETURN step {.*, was: null}
  ORDER BY step.position
} AS steps
