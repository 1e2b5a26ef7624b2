// Which sentences and facts are most like each of these, before a section or in the settled text after it?
CYPHER 5
UNWIND range(0, size($searches) - 1) AS index
RETURN COLLECT {
  CALL db.index.fulltext.queryNodes('untold_entries', $searches[index]) YIELD node, score
  WHERE node.unit < $start OR (node.settled AND node.unit >= $end)
  RETURN [node.unit, node.number, node.fact, score] LIMIT $limit
} AS hits
ORDER BY index
