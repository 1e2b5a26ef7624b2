// Apply a change, or one batch of a new world's history, in one round trip. Any of the lists may be empty.

// Turn each edge that a change replaces or drops into a node. Browser draws every edge, so edges are today's alone.
CALL () {
  UNWIND $close_edges AS row
  MATCH (from:Untold {world: $world, key: row.from}), (to:Untold {world: $world, key: row.to})
  MATCH (from)-[edge:KNOWS|BELIEVES|SUSPECTS|DISBELIEVES|TRUSTS|MET]->(to) WHERE coalesce(edge.record, 'stance') = row.record
  CREATE (closed:Untold:$(row.labels))
  SET closed = edge {.*, world: $world, subject: row.subject, name: row.record, until: $tick},
      closed += CASE WHEN row.record <> 'stance' THEN {} ELSE
        {record: 'stance', stance: toLower(type(edge)), name: toLower(type(edge)), character: from.id, situation: to.id} END
  CREATE (from)-[:HELD]->(closed)-[:ABOUT]->(to)
  DELETE edge
}

// Keep a copy of each node that a change replaces or drops, with the tick at which it stopped holding.
CALL () {
  UNWIND $close_nodes AS row
  MATCH (n:Untold {world: $world, key: row.key})
  CREATE (closed:Untold:$(row.labels))
  SET closed = n {.*, key: null, ceiling: null, wanting: null, position: null, was: null, until: $tick}
  WITH n, row
  CALL (n) {
    // Its links go. Stances and ties are records of their own.
    MATCH (n)-[link:!(KNOWS|BELIEVES|SUSPECTS|DISBELIEVES|TRUSTS|MET|HELD)]->(target:Untold)
    DELETE link
    WITH target WHERE target:Slot AND NOT EXISTS { (target)--() }
    DELETE target
  }
  WITH n, row WHERE row.drop
  SET n = {}  // Otherwise an index goes on finding a node that one transaction has changed and then deleted.
  DETACH DELETE n
}

// Make or replace nodes.
CALL () {
  UNWIND $put_nodes AS row
  MERGE (n:Untold {world: $world, key: row.properties.key})
  REMOVE n:Character:Location:Object:Concept:Group  // A concept can turn out to be any of these.
  REMOVE n:Public:Untrue:Past:Later:Undecided
  SET n = row.properties, n:$(row.labels)
}

// Make the nodes of a world that is being built, which need no looking for.
CALL () {
  UNWIND $new_nodes AS row
  CREATE (n:Untold:$(row.labels))
  SET n = row.properties
}

// Make edges: stances, ties, and the links that a node's own properties call for. Each end is looked up once.
CALL () {
  UNWIND $put_edges AS batch
  WITH batch, [key IN batch.keys | head(COLLECT { MATCH (n:Untold {world: $world, key: key}) RETURN n })] AS nodes
  UNWIND batch.edges AS row
  WITH row, nodes[row[0]] AS from, nodes[row[2]] AS to WHERE from IS NOT NULL AND to IS NOT NULL
  CREATE (from)-[edge:$(row[1])]->(to)
  SET edge = row[3]
}

// Make the closed records of a world that is being built from its history.
CALL () {
  UNWIND $put_closed AS row
  CREATE (closed:Untold:$(row.labels))
  SET closed = row.properties
  WITH closed, row WHERE row.from IS NOT NULL
  MATCH (from:Untold {world: $world, key: row.from}), (to:Untold {world: $world, key: row.to})
  CREATE (from)-[:HELD]->(closed)-[:ABOUT]->(to)
}

// Note the changes, and move the clock on.
CALL () {
  UNWIND $put_changes AS row
  CREATE (change:Untold:$(row.labels))
  SET change = row.properties
  WITH max(change.tick) AS tick WHERE tick IS NOT NULL
  MATCH (w:Untold {world: $world, key: 'world'})
  SET w.tick = tick
}
