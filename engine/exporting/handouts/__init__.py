"""The files for one character's eyes. Each is made from a `Handout` alone, and has no way to the world."""
