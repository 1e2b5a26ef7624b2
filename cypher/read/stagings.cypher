// How has this story already staged these threads?
UNWIND $keys AS key
MATCH (:Untold {world: $world, key: key})<-[:FOCUSES_ON]-(scene:Scene {story: $story})
RETURN scene {.*, text: ''} AS record
ORDER BY scene.key
