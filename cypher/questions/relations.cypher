// Who is what to whom, truly or only by someone's account?
MATCH (s:Untold {world: $world}) WHERE s.relation IS NOT NULL AND s.since <= $at < coalesce(s.until, $at + 1)
RETURN s.statement AS statement, s.truth AS truth, s.public AS public, s.who AS who, s.relation AS relation, s.of AS of,
       s.id AS id
ORDER BY id
