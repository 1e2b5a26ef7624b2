"""Every query, one to a file, headed by the question that it answers."""

from functools import cache
from importlib.resources import files


@cache
def query(name: str) -> str:
    return files(__name__).joinpath(f"{name}.cypher").read_text(encoding="utf-8")
