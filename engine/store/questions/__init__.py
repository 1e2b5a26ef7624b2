"""Who knows what, asked of a stored world."""
