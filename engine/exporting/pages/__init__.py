"""What is looked at in a web browser: the atlas, the kit for Neo4j Browser, and an evaluation's report."""
