// What scenes are there, in every story? Without their words.
MATCH (scene:Untold {world: $world}) WHERE scene.key STARTS WITH 'scene:'
RETURN scene {.*, text: '', prompt: null} AS record
ORDER BY scene.key
