"""Who knows what, now or at an earlier moment."""

from collections import defaultdict
from collections.abc import Sequence

from untold.engine.store.history import provenance
from untold.engine.store.history.rewinding import rewind
from untold.engine.store.history.timeline import Timeline
from untold.engine.store.stored import Editor
from untold.engine.store.view import View
from untold.engine.world.beliefs.nested import thinks
from untold.engine.world.groups import parties
from untold.engine.world.snapshot import Snapshot
from untold.engine.world.things import named_situation
from untold.schema.errors import InputError
from untold.schema.names import READER, fold
from untold.schema.records import Ids
from untold.schema.results import Knowledge, Provenance, Thread
from untold.schema.settings import Rules


def gaps(view: Editor, rules: Rules, story: str | None, about: Sequence[str], limit: int, tick: int) -> list[Thread]:
    if tick != view.tick:
        rewind(view, Timeline(view), tick, view.tick)
    cast = view.story(story).cast if story else ()
    snapshot = view.snapshot() if about else Snapshot()
    people = snapshot.people(about)
    # An empty cast already means everyone.
    return view.threads(rules, tuple({*cast, *people}) if cast else table_of(people, snapshot), limit, people)


def table_of(party: Ids, snapshot: Snapshot) -> Ids:
    """The cast for some players: everyone but another table's. Empty, for everyone, if there is no other table."""
    fellows = {id for members in parties(snapshot).values() if set(members) & set(party) for id in members}
    others = {id for members in parties(snapshot).values() for id in members} - fellows - set(party)
    return tuple(id for id in snapshot.living() if id not in others) if others and fellows else ()


def perspective(view: View, snapshot: Snapshot, name: str, story: str | None) -> str:
    """A character's id, or that of a story's reader."""
    return view.story(story).reader if fold(name) == READER else snapshot.entity(name, "character").id


def knows(view: View, chain: list[str], story: str | None, tick: int, rules: Rules, given_up: bool) -> list[Knowledge]:
    today = view.snapshot()
    if len(chain) == 1 and not today.names.candidates(chain[0], "character") and today.names.find(chain[0], "group"):
        return _of_group(view, today, today.people(chain), tick)
    ids = [perspective(view, today, name, story) for name in chain]
    if len(set(ids)) == 1:
        return view.knowledge(ids[0], tick, given_up)
    snapshot = view.whole(tick)
    if today.entities[ids[0]].kind == "reader":
        raise InputError(
            "The reader isn't in any scene, so what someone thinks that another holds starts from a character."
        )
    thought = []
    for stance in thinks(snapshot, ids, rules):
        situation = snapshot.situations[stance.situation]
        thought.append(
            Knowledge(
                id=situation.id,
                statement=situation.statement,
                true=situation.true,
                truth=situation.truth,
                stance=stance.stance,
                confidence=stance.confidence,
            )
        )
    return thought + [held for held in view.knowledge(ids[0], tick) if held.public]


def _of_group(view: View, snapshot: Snapshot, members: Ids, tick: int) -> list[Knowledge]:
    """What any of them holds, with who does. What most of them hold comes first."""
    holders: dict[tuple[str, str], list[tuple[str, Knowledge]]] = defaultdict(list)
    for member in members:
        for known in view.knowledge(member, tick):
            holders[known.id, known.stance].append((snapshot.name(member), known))
    return [
        max((known for _, known in held), key=lambda known: known.confidence).model_copy(
            update={"held_by": tuple(name for name, _ in held)}
        )
        for held in sorted(holders.values(), key=len, reverse=True)
    ]


def why(view: View, character: str, situation: str, story: str | None, tick: int) -> Provenance:
    snapshot = view.whole(tick)
    return provenance.why(
        snapshot, perspective(view, snapshot, character, story), named_situation(snapshot.situations, situation)
    )
