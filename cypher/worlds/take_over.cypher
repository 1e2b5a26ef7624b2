// Take a hidden world from its builder, unless someone else has by now. The first SET takes the lock.
MATCH (w:Untold {world: $world, key: 'world'})
SET w.tick = w.tick + 0
WITH w WHERE NOT w.ready AND w.builder = $builder
SET w.builder = $write
RETURN true AS taken
