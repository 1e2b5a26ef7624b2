"""A world's past: naming a moment, taking a change back, and tracing a belief."""
