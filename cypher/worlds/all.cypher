// Which worlds are there?
MATCH (w:Untold:World) WHERE w.world_label IS NOT NULL AND w.ready
RETURN w.name AS name, w.world_label AS label, w.format AS format, w.tick AS tick
ORDER BY name
