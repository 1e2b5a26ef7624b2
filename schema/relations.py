"""What one person is to another, and what that makes the other to them."""

from untold.schema.names import fold

# Each side of a tie is a list of words, of which the first is the neutral one.
_TIES = (
    ("parent father mother", "child son daughter"),
    ("grandparent grandfather grandmother", "grandchild grandson granddaughter"),
    ("step-parent stepfather stepmother", "stepchild stepson stepdaughter"),
    ("aunt/uncle aunt uncle", "niece/nephew niece nephew"),
    ("guardian", "ward"),
    ("employer boss", "employee"),
    ("master", "servant maid butler valet groom"),
    ("mentor teacher tutor", "pupil student apprentice"),
    ("creditor", "debtor"),
)
_MUTUAL = (
    "spouse husband wife",
    "sibling brother sister",
    "betrothed fiancé fiancée",
    "lover sweetheart",
    *("cousin", "friend", "enemy", "rival", "ally", "partner", "colleague", "neighbour neighbor", "accomplice"),
)
_BOTH_WAYS = (*_TIES, *((other, one) for one, other in _TIES), *((words, words) for words in _MUTUAL))
# For each word, the neutral words for its own side and for the other.
_SIDES = {word: (one.split()[0], other.split()[0]) for one, other in _BOTH_WAYS for word in one.split()}


def inverse(relation: str) -> str | None:
    """A father's other end is a child. None for a word that isn't known."""
    sides = _SIDES.get(fold(relation))
    return sides[1] if sides else None


def tie(who: str, relation: str, of: str) -> tuple[str, str, str]:
    """The same from whichever end it is put, and in whichever word."""
    word = fold(relation)
    if word not in _SIDES:
        return who, word, of
    this_side, other_side = _SIDES[word]
    return min((who, this_side, of), (of, other_side, who))


def stated(who: str, relation: str, of: str) -> str:
    return f"{who} is {of}'s {relation}."
