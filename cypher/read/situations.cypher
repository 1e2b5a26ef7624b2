// What situations are there? A caller who has them as of the change $known_key gets only those touched since.
OPTIONAL MATCH (known:Untold {world: $world, key: $known_key}) WHERE known.write = $known_write
WITH CASE WHEN known IS NOT NULL THEN COLLECT {
  MATCH (later:Untold {world: $world}) WHERE $known_key < later.key <= $last_key
  UNWIND [key IN later.touched WHERE key STARTS WITH 'situation:'] AS key
  RETURN DISTINCT key
} END AS touched
CALL (touched) {
  CALL (touched) {
    UNWIND CASE WHEN touched IS NULL THEN [$world] END AS world
    MATCH (s:Untold {world: world}) WHERE s.key STARTS WITH 'situation:'
    RETURN s
    UNION ALL
    UNWIND touched AS key
    MATCH (s:Untold {world: $world, key: key})
    RETURN s
  }
  WITH s ORDER BY s.key
  RETURN collect(s {.id, .statement, .kind, .importance, .truth, .public, .involves, .concerns, .by, .invented, .guise,
                    kept_by: coalesce(s.kept_by, []), formerly: coalesce(s.formerly, []),
                    hidden: coalesce(s.hidden, false), .about, .value}) AS situations
}
RETURN touched, situations, head(COLLECT { MATCH (last:Untold {world: $world, key: $last_key}) RETURN last.write }) AS write
