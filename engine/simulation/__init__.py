"""Ages a world with no model, by the same update rules."""
