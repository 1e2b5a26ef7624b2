"""Whom a text is about."""

import re

from untold.engine.world.snapshot import Snapshot
from untold.engine.world.text.sentences import SAYING
from untold.engine.world.text.words import mentions, plain_words
from untold.schema.records import Ids

_NAME = r"(?:(?:Mr|Mrs|Ms|Miss|Dr)\.? )?[^\W\da-z_][^\W\d_]+(?: [^\W\da-z_][^\W\d_]+){0,2}"
_TAG = re.compile(rf"""[,?!—]["”’'] (?:(?:{SAYING}) ({_NAME})|({_NAME}) (?:{SAYING}))\b|^({_NAME}) said, ["“]""", re.M)


def people_in(text: str, present: Ids, snapshot: Snapshot) -> Ids:
    """Those known to be present, then every other character whom it names."""
    named = [each.id for each in snapshot.of_kind("character") if mentions(text, snapshot.spellings(each.id))]
    return tuple(dict.fromkeys((*present, *named)))


def speakers_named(text: str) -> list[str]:
    """The names in its speech tags, fullest first."""
    names = {name for found in _TAG.findall(text) for name in found if name[:1].isupper() and plain_words(name)}
    return sorted(names, key=lambda name: (-len(name), name))
