// Which drafts are kept outside this world's canon?
MATCH (n:Untold {world: $world, subject: 'draft'})
RETURN n.number AS number, n.json AS json
ORDER BY number
