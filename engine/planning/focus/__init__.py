"""Chooses what the next scene is about, and stages it. Choosing only reads."""
