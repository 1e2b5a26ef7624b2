"""Reads a writer's own text through the loop's reading step and gate: into a world, or to find its slips."""
