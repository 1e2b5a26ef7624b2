// Is this batch of a hidden world's build new? It is noted, so that it is new only once.
MATCH (w:Untold {world: $world, key: 'world'}) WHERE coalesce(w.batch, '') <> $batch
SET w.batch = $batch
RETURN true AS new
