// What does this character hold, or disbelieve? It can be asked of any tick. Common knowledge is listed too.
CALL () {
  MATCH (:Untold {world: $world, key: 'entity:' + $character})-[stance:KNOWS|BELIEVES|SUSPECTS|DISBELIEVES]->(s)
  WHERE stance.since <= $at
  RETURN s, stance
  UNION ALL
  MATCH (stance:Untold {world: $world, character: $character})
  WHERE stance.record = 'stance' AND stance.since <= $at < stance.until
  MATCH (s:Untold {world: $world, subject: stance.subject})
  WHERE s.record = 'situation' AND s.since <= $at < coalesce(s.until, $at + 1)
  RETURN s, stance
  UNION ALL
  MATCH (s:Untold {world: $world, public: true})
  WHERE s.since <= $at < coalesce(s.until, $at + 1) AND s.truth IN ['true', 'open']
  RETURN s, null AS stance
}
// A situation that has changed since is looked up as it was.
WITH stance, CASE WHEN s.since <= $at THEN s ELSE head(COLLECT {
  MATCH (was:Untold {world: $world, subject: s.subject}) WHERE was.record = 'situation' AND was.since <= $at < was.until
  RETURN was
}) END AS s
WITH s, stance, s.truth IN ['true', 'open'] AS real
WITH s, stance, real, real AND s.public AS public WHERE stance IS NULL OR NOT public
RETURN s.id AS id, s.statement AS statement, real AS `true`, public,
       coalesce(stance.stance, 'knows') AS stance, coalesce(stance.confidence, 1.0) AS confidence
ORDER BY public, s.importance DESC, id
