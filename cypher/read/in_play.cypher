// Which of these strands does any step change or read?
MATCH (step:Untold {world: $world}) WHERE step.position IS NOT NULL
UNWIND [strand IN step.changes + step.reads WHERE strand IN $strands] AS strand
RETURN DISTINCT strand
ORDER BY strand
