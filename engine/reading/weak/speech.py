"""Rewords speech so that it stands alone."""

import re

_LONG = {"m": "am", "re": "are", "ve": "have", "ll": "will", "d": "had"}


def as_reported(speech: str, speaker: str, listener: str) -> str:
    """The reverse, roughly: 'I sell your oil' becomes 'Pell sell Maren's oil'. With no listener, "you" stays."""
    speech = re.sub(
        r"\b(I|you)['’](m|re|ve|ll|d)\b", lambda found: f"{found[1]} {_LONG[found[2].lower()]}", speech, flags=re.I
    )
    for name, person, owner in ((speaker, "I|me|myself", "my"), (listener, "you|yourself", "your")):
        if name := name.replace("\\", ""):
            speech = re.sub(rf"\b(?:{person}) (?:am|are)\b", f"{name} is", speech, flags=re.I)
            speech = re.sub(rf"\b(?:{person}) have\b", f"{name} has", speech, flags=re.I)
            speech = re.sub(
                rf"\b(?:{person})\b", name, re.sub(rf"\b{owner}\b", f"{name}'s", speech, flags=re.I), flags=re.I
            )
    return speech
