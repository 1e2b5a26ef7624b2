// Take a name for a new world, hidden until it is whole. A build that was abandoned gives its name up.
MERGE (w:Untold {world: $world, key: 'world'})
ON CREATE SET w:World:$($label), w.name = $world, w.world_label = $label, w.format = $format, w.tick = 0, w.ready = false
SET w.tick = w.tick + 0
WITH w WHERE NOT w.ready
SET w.builder = $write, w.format = $format
RETURN w.world_label AS label
