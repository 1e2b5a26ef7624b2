// Who has told, seen or overheard what, in story order? `only` may be 'situation', 'character', 'lies' or 'overheard'.
MATCH (d:Untold:Disclosure {world: $world})-[:DISCLOSES]->(s) WHERE d.key STARTS WITH 'disclosure:' AND CASE $only
  WHEN 'situation' THEN s.id = $subject
  WHEN 'character' THEN d.speaker = $subject OR $subject IN d.perceivers + d.unseen + d.staged_for + d.in_on_it
  WHEN 'lies' THEN d.lie
  WHEN 'overheard' THEN d.how <> 'forgot' AND size(d.unseen + d.staged_for) > 0 ELSE true END
WITH d, s, [(d)-[:SPOKEN_BY|PERCEIVED_BY|OVERHEARD_BY]->(c) | c] AS people
WITH d, s, [ids IN [[d.speaker], d.perceivers, d.unseen, d.staged_for, d.in_on_it] |
  reduce(names = null, id IN ids | coalesce(names + ', ', '') + head([c IN people WHERE c.id = id | c.name]))] AS names
WITH d, s, names[0] AS speaker, names[1] AS openly, names[2] AS unseen, names[3] AS dupes, names[4] AS accomplices
OPTIONAL MATCH (step:Untold {world: $world, position: d.sequence})
OPTIONAL MATCH (d)-[:IN_SCENE]->(scene)-[:IN_STORY]->(story)
WITH d, coalesce(step.date + ', ', '') + coalesce(story.title + ', ' + toLower(scene.name) + ', ', '') AS when,
  CASE WHEN d.how = 'told' THEN speaker + CASE WHEN d.denial THEN coalesce(' denied to ' + openly, ' denied') ELSE coalesce(' told ' + openly, ' said') END
       ELSE coalesce(openly, unseen, 'Nobody') + {witnessed: ' witnessed this', mistook: ' mistook something else for this', forgot: ' forgot',
                                                  discovered: CASE WHEN d.denial THEN ' found proof against' ELSE ' found proof' END}[d.how] END
  + ': ' + s.statement + CASE WHEN d.lie THEN ' That was a lie.' WHEN d.how = 'told' AND d.proof THEN ' It came with proof.' ELSE '' END
  + coalesce(' It was staged for ' + dupes + ' to overhear.', '') + coalesce(' In on it: ' + accomplices + '.', '')
  + CASE WHEN d.how = 'forgot' THEN '' ELSE coalesce(' There unseen: ' + unseen + '.', '') END AS said
RETURN CASE WHEN when = '' THEN said ELSE '(' + left(when, size(when) - 2) + ') ' + said END AS row
ORDER BY d.sequence, d.order
