"""Language models: one small interface, a client for it, and the prompts."""
