// Which step stands for this tick? Its scene's first, or else the latest that it recorded, or else the latest so far.
MATCH (step:Untold {world: $world}) WHERE step.position IS NOT NULL AND step.tick <= $tick
RETURN step.sequence AS sequence
ORDER BY step.tick = $tick DESC, step.tick = $tick AND step.verb = 'gather' DESC, step.position DESC LIMIT 1
