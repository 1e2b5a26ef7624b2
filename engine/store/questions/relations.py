"""Who is what to whom, as it is or as one character sees it."""

from untold.engine.store.history.timeline import moment
from untold.engine.store.questions.knowledge import perspective
from untold.engine.store.view import View
from untold.schema.relations import inverse
from untold.schema.results import Relation


def relations(view: View, seen_by: str | None, story: str | None, at: str | int | None) -> list[Relation]:
    """Each tie from both of its ends."""
    tick, snapshot = moment(view, at), view.snapshot()
    stances = {}
    if seen_by:
        character = perspective(view, snapshot, seen_by, story)
        stances = {held.id: held.stance for held in view.knowledge(character, tick)}
    found = []
    for tie in view.relations(tick):
        stance = stances.get(tie.id)
        stands = stance not in (None, "disbelieves") if seen_by else tie.true
        if stands and tie.who and tie.relation and tie.of:
            who, of = (snapshot.name(id) if id in snapshot.entities else id for id in (tie.who, tie.of))
            relation = Relation(
                id=tie.id, who=who, relation=tie.relation, of=of, stance=stance, secret=not tie.public, true=tie.true
            )
            found.append(relation)
            if other := inverse(tie.relation):
                found.append(relation.model_copy(update={"who": of, "relation": other, "of": who}))
    return sorted(found, key=lambda relation: (relation.who, relation.of, relation.relation))
