"""Keeps text from acting on whatever shows it."""

import re

# Control characters, the overrides that would reorder the rest of a line, and what XML can't hold.
UNSAFE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def plain(text: str) -> str:
    return UNSAFE.sub("", text)
