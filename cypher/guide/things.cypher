// Who has each thing, or where is it? And who would look for it elsewhere?
// A plain situation counts if it ties one thing to one place, or else to one person.
MATCH (s:Untold:Situation {world: $world}) WHERE s.key STARTS WITH 'situation:' AND (s.detail = 'whereabouts' OR s.about IS NULL AND s.kind = 'possession')
WITH s, [(s)-[:INVOLVES]->(it:Object) | it.id] AS things, COUNT { (s)-[:INVOLVES]->(:Location) } AS places, COUNT { (s)-[:INVOLVES]->(:Character) } AS people
WHERE s.about IS NOT NULL OR size(things) = 1 AND (places = 1 OR places = 0 AND people = 1)
WITH s, coalesce(s.about, things[0]) AS thing ORDER BY s.id
WITH thing, collect(s) AS accounts
WITH thing, accounts, head([s IN accounts WHERE s.truth IN ['true', 'open']]) AS real
CALL (accounts, real) {
  UNWIND accounts AS s
  MATCH (c:Character {status: 'alive'})-[stance:KNOWS|BELIEVES|SUSPECTS]->(s) WHERE NOT coalesce(real:Public, false)
  WITH c, s ORDER BY stance.confidence DESC, s.id
  WITH c, head(collect(s)) AS surest WHERE real IS NULL OR surest <> real
  WITH c, surest ORDER BY c.name
  RETURN collect(c.name + ' thinks otherwise: ' + surest.statement) AS elsewhere
}
MATCH (it:Untold {world: $world, key: 'entity:' + thing}) WHERE real IS NOT NULL OR size(elsewhere) > 0
WITH it, real, elsewhere ORDER BY it.name
UNWIND [coalesce(real.statement, 'Nothing says where ' + it.name + ' is.')] + elsewhere AS row
RETURN row
