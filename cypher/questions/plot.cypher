// What is planned, and what leads to what?
MATCH (beat:Untold:Beat {world: $world}) WHERE beat.key STARTS WITH 'beat:'
OPTIONAL MATCH (beat)-[link:CAUSES|FORESHADOWS|BUILDS_SUSPENSE|OPENS|DISCLOSES|PLANTS|PAYS_OFF]->(other)
RETURN beat, link, other
ORDER BY beat.story, beat.number, other.key, type(link) LIMIT 12 * $limit
