"""What a weak model copies from the example in a prompt."""

from untold.engine.world.snapshot import Snapshot
from untold.engine.world.text.words import has_phrase
from untold.schema.proposals import Proposed

_NAMES = ("Ilse Brandvold", "Osric Tull", "Wren Adeyo")
_PHRASES = (*_NAMES, "Osric", "rotten hull", "green ledger", "new boots", "floating log", "ferry licence")


def copied_phrases(proposal: Proposed, premise: str, snapshot: Snapshot, weak: bool) -> list[str]:
    """The example's phrases, if the model is weak or has taken one of its names. The author's own don't count."""
    own, proposed = [premise, *(entity.name for entity in snapshot.entities.values())], proposal.model_dump_json()
    phrases = [phrase for phrase in _PHRASES if not any(has_phrase(text, phrase) for text in own)]
    return phrases if weak or any(has_phrase(proposed, name) for name in _NAMES if name in phrases) else []
