"""All that exists only for a weak model. None of it touches a capable model's text."""
