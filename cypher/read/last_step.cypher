// Which step comes last before this moment of the story?
MATCH (step:Untold {world: $world}) WHERE step.position < $moment
WITH step ORDER BY step.world DESC, step.position DESC LIMIT 1
RETURN step {.id, .sequence, .date, .verb, what: '{}'} AS step
