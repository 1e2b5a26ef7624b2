// Keep what a model has said of some texts. These are no records: they have no tick, and no change touches them.
MATCH (w:Untold {world: $world, key: 'world'})
SET w.screenings = coalesce(w.screenings, timestamp()) + 1  // Above any that an earlier world of this name gave out.
WITH w
UNWIND $rows AS row
MERGE (n:Untold {world: $world, key: row.key})
SET n:Screening, n.name = 'screening', n.subject = 'screening', n.json = row.json, n.serial = w.screenings
