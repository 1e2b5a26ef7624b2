// What is planned, and what leads to what?
MATCH (beat:Untold:Beat {world: $world}) WHERE beat.key STARTS WITH 'beat:'
RETURN [beat] + [link = (beat)-[:CAUSES|FORESHADOWS|BUILDS_SUSPENSE|OPENS|DISCLOSES|PLANTS|PAYS_OFF]->() | link] AS drawn
ORDER BY beat.story, beat.number
