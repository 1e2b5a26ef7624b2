// What is the paper's full set of gaps, between every pair of characters? Each thread, with their sum.
// Untold counts each person once instead: this sum grows each time that a secret is told.
MATCH (member:Untold:Character {world: $world})
WHERE member.key STARTS WITH 'entity:' AND member.status = 'alive' AND ($cast IS NULL OR member.id IN $cast)
WITH collect(member) AS cast
UNWIND cast AS i
UNWIND cast AS j
WITH i, j WHERE i <> j
WITH i, j, coalesce(head([(i)-[met:MET]-(j) | met.scenes]), 0) AS shared
WITH i, j, $rules.nearness + $rules.nearness_of_scenes * shared / (shared + $rules.scenes_to_half)
           + CASE WHEN i.at = j.at THEN $rules.nearness_of_place ELSE 0 END AS nearness
MATCH (i)-[own:KNOWS|BELIEVES|SUSPECTS]->(e:Situation)
WITH i, j, e, own, nearness, head([(e)<-[other:KNOWS|BELIEVES|SUSPECTS|DISBELIEVES]-(j) | other]) AS other,
     head([(e)-[:CONTRADICTS]-(r)<-[:KNOWS|BELIEVES|SUSPECTS]-(j) | r]
          + [(e)-[:FILLS]->()<-[:FILLS]-(r)<-[:KNOWS|BELIEVES|SUSPECTS]-(j) | r]) AS rival
WITH i, j, e, nearness, CASE
  WHEN other IS NULL AND rival IS NOT NULL THEN ['belief', (e.importance + rival.importance) * $rules.belief_gap]
  WHEN type(other) = 'DISBELIEVES' THEN ['belief', 2 * e.importance * $rules.belief_gap]
  WHEN other IS NULL THEN ['awareness', e.importance * $rules.awareness_gap]
  WHEN round(own.confidence - other.confidence, 6) > 1 - $rules.sure THEN ['confidence', e.importance * $rules.confidence_gap]
END AS gap
WHERE gap IS NOT NULL
WITH e, gap[1] * nearness AS weight, i.name + ' → ' + j.name + ': ' + gap[0] AS pair
RETURN e.statement AS statement, round(sum(weight), 3) AS weight, collect(pair) AS gaps
ORDER BY weight DESC, statement
LIMIT $limit
