"""An author's edits to a world, for the present or the past. Each is one change, and says what followed from it."""
