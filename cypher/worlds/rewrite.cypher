// Change some properties of versions, past or present, where they lie. Only a migration may. A null removes one.
UNWIND $rows AS row
MATCH (n:Untold {world: $world, subject: row.subject}) WHERE n.record = row.record AND n.id = row.id AND n.since = row.since
SET n += row.properties
