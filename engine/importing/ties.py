"""The ways in which a note's front matter says who is what to whom."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from untold.engine.importing.notes import Note, texts_in, written_out
from untold.engine.importing.states import yes_or_no
from untold.schema.names import fold
from untold.schema.relations import inverse

ASIDE = re.compile(r" *\(([^()]*)\)\s*$")

_PLURALS = {"children": "child", "allies": "ally", "enemies": "enemy"}
_TARGETS = ("target", "name", "character", "who", "with")
_WORDS = ("type", "status", "relation", "relationship", "is")


class StatedTie(NamedTuple):
    key: str  # Such as `father`, `father_of` or `faction`, or what was written if it is none of those.
    value: object
    secret: bool = False
    listed: bool = True  # It stands under `relationships`, so it is surely meant as one.


def stated_ties(note: Note) -> Iterator[StatedTie]:
    yield from (StatedTie(key, value, listed=False) for key, value in note.fields.items())
    relationships = note.fields.get("relationships") or note.fields.get("relations") or []
    if isinstance(relationships, dict):
        yield from (StatedTie(fold(key), value) for key, value in relationships.items())
    else:
        yield from map(_entry, relationships if isinstance(relationships, list) else [relationships])


def _entry(tie: object) -> StatedTie:
    """Such as `{name: "[[Bob]]", type: lover}`, or `"[[Bob]] (lover)"`."""
    if isinstance(tie, dict):
        said = [fold(word) for key in _WORDS for word in texts_in(tie.get(key))]
        target = next(filter(None, map(tie.get, _TARGETS)), None)
        flags = (written_out(tie.get(key)) for key in ("secret", "hidden"))  # What may be secret is kept so.
        secret = "secret" in said or any(yes_or_no(flag.replace("?", "")) for flag in flags)
    else:
        said, target, secret = fold(aside(written_out(tie))).replace(",", " ").split(), tie, False
    if target and not secret and {"member", "member_of", "faction"}.intersection(said):
        return StatedTie("member_of", target)
    word = next(filter(relation_word, said), None) if target else None
    return StatedTie(word or written_out(tie)[:40], target, secret)


def relation_word(key: str) -> str | None:
    """The relation that a key such as `father`, `father_of` or `friends` names."""
    word = re.sub("[ _-]of$", "", key).replace("_", "-")
    return next(filter(inverse, (word, _PLURALS.get(word, word[:-1]))), None)


def aside(text: str) -> str:
    """What stands in brackets after a name."""
    found = ASIDE.search(text)
    return found[1] if found else ""


def each_named(value: object) -> Iterator[str]:
    """Several links may be typed on one line."""
    for text in texts_in(value):
        yield from re.split(r"(?<=[\])])\s*[,;]\s*(?=\[\[)", text)
