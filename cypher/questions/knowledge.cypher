// What did this character hold, or disbelieve, at tick $at? Common knowledge is listed too.
CALL () {
  MATCH (:Untold {world: $world, key: 'entity:' + $character})-[stance:KNOWS|BELIEVES|SUSPECTS|DISBELIEVES]->(s)
  WHERE stance.since <= $at
  RETURN s, toLower(type(stance)) AS stance, stance.confidence AS confidence
  UNION ALL
  MATCH (stance:Untold {world: $world, character: $character})
  WHERE stance.record = 'stance' AND stance.since <= $at < stance.until
  MATCH (s:Untold {world: $world, subject: stance.subject})
  WHERE s.record = 'situation' AND s.since <= $at < coalesce(s.until, $at + 1)
  RETURN s, stance.stance AS stance, stance.confidence AS confidence
  UNION ALL
  MATCH (s:Untold {world: $world, public: true})
  WHERE s.since <= $at < coalesce(s.until, $at + 1) AND s.truth IN ['true', 'open']
  RETURN s, null AS stance, 1.0 AS confidence
}
// A situation that has changed since is looked up as it was.
WITH stance, confidence, CASE WHEN s.since <= $at THEN s ELSE head(COLLECT {
  MATCH (was:Untold {world: $world, subject: s.subject}) WHERE was.record = 'situation' AND was.since <= $at < was.until
  RETURN was
}) END AS s
WITH s, stance, confidence, s.truth IN ['true', 'open'] AS real
WITH s, stance, confidence, real, real AND s.public AS public WHERE stance IS NULL OR NOT public
WITH s, stance, confidence, real, public ORDER BY public, s.importance DESC, s.id
// As one row, which a driver reads several times faster than many.
RETURN collect({id: s.id, statement: s.statement, `true`: real, public: public, stance: coalesce(stance, 'knows'),
                confidence: confidence}) AS held
