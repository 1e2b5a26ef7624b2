// Keep a copy of each node that a change replaces or drops, with the tick at which it stopped holding.
UNWIND $rows AS row
MATCH (n:Untold {world: $world, key: row.key})
CREATE (closed:Untold:$(row.labels))
SET closed = n {.*, key: null, until: $tick}
WITH n, row
CALL (n) {
  MATCH (n)-[link:AT|MEMBER_OF|INVOLVES|CONCERNS|CONTRADICTS|FILLS|DISCLOSES|SPOKEN_BY|PERCEIVED_BY|OVERHEARD_BY
            |IN_SCENE|IN_STORY|FEATURES|SET_IN|FOCUSES_ON
            |HIDES|CONFLICTS_WITH|COOPERATES_WITH|FEELS_FOR|CONCEALS_FROM
            |OPENS|RELIES_ON|CAUSES|FORESHADOWS|BUILDS_SUSPENSE]->(target)
  DELETE link
  WITH target WHERE target:Slot AND NOT EXISTS { (target)--() }
  DELETE target
}
WITH n, row WHERE row.drop
DETACH DELETE n
