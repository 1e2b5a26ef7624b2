"""The `untold` command: the only code that prints."""
