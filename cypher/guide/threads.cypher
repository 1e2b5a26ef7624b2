// Where does knowledge differ most, and who could tell whom? It follows `questions/threads`.
MATCH (s:Untold {world: $world, key: 'situation:' + id})
WITH id, s, statement, `true`, weight, gaps, reduce(all = [], gap IN gaps | CASE WHEN gap.holder IS NULL OR gap.holder IN all THEN all ELSE all + gap.holder END) AS holders
RETURN statement + coalesce(' (' + $tags[s.truth] + '.)', '')
  + CASE WHEN size(gaps) = 0 THEN ' Only bystanders have no idea.'
         ELSE coalesce(' Could tell: ' + reduce(names = null, name IN holders | coalesce(names + ', ', '') + name) + '.', ' Nobody is sure of the truth.') END
  + reduce(said = '', way IN [['belief', CASE WHEN `true` THEN ' Believe otherwise: ' ELSE ' Believe it: ' END], ['awareness', ' No idea: '], ['confidence', ' Not sure: ']] |
      said + coalesce(way[1] + reduce(names = null, gap IN [gap IN gaps WHERE gap.type = way[0]] | coalesce(names + ', ', '') + gap.other) + '.', '')) AS row
ORDER BY weight DESC, id
