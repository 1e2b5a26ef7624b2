// Which current nodes have keys in this range? Last first: a story's latest scenes, or the latest changes.
MATCH (n:Untold {world: $world}) WHERE n.key STARTS WITH $prefix
WITH n ORDER BY n.world DESC, n.key DESC LIMIT $limit
RETURN properties(n) AS record
