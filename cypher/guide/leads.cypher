// What could a complication grow from? It follows `questions/latent`.
RETURN CASE lead.kind
  WHEN 'goal' THEN 'A goal of ' + lead.subject + ': ' + lead.detail
  WHEN 'promise' THEN 'A promise that still stands: ' + lead.subject
  WHEN 'unused' THEN 'No scene has turned on this yet: ' + lead.subject + '.'
  WHEN 'consequence' THEN 'What may follow from this: ' + lead.subject
  ELSE 'This has its like: ' + lead.subject + ' Later: ' + lead.detail END AS row
ORDER BY lead.key, lead.detail
