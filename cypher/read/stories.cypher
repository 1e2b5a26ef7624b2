// Which stories are there, and how far has each got?
MATCH (story:Untold {world: $world}) WHERE story.key STARTS WITH 'story:'
CALL (story) {
  OPTIONAL MATCH (story)<-[:IN_STORY]-(scene:Scene)
  WITH scene ORDER BY scene.key DESC LIMIT 1
  RETURN coalesce(scene.number, 0) AS scenes, coalesce(scene.ends, false) AS ended, coalesce(scene.fulfils, false) AS fulfilled
}
RETURN story.id AS id, story.title AS title, scenes, story.target AS target,
       ended AND (fulfilled AND story.condition IS NOT NULL OR scenes >= story.target) AS finished
ORDER BY id
