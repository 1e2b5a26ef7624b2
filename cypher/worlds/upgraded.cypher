// Note that this world is now in the current format.
MATCH (w:Untold {world: $world, key: 'world'})
SET w.format = $format
