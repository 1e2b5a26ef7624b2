// Which worlds are being built or deleted, and by whom? Those of a later Untold are left to it.
MATCH (w:Untold:World) WHERE w.world_label IS NOT NULL AND NOT w.ready AND w.format <= $format
RETURN w.name AS world, w.builder AS builder
ORDER BY world
