// What comes to this character's mind here? Only what they have a stance on, or what is public, can be found.
// It is ranked by the words of the matter in hand, by whom and what it involves, by recency and by importance.
// The language is pinned, since later versions of it deprecate this way of searching.
CYPHER 5
CALL () {
  CALL db.index.fulltext.queryNodes('untold_situations', $search, {limit: 50}) YIELD node
  RETURN collect(node) AS matching
}
CALL () {
  MATCH (:Untold {world: $world, key: 'entity:' + $character})-[stance:KNOWS|BELIEVES|SUSPECTS|DISBELIEVES]->(s:Untold)
  RETURN s, stance.since AS since
  UNION ALL
  MATCH (s:Untold {world: $world, public: true}) WHERE s.key IS NOT NULL AND s.truth IN ['true', 'open']
  RETURN s, $tick - 8 AS since
}
WITH s, s.importance + 4.0 / (4 + $tick - max(since)) AS salience, matching
RETURN s.id AS id,
       salience + CASE WHEN s IN matching THEN 0.8 ELSE 0 END
                + 0.25 * size([id IN s.involves + s.concerns WHERE id IN $around][..3]) AS score
ORDER BY score DESC, id
LIMIT $limit
