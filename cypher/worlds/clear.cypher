// Delete some of a hidden world's nodes.
MATCH (n:Untold {world: $world}) WHERE n.subject IS NOT NULL
WITH n LIMIT $limit
DETACH DELETE n
RETURN count(*) AS deleted
