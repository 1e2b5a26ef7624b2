// What has this world ever held? With $subjects, only about those. With $at, only what held at that tick.
CALL () {
  UNWIND CASE WHEN $subjects IS NULL THEN [$world] END AS world
  MATCH (n:Untold {world: world}) WHERE n.subject IS NOT NULL
  RETURN n
  UNION ALL
  UNWIND $subjects AS subject
  MATCH (n:Untold {world: $world, subject: subject})
  RETURN n
}
WITH n WHERE n.record IS NOT NULL
UNWIND [properties(n)]
  + [(n)<-[stance:KNOWS|BELIEVES|SUSPECTS|DISBELIEVES]-(who:Untold) |
     stance {.*, record: 'stance', stance: toLower(type(stance)), character: who.id, situation: n.id}]
  + [(n)-[tie:TRUSTS|MET]->(:Untold) | properties(tie)] AS version
WITH version
WHERE version.record IS NOT NULL
  AND ($at IS NULL OR version.since <= $at < coalesce(version.until, $at + 1))
  AND ($changed IS NULL OR version.since IN $changed OR version.until IN $changed)
RETURN version
ORDER BY version.since, version.record, version.id, version.situation, version.character, version.other
