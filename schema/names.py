"""How names are compared, and what a near miss is told."""

import difflib
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from untold.schema.errors import InputError

EVERYONE = "everyone"
READER = "reader"
OMNISCIENT = "omniscient"
RESERVED = (EVERYONE, READER, OMNISCIENT)

_STRAIGHT = str.maketrans("‘’“”", "''\"\"")


@lru_cache(maxsize=8192)
def fold(name: str) -> str:
    """The form in which two spellings of one name are equal."""
    return " ".join(unicodedata.normalize("NFKC", name).translate(_STRAIGHT).casefold().split())


def hint(name: str, known: Iterable[str], likeness: float = 0.7) -> str:
    """' Did you mean "X"?' for the nearest known name, or nothing if none is near."""
    spellings = {fold(other): other for other in known}
    near = difflib.get_close_matches(fold(name), spellings, n=1, cutoff=likeness)
    near = near or [other for other in spellings if fold(name) and fold(name) in other]
    return f' Did you mean "{spellings[near[0]]}"?' if near else ""


def unknown(what: str, name: str, known: Iterable[str]) -> InputError:
    names = sorted(set(known))
    some = f" There {'is' if len(names) == 1 else 'are'}: {', '.join(names)}." if 0 < len(names) <= 8 else ""
    return InputError(f'There is no {what} "{name}".{hint(name, names) or some}')


def listed(names: Iterable[str], limit: int | None = None) -> str:
    """'Emma', 'Emma and David', 'Emma, David and Tom'; past a limit, 'Emma, David and 4 others'."""
    every = list(names) or ["nobody"]
    *most, last = [*every[: limit - 1], f"{len(every) - limit + 1:,} others"] if limit and every[limit:] else every
    return f"{', '.join(most)} and {last}" if most else last
