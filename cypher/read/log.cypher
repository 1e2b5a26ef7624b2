// What has been done to this world, in order? Without what each change touched, which can be a great deal.
MATCH (change:Untold {world: $world}) WHERE change.key STARTS WITH 'change:'
WITH change ORDER BY change.tick
RETURN collect(change {.tick, .write, .time, .kind, .summary, label: coalesce(change.label, ''),
                       scene: coalesce(change.scene, ''), reverses: coalesce(change.reverses, ''),
                       retroactive: coalesce(change.retroactive, false)}) AS changes
