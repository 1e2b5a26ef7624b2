// Make a hidden world for one check's ledger. It takes no label of its own, since Neo4j never forgets one.
MERGE (w:Untold:World {world: $world, key: 'world'})
SET w.name = $world, w.world_label = $world, w.format = $format, w.tick = 0, w.ready = false, w.builder = $write
