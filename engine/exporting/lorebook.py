"""A handout as a SillyTavern lorebook, so that a character there knows just what they know here."""

import json

from untold.engine.sight.handout import Handout
from untold.engine.world.text.safety import plain
from untold.engine.world.text.words import mentions, plain_words

KEYS = 8

_PHRASES = {"sure": "is sure", "suspects": "suspects", "rejects": "does not believe"}
_USUAL = {"keysecondary": [], "selective": False, "order": 100, "position": 0, "disable": False}


def lorebook(handout: Handout) -> bytes:
    """An entry comes into a chat when one of its keys is said: a name in it, or one of its longer words."""
    figures = [each for id, each in (handout.people | handout.things).items() if id not in handout.eyes]
    entries = [(handout.name, list[str](), f"{handout.name} wants: {handout.goal}")] * bool(handout.goal)
    for statement, certainty in handout.thoughts.values():
        names = [each.name for each in figures if mentions(statement, [each.name])]
        longer = sorted(
            set(plain_words(statement)) - set(plain_words(handout.name)), key=lambda word: (-len(word), word)
        )
        entries.append((statement[:60], [*names, *longer][:KEYS], f"{handout.name} {_PHRASES[certainty]}: {statement}"))
    entries += [(each.name, [each.name], f"{each.name}: {each.description}") for each in figures if each.description]
    found = {
        str(uid): {
            "uid": uid,
            "comment": _text(title),
            "key": list(map(_text, keys)),
            "content": _text(content),
            "constant": not keys,
            **_USUAL,
        }
        for uid, (title, keys, content) in enumerate(entries)
    }
    return json.dumps({"entries": found}, indent=2, ensure_ascii=False).encode()


def _text(text: str) -> str:
    """SillyTavern would run a macro in double braces, and take a key between slashes for a pattern."""
    return plain(text).replace("{{", "{ {").replace("{{", "{ {").lstrip("/")
