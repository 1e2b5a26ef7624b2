// What in the world could a complication grow from? A few leads of each kind that none has grown from yet.
MATCH (member:Untold:Character {world: $world})
WHERE member.key STARTS WITH 'entity:' AND member.status = 'alive' AND NOT member.player
  AND ($cast IS NULL OR member.id IN $cast)
WITH collect(member) AS cast
CALL (cast) {
  // What just came out.
  UNWIND $recent AS id
  MATCH (s:Untold {world: $world, key: 'situation:' + id})<-[:DISCLOSES]-(d:Disclosure) WHERE s.truth <> 'false'
  WITH s, max(d.tick) AS tick
  RETURN 'consequence' AS kind, s.id AS id, s.statement AS subject, '' AS detail, tick AS rank
  UNION ALL
  // Goals that are still unfinished.
  UNWIND cast AS c
  WITH c WHERE c.goal IS NOT NULL
  RETURN 'goal' AS kind, c.id + ':' + left(c.goal, 80) AS id, c.name AS subject, c.goal AS detail, c.since AS rank
  UNION ALL
  // Promises that still stand.
  UNWIND cast AS c
  MATCH (c)<-[:INVOLVES]-(s:Situation {kind: 'promise'}) WHERE s.truth IN ['true', 'open']
  RETURN DISTINCT 'promise' AS kind, s.id AS id, s.statement AS subject, '' AS detail, s.importance AS rank
  UNION ALL
  // Things that recur, and have been at the heart of no scene.
  MATCH (thing:Untold {world: $world})
  WHERE thing.key STARTS WITH 'entity:' AND thing.kind IN ['object', 'location', 'concept']
    AND NOT EXISTS { (thing)<-[:INVOLVES]-(:Situation)<-[:FOCUSES_ON]-() }
  RETURN 'unused' AS kind, thing.id AS id, thing.name AS subject, coalesce(thing.description, thing.atmosphere, '') AS detail,
         COUNT { (thing)<-[:INVOLVES|SET_IN]-() } AS rank
  UNION ALL
  // An older situation of the same kind as a recent one, about one of the same people or things.
  UNWIND $recent AS id
  MATCH (s:Untold {world: $world, key: 'situation:' + id})-[:INVOLVES]->()<-[:INVOLVES]-(like:Situation {kind: s.kind})
  WHERE like.since < s.since AND like.truth <> 'false' AND s.truth <> 'false'
  RETURN DISTINCT 'pattern' AS kind, like.id AS id, like.statement AS subject, s.statement AS detail, like.importance AS rank
}
WITH kind, kind + ':' + id AS key, subject, detail, rank
WHERE NOT EXISTS { (:Untold {world: $world, grew_from: key}) }
WITH kind, key, subject, detail ORDER BY rank DESC, key, detail
WITH kind, collect({kind: kind, key: key, subject: subject, detail: detail})[..2] AS leads
UNWIND leads AS lead
RETURN lead ORDER BY lead.key, lead.detail
