"""How names are compared, and what a near miss is told."""

import difflib
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache

from untold.schema.errors import UnknownNameError

EVERYONE = "everyone"
READER = "reader"
OMNISCIENT = "omniscient"
RESERVED = (EVERYONE, READER, OMNISCIENT)

_STRAIGHT = str.maketrans("‘’“”", "''\"\"")


@lru_cache(maxsize=8192)
def fold(name: str) -> str:
    """The form in which two spellings of one name are equal."""
    return " ".join(unicodedata.normalize("NFKC", name).translate(_STRAIGHT).casefold().split())


def nearest(name: str, known: Iterable[str], likeness: float = 0.7) -> str | None:
    spellings = {fold(other): other for other in known}
    near = difflib.get_close_matches(fold(name), spellings, n=1, cutoff=likeness)
    near = near or [other for other in spellings if fold(name) and fold(name) in other]
    return spellings[near[0]] if near else None


def hint(name: str, known: Iterable[str], likeness: float = 0.7) -> str:
    """' Did you mean "X"?' for the nearest known name, or nothing if none is near."""
    suggestion = nearest(name, known, likeness)
    return f' Did you mean "{suggestion}"?' if suggestion else ""


def unknown(kind: str, name: str, known: Iterable[str]) -> UnknownNameError:
    names = sorted(set(known))
    advice = hint(name, names)
    if not advice and 0 < len(names) <= 8:
        verb = "is" if len(names) == 1 else "are"
        advice = f" There {verb}: {', '.join(names)}."
    message = f'There is no {kind} "{name}".{advice}'
    return UnknownNameError(message, kind=kind, name=name, suggestion=nearest(name, names))


def bulleted(items: Sequence[str], limit: int) -> str:
    """Each on a line of its own, for the end of a message."""
    more = [f"and {len(items) - limit:,} more"] if len(items) > limit else []
    return "".join(f"\n  - {item}" for item in (*items[:limit], *more))


def listed(names: Iterable[str], limit: int | None = None) -> str:
    """'Emma', 'Emma and David', 'Emma, David and Tom'; past a limit, 'Emma, David and 4 others'."""
    shown = list(names) or ["nobody"]
    if limit and len(shown) > limit:
        shown = [*shown[: limit - 1], f"{len(shown) - limit + 1:,} others"]
    *most, last = shown
    return f"{', '.join(most)} and {last}" if most else last
