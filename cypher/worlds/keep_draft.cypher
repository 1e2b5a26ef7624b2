// Keep a draft under the next number. Like a screening it is no record: it has no tick, and no change touches it.
MATCH (w:Untold {world: $world, key: 'world'})
SET w.drafts = coalesce(w.drafts, 0) + 1
CREATE (n:Untold:Draft {world: $world, key: 'draft:' + w.drafts, name: 'draft ' + w.drafts, subject: 'draft'})
SET n.number = w.drafts, n.json = $json
RETURN n.number AS number
