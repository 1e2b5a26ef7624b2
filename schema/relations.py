"""What one person is to another, and what that makes the other to them."""

from untold.schema.names import fold

# Each side of a tie starts with its neutral word.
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
_SIDES = {
    word: (one.split()[0], other.split()[0])
    for one, other in (*_TIES, *(tie[::-1] for tie in _TIES), *((tie, tie) for tie in _MUTUAL))
    for word in one.split()
}


def inverse(relation: str) -> str:
    """A father's other end is a child. Empty for a word that isn't known."""
    return _SIDES.get(fold(relation), ("", ""))[1]


def tie(who: str, relation: str, of: str) -> tuple[str, str, str]:
    """The same from whichever end it is put, and in whichever word."""
    own, other = _SIDES.get(fold(relation), (fold(relation), ""))
    return min((who, own, of), (of, other, who)) if other else (who, own, of)


def stated(who: str, relation: str, of: str) -> str:
    return f"{who} is {of}'s {relation}."
