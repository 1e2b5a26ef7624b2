// What has been done to this world, in order? Without what each change touched, which can be a great deal.
// A caller who has it up to the change $known_key gets only the rest.
OPTIONAL MATCH (known:Untold {world: $world, key: $known_key}) WHERE known.write = $known_write
WITH coalesce(known.key, 'change:') AS after, known IS NOT NULL AS continues
RETURN continues, COLLECT {
  MATCH (change:Untold {world: $world}) WHERE after < change.key <= $last_key
  RETURN change {.tick, .write, .time, .kind, .summary, label: coalesce(change.label, ''),
                 scene: coalesce(change.scene, ''), reverses: coalesce(change.reverses, ''),
                 retroactive: coalesce(change.retroactive, false)}
  ORDER BY change.tick
} AS changes
