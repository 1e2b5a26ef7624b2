// Show a world, now that it is whole; or hide one that is to be deleted.
MATCH (w:Untold {world: $world, key: 'world'})
SET w.ready = $ready, w.builder = $write, w.batch = null
