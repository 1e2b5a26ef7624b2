// Which files has this world been made from? Each with the ticks of its versions, and the change that made the first.
MATCH (n:Untold {world: $world}) WHERE n.subject STARTS WITH 'source:'
WITH n.subject AS subject, n.since AS since ORDER BY since
WITH subject, collect(since) AS ticks
MATCH (change:Untold {world: $world, key: 'change:' + right('00000000' + toString(ticks[0]), 9)})
RETURN subject, ticks, change.summary AS summary
ORDER BY subject
