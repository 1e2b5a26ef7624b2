"""Reads documents within limits, and writes files whole."""
