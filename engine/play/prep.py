"""A game master's sheet for the next session."""

from collections.abc import Sequence

from untold.engine.store.questions.knowledge import table_of
from untold.engine.store.view import View
from untold.engine.world.snapshot import Snapshot
from untold.schema.records import Ids
from untold.schema.results import Dossier, Knowledge, Prep
from untold.schema.settings import Rules

CHARACTERS = 12


def prepare(view: View, names: Sequence[str], limit: int, rules: Rules) -> Prep:
    snapshot = view.snapshot()
    party = snapshot.people(names)
    ripe = view.threads(rules, table_of(party, snapshot), limit, party) if party else []
    holders = [snapshot.entity(gap.holder).id for thread in ripe for gap in thread.gaps if gap.holder]
    places = {snapshot.entities[id].at for id in party} - {None}
    living = [snapshot.entities[id] for id in snapshot.living()]
    others = [person for person in living if not person.player and person.id not in party]
    others.sort(key=lambda person: (person.at not in places, person.id not in holders))
    held_by = {
        person.id: [known for known in view.knowledge(person.id) if not known.public] for person in others[:CHARACTERS]
    }
    snapshot = view.snapshot({known.id for held in held_by.values() for known in held}, list(held_by))
    return Prep(
        ripe=tuple(ripe),
        characters=tuple(_dossier(snapshot, id, held, party, limit, rules) for id, held in held_by.items()),
    )


def _dossier(
    snapshot: Snapshot, character: str, held: list[Knowledge], party: Ids, limit: int, rules: Rules
) -> Dossier:
    person = snapshot.entities[character]
    wrong = [known for known in held if known.mistaken]
    hidden = [
        known
        for known in held
        if known not in wrong and snapshot.guards(character, snapshot.situations[known.id], party, rules.confidant)
    ]
    return Dossier(
        name=person.name,
        goal=person.goal,
        at=snapshot.name(person.at) if person.at else "",
        knows=tuple(known for known in held if known not in wrong and known not in hidden)[:limit],
        hides=tuple(hidden[:limit]),
        gets_wrong=tuple(wrong[:limit]),
    )
