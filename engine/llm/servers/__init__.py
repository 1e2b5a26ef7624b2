"""Talks to OpenAI-compatible servers, as they really are."""
