"""Whom a text is about."""

from untold.engine.text.words import mentions
from untold.schema.records import Ids
from untold.schema.snapshot import Snapshot


def people_in(text: str, present: Ids, world: Snapshot) -> Ids:
    """Those known to be present, then every other character whom it names."""
    named = [each.id for each in world.of_kind("character") if mentions(text, world.spellings(each.id))]
    return tuple(dict.fromkeys((*present, *named)))
