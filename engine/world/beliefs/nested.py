"""What A thinks B thinks, to any depth. It is derived from disclosures, never stored."""

from collections.abc import Sequence
from itertools import groupby

from untold.engine.world.snapshot import Snapshot
from untold.schema.records import Disclosure, Stance, StanceKind
from untold.schema.settings import Rules


def thinks(snapshot: Snapshot, chain: Sequence[str], rules: Rules) -> list[Stance]:
    """The stances that the first of the chain thinks the second thinks ... the last has, common knowledge aside."""
    chain = [character for character, _ in groupby(chain)]
    disclosures = [record for record in snapshot.records.values() if isinstance(record, Disclosure)]
    last: dict[str, Disclosure] = {}
    for disclosure in sorted(disclosures, key=lambda disclosure: (disclosure.sequence, disclosure.how == "mistook")):
        if disclosure.how == "forgot":
            if chain[0] in disclosure.unseen:
                last.pop(disclosure.situation, None)
        elif _shared(disclosure, chain):
            if not disclosure.denial:
                for rival in snapshot.rivals(disclosure.situation):
                    if rival.id in last and not last[rival.id].denial:
                        del last[rival.id]
            last[disclosure.situation] = disclosure
    return [
        _stance(snapshot, chain[-1], disclosure, rules)
        for disclosure in last.values()
        if not snapshot.situations[disclosure.situation].common
    ]


def _shared(disclosure: Disclosure, chain: Sequence[str]) -> bool:
    """Whether each of the chain perceived it, and each could see that the next one did."""
    insiders = {disclosure.speaker, *disclosure.in_on_it}
    in_view = {*insiders, *disclosure.perceivers}
    for depth, character in enumerate(chain):
        # Someone listening by design is in view of those who designed it, and of nobody else.
        expected = character in disclosure.staged_for and set(chain[:depth]) <= insiders
        overheard = depth == 0 and character in disclosure.unseen
        if not (character in in_view or expected or overheard):
            return False
    return not (disclosure.lie and set(chain) <= insiders)


def _stance(snapshot: Snapshot, character: str, disclosure: Disclosure, rules: Rules) -> Stance:
    certain = disclosure.how != "told" or disclosure.proof
    known = certain and disclosure.how != "mistook" and snapshot.situations[disclosure.situation].true
    kind: StanceKind = "knows" if known else "believes"
    return Stance(
        character=character,
        situation=disclosure.situation,
        stance="disbelieves" if disclosure.denial else kind,
        confidence=1.0 if certain else rules.trust,
        via=(disclosure.id,),
    )
