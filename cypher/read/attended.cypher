// Which scenes was this character last in, in one story or in any, and what could they see and hear there?
// With no character, which were a story's last scenes? With $before, only those that come before that one.
CALL () {
  MATCH (:Untold {world: $world, key: 'entity:' + $character})<-[:FEATURES]-(scene:Scene) RETURN scene
  UNION ALL
  MATCH (:Untold {world: $world, key: 'story:' + $story})<-[:IN_STORY]-(scene:Scene) WHERE $character IS NULL RETURN scene
}
WITH scene WHERE ($story IS NULL OR scene.story = $story) AND ($before IS NULL OR scene.id < $before)
WITH scene ORDER BY CASE WHEN $story IS NULL THEN scene.since END DESC, scene.key DESC LIMIT $limit
OPTIONAL MATCH (account:Untold {world: $world, key: 'account:' + scene.id + '/' + $character})
RETURN scene {.*, prompt: null} AS scene, properties(account) AS account
ORDER BY CASE WHEN $story IS NULL THEN scene.since END DESC, scene.key DESC
