// What did this character hold, or disbelieve, at tick $at? Common knowledge is listed too.
CALL () {
  MATCH (:Untold {world: $world, key: 'entity:' + $character})-[stance:KNOWS|BELIEVES|SUSPECTS|DISBELIEVES]->(:Untold)
  WHERE stance.since <= $at
  RETURN stance.situation AS id, stance.stance AS stance, stance.confidence AS confidence
  UNION ALL
  MATCH (stance:Untold {world: $world, character: $character})
  WHERE stance.record = 'stance' AND stance.since <= $at < stance.until
  RETURN stance.situation AS id, stance.stance AS stance, stance.confidence AS confidence
  UNION ALL
  MATCH (s:Untold {world: $world, public: true})
  WHERE s.since <= $at < coalesce(s.until, $at + 1) AND s.truth IN ['true', 'open']
  RETURN s.id AS id, null AS stance, null AS confidence
}
WITH id, max(stance) AS stance, max(confidence) AS confidence
MATCH (s:Untold {world: $world, subject: 'situation:' + id})
WHERE s.record = 'situation' AND s.since <= $at < coalesce(s.until, $at + 1)
WITH s, stance, confidence, s.truth IN ['true', 'open'] AS real
WITH s, stance, confidence, real, real AND s.public AS public
RETURN s.id AS id, s.statement AS statement, real AS `true`, public,
       CASE WHEN public THEN 'knows' ELSE stance END AS stance,
       CASE WHEN public THEN 1.0 ELSE confidence END AS confidence
ORDER BY public, s.importance DESC, id
