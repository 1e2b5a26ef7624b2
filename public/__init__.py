"""Untold: a story-world engine that knows who knows what."""
