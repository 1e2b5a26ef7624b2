"""Whether a text is about a world's people, or only happens to have a name or two in common with it."""

import re

from untold.engine.world.names import Names
from untold.engine.world.text.words import is_stop_word, words
from untold.schema.manuscripts import Manuscript
from untold.schema.records import Ids

SHARE = 0.2  # Of the names in a text, so many must be the world's.

_WORD_INSIDE_A_SENTENCE = re.compile(r"(?<=[\w,] )\w+")


def shared_people(manuscript: Manuscript, names: Names) -> Ids:
    """None unless there are two, or one who is named in full."""
    people: dict[str, None] = {}
    known = capitalised = 0
    in_full = False
    for text in (part.text for part in manuscript.parts):
        for mention in names.mentions(text, "character"):
            people[mention.entity] = None
            known += 1
            in_full = in_full or " " in text[mention.start : mention.end]
        inner = _WORD_INSIDE_A_SENTENCE.findall(text)
        capitalised += sum(word.istitle() and not all(map(is_stop_word, words(word))) for word in inner)
    return tuple(people) if (in_full or len(people) > 1) and known >= SHARE * capitalised else ()
