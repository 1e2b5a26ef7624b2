"""The loop, and what starts, feeds and revises a story."""
