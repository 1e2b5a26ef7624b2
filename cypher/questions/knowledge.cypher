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
WITH collect({id: s.id, statement: s.statement, `true`: real, truth: s.truth, public: public,
              stance: coalesce(stance, 'knows'), confidence: confidence}) AS held
// A belief that was given up for a rival, or a lie of their own, is no ignorance.
RETURN held, COLLECT {
  CALL (held) {
    MATCH (was:Untold {world: $world, character: $character})-[:ABOUT]->(s)
    WHERE $given_up AND was.record = 'stance' AND was.until <= $at AND was.stance <> 'disbelieves'
    WITH s, [(s)-[:CONTRADICTS]-(r) | r.id] + [(s)-[:FILLS]->()<-[:FILLS]-(r) | r.id] AS rivals, was
    WHERE size(rivals) > 0 AND any(known IN held WHERE known.id IN rivals AND known.stance IN ['knows', 'believes'])
      AND (size(coalesce(was.via, [])) = 0 OR EXISTS { MATCH (:Untold {world: $world, key: 'disclosure:' + was.via[-1]}) })
    RETURN s
    UNION
    MATCH (:Untold {world: $world, key: 'entity:' + $character})<-[:SPOKEN_BY]-(told:Disclosure)-[:DISCLOSES]->(s)
    WHERE $given_up AND told.lie AND NOT told.denial AND told.tick <= $at
    RETURN s
  }
  WITH s WHERE none(known IN held WHERE known.id = s.id)
  RETURN {id: s.id, statement: s.statement, `true`: s.truth IN ['true', 'open'], truth: s.truth,
          stance: 'disbelieves', confidence: 1.0, given_up: true}
  ORDER BY s.importance DESC, s.id
} AS given_up
