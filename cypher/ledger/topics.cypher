// Where did each of these topics first come up, where last before a section, and where next in the settled text after it?
UNWIND $topics AS name
MATCH (:Untold {world: $world, key: 'topic:' + name})<-[:ON]-(entry)
WITH name, entry ORDER BY entry.unit, entry.number
WITH name, collect(entry) AS entries
WITH name, [entry IN entries WHERE entry.unit < $start] AS earlier,
     [entry IN entries WHERE entry.settled AND entry.unit >= $end] AS later
RETURN [entry IN earlier[..1] + later[..1] + reverse(earlier[1..][-2..]) | [entry.unit, entry.number, entry.fact]] AS hits
ORDER BY name
