// How much does this world hold?
RETURN COUNT { (n:Untold:Character {world: $world}) WHERE n.key STARTS WITH 'entity:' } AS characters,
       COUNT { (n:Untold {world: $world}) WHERE n.key STARTS WITH 'situation:' } AS situations,
       COUNT { (n:Untold {world: $world}) WHERE n.key STARTS WITH 'story:' } AS stories
