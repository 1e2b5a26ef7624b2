"""What a writer kept and threw away, as examples for a model."""
