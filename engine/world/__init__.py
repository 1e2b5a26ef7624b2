"""A world in memory, and the rules that act on it. Nothing here does I/O."""
