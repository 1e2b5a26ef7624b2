"""The data that Untold passes around, as pydantic models. Nothing here does I/O."""
