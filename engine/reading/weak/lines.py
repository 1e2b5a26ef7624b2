"""Puts an English statement in a speaker's mouth. A weak writer will use a line that it wouldn't think of.

It rewords what is already in a brief, and has no way to the world.
"""

import re

from untold.schema.names import fold
from untold.schema.sight import Brief, Happening, Seen

_AFTER_OBJECT = "the|an?|to|from|for|in|on|at|of|with|about|by|that|my|your"
_AFTER_I = {"is": "am", "has": "have", "does": "do", "was": "was", "always": "always"}


def with_lines(brief: Brief) -> Brief:
    def line(happening: Happening) -> Seen:
        if not happening.speaker or fold(brief.language) not in ("", "english") or " is really " in happening.statement:
            return happening.statement
        listener = _spellings(happening.to[0], brief) if len(happening.to) == 1 else []
        return Seen(as_spoken(happening.statement, _spellings(happening.speaker, brief), listener))

    happenings = [happening.model_copy(update={"line": line(happening)}) for happening in brief.happenings]
    return brief.model_copy(update={"happenings": tuple(happenings)})


def as_spoken(statement: str, speaker: list[str], listener: list[str]) -> str:
    """'Pell sells Maren's oil' becomes 'I sell your oil'. A name that is part of a joint subject is left alone.

    Names match only in their own letter case, so Will is not the will.
    """
    for names, whose in ((speaker, "my"), (listener, "your")):
        if names:
            statement = re.sub(rf"\b{_any(names)}['’]s\b", whose, statement)
    statement = re.sub(rf"^{_any(speaker)} (?!and\b)([a-z]+)\b", _first_person, statement)
    if statement.startswith("I ") and not re.search(r" [A-Z]", statement):  # There is nobody else to mean.
        statement = re.sub(r"\b(?:him|her)self\b", "myself", re.sub(r"\b(?:his|her)(?= \w)", "my", statement))
    for names, whom in ((speaker, "me"), (listener, "you")):
        if names:  # As an object, which no verb has to agree with.
            as_object = rf"(?<=[a-z] )(?<!\bthe ){_any(names)}\b(?= (?:{_AFTER_OBJECT})\b|[.,]|$)"
            statement = re.sub(as_object, whom, statement)
    return statement[:1].upper() + statement[1:]


def _spellings(name: str, brief: Brief) -> list[str]:
    """The name, and any first or last part of it that nobody else there has."""
    taken = {part for person in brief.people if person.name != name for part in person.name.split()}
    parts = name.split()
    return [name, *(part for part in (parts[0], parts[-1]) if part not in taken and part != "The")]


def _any(names: list[str]) -> str:
    return f"(?:{'|'.join(map(re.escape, sorted(names, key=len, reverse=True)))})"


def _first_person(match: re.Match[str]) -> str:
    verb = match[1]
    plain = re.sub(r"(?<=[^aeiou])ies$", "y", verb) if len(verb) > 4 else verb
    return f"I {_AFTER_I.get(verb) or re.sub(r'(?<=ch|sh|ss)es$|(?<!s)s$', '', plain)}"
