"""The many ways that people write down who is dead, and who is a player's."""

from typing import Literal

from untold.engine.world.text.words import words

_DEAD = ("dead", "deceased", "died", "killed", "slain", "murdered", "kia")
_ALIVE = ("alive", "living", "active", "healthy", "well")
_YES = ("true", "yes", "y", "x", "1")
_NO = ("false", "no", "n", "0")


def status_of(text: str) -> Literal["alive", "dead"] | None:
    """By its first word, so that "Dead (since May)" is dead, and "presumed dead" and "Dead?" are neither."""
    first = next(iter(words(text)), None)
    if "?" in text:
        return None
    return "dead" if first in _DEAD else "alive" if first in _ALIVE else None


def yes_or_no(text: str) -> bool | None:
    """None for anything unsure, such as "unknown" or "no?"."""
    if "?" in text:
        return None
    said = " ".join(words(text))
    return True if said in _YES else False if said in _NO else None


def is_nothing(text: str) -> bool:
    return " ".join(words(text)) in ("", "none", "n a", "no", "unknown", "tbd")


def is_played(text: str) -> bool:
    """For the value of a key such as `player`: a yes, or the player's own name."""
    return not is_nothing(text) and " ".join(words(text)) not in (*_NO, "npc", "gm", "dm")
