// What have models said of this world's texts, since the screening numbered $after?
MATCH (n:Untold {world: $world, subject: 'screening'}) WHERE n.serial > $after
RETURN n.json AS json, n.serial AS serial
ORDER BY serial, n.key
