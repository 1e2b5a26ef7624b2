// How heavy could these situations' threads be, and their rivals'? The gap query then scores only those that could win.
// `wanting` is everyone with a stake who may have a gap. No gap is bigger than `peak`, and all of the bystanders
// together count for half of one at most. A concept counts as someone, since it may yet turn out to be.
UNWIND $keys AS key
MATCH (changed:Untold {world: $world, key: key})
UNWIND [changed] + [(changed)-[:CONTRADICTS]-(r) | r] + [(changed)-[:FILLS]->()<-[:FILLS]-(r) | r] AS e
WITH DISTINCT e
WITH e, e.truth <> 'false' AS real, e.truth IN ['true', 'open', 'false'] AND NOT e.public AS counts,
     [(e)-[:CONTRADICTS]-(r) | r] + [(e)-[:FILLS]->()<-[:FILLS]-(r) | r] AS rivals
// A detail or a whereabouts is a thread only if it is hidden or disputed.
WITH e, real, rivals, counts AND (e.detail IS NULL OR e.detail = 'life' OR e.hidden IS NOT NULL OR NOT real
       OR any(r IN rivals WHERE EXISTS { (r)<-[:KNOWS|BELIEVES|SUSPECTS]-(:Character) })) AS counts
WITH e, real, counts, rivals, [(e)-[:INVOLVES|CONCERNS]->(who:Character|Concept) | who] AS staked,
     reduce(ids = [], r IN rivals | ids + [(r)<-[:KNOWS|BELIEVES|SUSPECTS]-(who)
       WHERE who.id IN r.involves + r.concerns + e.involves + e.concerns | who.id]) AS misled,
     reduce(peak = e.importance, r IN rivals |
       CASE WHEN e.importance + r.importance > 2 * peak THEN (e.importance + r.importance) / 2 ELSE peak END) AS peak
WITH e, counts AND (real OR EXISTS { (e)<-[:KNOWS|BELIEVES|SUSPECTS]-() }) AS counts, peak, real, misled, staked,
     [(e)<-[held:KNOWS|BELIEVES|SUSPECTS]-(who) WHERE who IN staked AND (NOT real OR held.confidence >= $sure) | who] AS sure
WITH e, counts, peak, CASE WHEN real THEN [who IN staked WHERE NOT who IN sure | who.id] + misled ELSE [who IN sure | who.id] END AS ids
WITH e, counts, peak, reduce(once = [], id IN ids | CASE WHEN id IN once THEN once ELSE once + id END) AS wanting
SET e.wanting = CASE WHEN counts THEN wanting END, e.ceiling = CASE WHEN counts THEN peak * (size(wanting) + 0.5) END
