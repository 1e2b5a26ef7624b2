"""The loop and all it needs. Programs start from `untold.engine.api`."""
