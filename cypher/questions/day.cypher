// What was so at the end of a day, and who held it? The day is as in 2025-10-06, or Day 12.
// Each step keeps what it changed, so the first later step to change a thing says what that was.
CALL () {
  MATCH (step:Untold:Step {world: $world}) WHERE step.position IS NOT NULL AND CASE
    WHEN $day STARTS WITH 'Day ' THEN coalesce(step.day > toInteger(substring($day, 4)), true)
    ELSE step.day IS NULL AND left(step.date, size($day)) > $day END
  UNWIND step.was AS was
  RETURN split(was, '\t') AS cell, step.position AS position
  UNION ALL
  MATCH (s:Untold:Situation {world: $world}) WHERE s.key STARTS WITH 'situation:'
  UNWIND [[s.id, '(truth)', s.truth], [s.id, '(public)', CASE WHEN s.public THEN 'true' ELSE '' END]]
       + [(s)<-[stance:KNOWS|BELIEVES|SUSPECTS|DISBELIEVES]-(c:Character) | [s.id, c.id, toLower(type(stance))]] AS cell
  RETURN cell, '~' AS position
}
WITH cell ORDER BY position
WITH cell[0] AS id, cell[1] AS field, head(collect(cell[2])) AS value WHERE value <> ''
MATCH (s:Untold {world: $world, key: 'situation:' + id})
OPTIONAL MATCH (c:Untold {world: $world, key: 'entity:' + field})
WITH s, field, value, c ORDER BY c.name
WITH s, max(CASE WHEN field = '(truth)' THEN value END) AS truth, max(field = '(public)') AS public,
     collect(c.name + ' ' + value) AS who
WHERE truth <> 'later' OR size(who) > 0
RETURN s.statement AS situation, truth, CASE WHEN public AND truth <> 'later' THEN ['Everyone knows'] ELSE who END AS who
ORDER BY s.importance DESC, s.id LIMIT $limit
