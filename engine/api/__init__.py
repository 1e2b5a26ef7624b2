"""Untold's Python API. The command line is a thin layer on it, and a program gets it with `from untold import …`."""

from untold.engine.api.character import CharacterView
from untold.engine.api.inputs import piped_manuscript
from untold.engine.api.models import Models
from untold.engine.api.settings import load_settings
from untold.engine.api.stopping import failure_of
from untold.engine.api.terminal import terminal_json, terminal_text
from untold.engine.api.untold import Untold
from untold.engine.api.world import World
from untold.engine.evaluation.premises import read_premises
from untold.engine.files.documents import read_text
from untold.engine.files.worldfiles import checked, read_step
from untold.engine.llm.model import Model, Reply, Request
from untold.engine.manuscript.cutting.opening import typed_manuscript
from untold.engine.play.talk import Talk

__all__ = [
    "CharacterView",
    "Model",
    "Models",
    "Reply",
    "Request",
    "Talk",
    "Untold",
    "World",
    "checked",
    "failure_of",
    "load_settings",
    "piped_manuscript",
    "read_premises",
    "read_step",
    "read_text",
    "terminal_json",
    "terminal_text",
    "typed_manuscript",
]
