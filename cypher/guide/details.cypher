// Which details of people, places and things are fixed?
MATCH (s:Untold:Situation {world: $world}) WHERE s.key STARTS WITH 'situation:' AND NOT s.detail IN ['whereabouts', 'life'] AND s.truth IN ['true', 'open']
RETURN s.statement + CASE WHEN s.public THEN '' ELSE ' (Not everyone knows.)' END AS row ORDER BY s.about, s.id
