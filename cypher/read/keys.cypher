// Which current nodes of one kind are there?
MATCH (n:Untold {world: $world}) WHERE n.key STARTS WITH $prefix
RETURN n.key AS key
ORDER BY key
