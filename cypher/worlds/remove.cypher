// Delete a world that has been cleared.
MATCH (w:Untold {world: $world, key: 'world'})
DETACH DELETE w
