// What was so at a moment of the story, and who held it? It follows `when`.
// Each step keeps what it changed, so the first later step to change a thing says what that was.
CALL (moment) {
  MATCH (step:Untold:Step {world: $world}) WHERE step.position > moment
  UNWIND step.was AS was
  RETURN split(was, '\t') AS cell, step.position AS position
  UNION ALL
  MATCH (s:Untold:Situation {world: $world}) WHERE s.key STARTS WITH 'situation:'
  UNWIND [[s.id, '(truth)', s.truth], [s.id, '(public)', CASE WHEN s.public THEN 'true' ELSE '' END]]
       + [(s)<-[stance:KNOWS|BELIEVES|SUSPECTS|DISBELIEVES]-(c:Character) | [s.id, c.id, toLower(type(stance))]] AS cell
  RETURN cell, '~' AS position
  UNION ALL
  MATCH (c:Untold:Character {world: $world}) WHERE c.key STARTS WITH 'entity:'
  RETURN [c.id, '(status)', c.status] AS cell, '~' AS position
}
WITH moment, cell ORDER BY position
WITH moment, cell[0] AS id, cell[1] AS field, head(collect(cell[2])) AS value WHERE value <> ''
WITH moment, collect([id, field, value]) AS cells, collect(CASE WHEN field = '(status)' AND value = 'dead' THEN id END) AS dead
UNWIND cells AS cell
MATCH (s:Untold {world: $world, key: 'situation:' + cell[0]})
OPTIONAL MATCH (c:Untold {world: $world, key: 'entity:' + cell[1]})
WITH moment, s, cell[1] AS field, cell[2] AS value, c.name + CASE WHEN c.id IN dead THEN ' (dead)' ELSE '' END AS name ORDER BY c.name
WITH moment, s, max(CASE WHEN field = '(truth)' THEN value END) AS truth, max(field = '(public)') AS public,
     collect(CASE WHEN name IS NOT NULL THEN [value, name] END) AS held
WITH s, truth, held, public AND truth IN ['true', 'open'] AS common
WHERE truth IN ['true', 'open'] OR size(held) > 0 OR EXISTS { (s)<-[:DISCLOSES]-(d:Disclosure) WHERE d.sequence <= moment }
RETURN s.statement + coalesce(' (' + $tags[truth] + '.)', '') + CASE WHEN common THEN ' Everyone knows it.' WHEN size(held) = 0 THEN CASE truth WHEN 'true' THEN ' Nobody knows it.' ELSE ' Nobody believes it.' END
  ELSE reduce(said = '', way IN [['knows', ' Known to '], ['believes', ' Believed by '], ['suspects', ' Suspected by '], ['disbelieves', ' Disbelieved by ']] |
    said + coalesce(way[1] + reduce(names = null, one IN [one IN held WHERE one[0] = way[0]] | coalesce(names + ', ', '') + one[1]) + '.', '')) END AS row
ORDER BY common, s.importance DESC, s.id
