// Note that this world is now in the current format, and let its situations be searched.
CALL () {
  MATCH (s:Untold {world: $world}) WHERE s.key STARTS WITH 'situation:'
  SET s.searched_in = $world
}
MATCH (w:Untold {world: $world, key: 'world'})
SET w.format = $format
