// Which scenes was this character last in, in one story or in any, and what could they see and hear there?
MATCH (:Untold {world: $world, key: 'entity:' + $character})<-[:FEATURES]-(scene:Scene)
WHERE $story IS NULL OR scene.story = $story
WITH scene ORDER BY CASE WHEN $story IS NULL THEN scene.since END DESC, scene.key DESC LIMIT $limit
OPTIONAL MATCH (account:Untold {world: $world, key: 'account:' + scene.id + '/' + $character})
RETURN scene {.*, prompt: null} AS scene, properties(account) AS account
ORDER BY CASE WHEN $story IS NULL THEN scene.since END DESC, scene.key DESC
