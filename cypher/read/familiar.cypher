// On what had this character a stance at tick $at, or one that something in the story had ended by then?
// What they have said or heard counts too, since a liar takes no stance on the lie.
// A stance that an undo or a correction took away never was, so its end must have a disclosure that still stands.
// If it came from a disclosure, only that counts, since a correction may have made it never happen.
CALL () {
  MATCH (:Untold {world: $world, key: 'entity:' + $character})-[stance:KNOWS|BELIEVES|SUSPECTS|DISBELIEVES]->(s:Untold)
  WHERE stance.since <= $at
  RETURN s.id AS id
  UNION
  MATCH (stance:Untold {world: $world, character: $character}) WHERE stance.record = 'stance' AND stance.since <= $at
  WITH stance, 'disclosure:' + toString(stance.until) + '.' AS prefix
  WHERE stance.until > $at OR size(coalesce(stance.via, [])) = 0 AND EXISTS { MATCH (d:Untold {world: $world}) WHERE d.key STARTS WITH prefix }
  RETURN stance.situation AS id
  UNION
  MATCH (:Untold {world: $world, key: 'entity:' + $character})<-[:SPOKEN_BY|PERCEIVED_BY|OVERHEARD_BY]-(d:Disclosure)
  WHERE d.tick <= $at
  RETURN d.situation AS id
}
WITH id ORDER BY id
RETURN collect(id) AS ids
