"""A handout as a SillyTavern lorebook, so that a character there knows just what they know here."""

import json

from untold.engine.world.text.safety import plain
from untold.engine.world.text.words import plain_words
from untold.schema.sight import Handout

KEYS = 8

_PHRASES = {"sure": "is sure", "suspects": "suspects", "rejects": "does not believe"}
_USUAL = {"keysecondary": [], "selective": False, "order": 100, "position": 0, "disable": False}


def lorebook(handout: Handout) -> bytes:
    """An entry comes into a chat when one of its keys is said: a name in it, or one of its longer words."""
    figures = [*handout.people, *handout.things]
    names = [str(person.name) for person in handout.people]
    entries: list[tuple[str, list[str], str]] = []
    if handout.goal:
        entries.append((handout.name, [], f"{handout.name} wants: {handout.goal}"))
    for thought in handout.thoughts:
        statement = thought.statement
        other_words = set(plain_words(statement)) - set(plain_words(handout.name))
        about = [key for name in thought.about for key in _called(name, names)]
        keys = [*about, *sorted(other_words - set(map(str.lower, about)), key=lambda word: (-len(word), word))]
        entries.append((statement[:60], keys[:KEYS], f"{handout.name} {_PHRASES[thought.certainty]}: {statement}"))
    for figure in figures:
        if figure.description:
            entries.append((figure.name, _called(figure.name, names), f"{figure.name}: {figure.description}"))
    by_uid = {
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
    return json.dumps({"entries": by_uid}, indent=2, ensure_ascii=False).encode()


def _called(name: str, people: list[str]) -> list[str]:
    """In a chat, a person mostly goes by a first or a last name. An alias could give a secret away, so none is used."""
    parts = name.split() if name in people else []
    others = {part for other in people if other != name for part in other.split()}
    own = [part for part in (*parts[:1], *parts[-1:]) if part not in others and len(part) > 2 and plain_words(part)]
    return list(dict.fromkeys([name, *own]))


def _text(text: str) -> str:
    """SillyTavern would run a macro in double braces, and take a key between slashes for a pattern."""
    # Twice, since one pass over three braces leaves two together.
    return plain(text).replace("{{", "{ {").replace("{{", "{ {").lstrip("/")
