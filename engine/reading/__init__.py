"""The one path from a text into a world: a reader proposes, the gate admits, and that is committed."""
