// Forget a draft.
MATCH (n:Untold {world: $world, key: 'draft:' + $number}) DELETE n
