// What were the changes of this write, if it has landed?
MATCH (change:Untold {world: $world, write: $write})
RETURN properties(change) AS change
ORDER BY change.tick
