// What does this character hold, or only what do they get wrong? It follows `questions/knowledge`.
UNWIND held + given_up AS known
WITH known, known.truth <> 'open' AND (known.truth = 'true') = (known.stance = 'disbelieves') AS mistaken
WHERE mistaken OR NOT $only_mistakes
MATCH (s:Untold {world: $world, key: 'situation:' + known.id})
WITH known, mistaken, s, [r IN [(s)-[:CONTRADICTS]-(r) | r] + [(s)-[:FILLS]->()<-[:FILLS]-(r) | r] WHERE r.truth = 'true' | r.statement] AS truths
RETURN CASE WHEN known.public THEN 'Knows, as everyone does' WHEN known.given_up AND NOT mistaken THEN 'Knows better than'
            ELSE {knows: 'Knows', believes: 'Believes', suspects: 'Suspects', disbelieves: 'Disbelieves'}[known.stance] END
     + CASE WHEN mistaken THEN ', wrongly: ' + known.statement + coalesce(' In truth: ' + truths[0], '') ELSE ': ' + known.statement END AS row
ORDER BY coalesce(known.public, false), {knows: 0, believes: 1, suspects: 2, disbelieves: 3}[known.stance], s.importance DESC, s.id
