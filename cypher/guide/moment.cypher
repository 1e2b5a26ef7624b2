// What was so at a moment of the story, and who held it? The moment is a step's `position`, or '~' for now.
// Each step keeps what it changed, so the first later step to change a thing says what that was.
CALL () {
  MATCH (step:Untold:Step {world: $world}) WHERE step.position > $subject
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
     collect(CASE WHEN c IS NOT NULL THEN [value, c.name] END) AS held
WITH s, truth, held, public AND truth IN ['true', 'open'] AS common WHERE truth IN ['true', 'open'] OR size(held) > 0
RETURN s.statement + coalesce(' (' + $tags[truth] + '.)', '') + CASE WHEN common THEN ' Everyone knows it.' WHEN size(held) = 0 THEN ' Nobody knows it.'
  ELSE reduce(said = '', way IN [['knows', ' Known to '], ['believes', ' Believed by '], ['suspects', ' Suspected by '], ['disbelieves', ' Disbelieved by ']] |
    said + coalesce(way[1] + reduce(names = null, one IN [one IN held WHERE one[0] = way[0]] | coalesce(names + ', ', '') + one[1]) + '.', '')) END AS row
ORDER BY common, s.importance DESC, s.id
