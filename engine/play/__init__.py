"""At a game's table: talk, preparation and simulation."""
