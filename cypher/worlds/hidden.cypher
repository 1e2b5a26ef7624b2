// Which worlds are being built or deleted, and by whom?
MATCH (w:Untold:World) WHERE w.world_label IS NOT NULL AND NOT w.ready
RETURN w.name AS world, w.builder AS builder
ORDER BY world
