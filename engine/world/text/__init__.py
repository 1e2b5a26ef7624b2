"""What code can tell about a text without a model."""
