"""The reading step: a model proposes what happened in a text."""
