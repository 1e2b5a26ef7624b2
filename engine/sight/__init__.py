"""Who may see what. A model can't leak what it was never shown."""
