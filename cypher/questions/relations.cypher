// Who is what to whom at tick $at, truly or only by someone's account?
MATCH (s:Untold {world: $world}) WHERE s.relation IS NOT NULL AND s.since <= $at < coalesce(s.until, $at + 1)
RETURN properties(s) AS record
ORDER BY s.id
