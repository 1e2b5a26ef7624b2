"""Puts an English statement in a speaker's mouth. A weak model will use a line that it wouldn't think of."""

import re

_AFTER_OBJECT = "the|an?|to|from|for|in|on|at|of|with|about|by|that|my|your"
_LONG = {"m": "am", "re": "are", "ve": "have", "ll": "will", "d": "had"}
_AFTER_I = {"is": "am", "has": "have", "does": "do", "was": "was", "always": "always"}


def as_spoken(statement: str, speaker: list[str], listener: list[str]) -> str:
    """'Pell sells Maren's oil' becomes 'I sell your oil'. A name that is part of a joint subject is left alone."""
    for names, whose in ((speaker, "my"), (listener, "your")):
        if names:
            statement = re.sub(rf"\b{_any(names)}['’]s\b", whose, statement, flags=re.I)
    statement = re.sub(rf"^{_any(speaker)} (?!and\b)(\w+)", _first_person, statement, flags=re.I)
    if statement.startswith("I ") and not re.search(r" [A-Z]", statement):  # There is nobody else to mean.
        statement = re.sub(r"\b(?:him|her)self\b", "myself", re.sub(r"\b(?:his|her)(?= \w)", "my", statement))
    for names, whom in ((speaker, "me"), (listener, "you")):
        if names:  # As an object, which no verb has to agree with.
            statement = re.sub(
                rf"(?<=[a-z] ){_any(names)}\b(?= (?:{_AFTER_OBJECT})\b|[.,]|$)", whom, statement, flags=re.I
            )
    return statement[:1].upper() + statement[1:]


def _any(names: list[str]) -> str:
    return f"(?:{'|'.join(map(re.escape, sorted(names, key=len, reverse=True)))})"


def _first_person(match: re.Match[str]) -> str:
    verb = match[1]
    plain = re.sub(r"(?<=[^aeiou])ies$", "y", verb) if len(verb) > 4 else verb
    return f"I {_AFTER_I.get(verb) or re.sub(r'(?<=ch|sh|ss)es$|(?<!s)s$', '', plain)}"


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
