"""Scripted models, for tests and benchmarks. They answer from a request's typed inputs, never from its wording."""

from scripted.puppet import Puppet, ScriptRanOutError
from scripted.reading import gist, gullible, number_of
from scripted.server import completion, pass_inputs, served
from scripted.writing import WORLD, filler, word

__all__ = [
    "WORLD",
    "Puppet",
    "ScriptRanOutError",
    "completion",
    "filler",
    "gist",
    "gullible",
    "number_of",
    "pass_inputs",
    "served",
    "word",
]
