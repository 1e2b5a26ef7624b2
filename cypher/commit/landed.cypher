// Has this write landed already? A commit can succeed and its answer be lost.
MATCH (change:Untold {world: $world, write: $write})
RETURN properties(change) AS change
ORDER BY change.tick
