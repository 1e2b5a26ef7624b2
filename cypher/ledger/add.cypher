// Put a book's sentences and facts where a check can search them. Each fact leads to its topics.
UNWIND $rows AS row
CREATE (entry:Untold:UntoldEntry {world: $world})
SET entry += row, entry.settled = $settled
WITH entry, row
UNWIND row.topics AS name
MERGE (topic:Untold {world: $world, key: 'topic:' + name})
ON CREATE SET topic.subject = 'topic'
CREATE (entry)-[:ON]->(topic)
