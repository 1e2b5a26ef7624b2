"""The two servers that Untold can run for itself: Neo4j and a local model."""
