// What are the current nodes with these keys?
UNWIND $keys AS key
MATCH (n:Untold {world: $world, key: key})
RETURN properties(n) AS record
ORDER BY key
