"""A game master's sheet for the next session."""

from collections.abc import Sequence

from untold.engine.store.view import View
from untold.engine.world.snapshot import Snapshot
from untold.schema.records import Ids
from untold.schema.results import Dossier, Knowledge, Prep
from untold.schema.settings import Rules

CHARACTERS = 12


def prepare(view: View, names: Sequence[str], limit: int, rules: Rules) -> Prep:
    entities = view.snapshot()
    party = entities.people(names)
    ripe = view.threads(rules, limit=limit, about=party) if party else []
    holders = [entities.entity(gap.holder).id for thread in ripe for gap in thread.gaps if gap.holder]
    places = {entities.entities[id].at for id in party} - {None}
    others = [
        each for each in entities.of_kind("character") if each.living and not each.player and each.id not in party
    ]
    others = sorted(others, key=lambda each: (each.at not in places, each.id not in holders))[:CHARACTERS]
    held = {each.id: [known for known in view.knowledge(each.id) if not known.public] for each in others}
    snapshot = view.snapshot({known.id for some in held.values() for known in some}, list(held))
    return Prep(
        ripe=tuple(ripe),
        characters=tuple(_dossier(snapshot, id, some, party, limit, rules) for id, some in held.items()),
    )


def _dossier(
    snapshot: Snapshot, character: str, held: list[Knowledge], party: Ids, limit: int, rules: Rules
) -> Dossier:
    own = snapshot.entities[character]
    wrong = [each for each in held if each.true == (each.stance == "disbelieves")]
    hidden = [
        each
        for each in held
        if each not in wrong and snapshot.guards(character, snapshot.situations[each.id], party, rules.confidant)
    ]
    return Dossier(
        name=own.name,
        goal=own.goal,
        at=snapshot.name(own.at) if own.at else "",
        knows=tuple(each for each in held if each not in wrong and each not in hidden)[:limit],
        hides=tuple(hidden[:limit]),
        gets_wrong=tuple(wrong[:limit]),
    )
