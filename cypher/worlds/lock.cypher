// Wait for this world's turn. Every transaction starts here, readers too, so nobody sees half a commit.
// The lock is taken before the clock is read only because the SET reads the property that it writes.
MATCH (w:Untold {world: $world, key: 'world'})
SET w.tick = w.tick + 0
RETURN w.tick AS tick, w.world_label AS label, w.format AS format, w.ready AS ready, w.builder AS builder
