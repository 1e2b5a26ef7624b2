"""Finds where a text goes against itself, or against what is given. `check` and the loop's gate both use it."""
