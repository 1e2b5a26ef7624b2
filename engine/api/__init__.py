"""Untold's Python API. The command line is a thin layer on it."""

from untold.engine.api.models import Models
from untold.engine.api.settings import load_settings
from untold.engine.api.untold import Untold
from untold.engine.api.world import World
from untold.engine.manuscript.parting import typed_manuscript

__all__ = ["Models", "Untold", "World", "load_settings", "typed_manuscript"]
