"""Who knows what, now or at an earlier moment."""

from collections.abc import Sequence

from untold.engine.beliefs.nested import thinks
from untold.engine.history import provenance
from untold.engine.history.timeline import Timeline, moment
from untold.engine.store.view import View
from untold.engine.store.world import StoredWorld
from untold.engine.text.words import coverage
from untold.schema.changes import Pending
from untold.schema.errors import InputError
from untold.schema.names import READER, fold, listed
from untold.schema.records import Situation
from untold.schema.results import Knowledge, Provenance, Thread
from untold.schema.settings import Rules
from untold.schema.snapshot import Snapshot


def gaps(
    world: StoredWorld, rules: Rules, story: str, about: Sequence[str], limit: int, at: str | int | None
) -> list[Thread]:
    def ask(view: View) -> list[Thread]:
        cast = view.story(story).cast if story else ()
        people = view.snapshot().people(about) if about else ()
        return view.threads(rules, cast and tuple({*cast, *people}), limit, people)

    def rewind(view: View) -> list[Pending]:
        timeline, tick = Timeline(view), moment(view, at)
        later = timeline.changes[tick:]
        touched = timeline.subjects(later, "touched")
        return (
            [Pending("undo", "Rewound", timeline.reversal(tuple(each.tick for each in later), touched))]
            if later
            else []
        )

    return world.read(ask) if at is None else world.suppose(rewind, ask)


def perspective(view: View, world: Snapshot, name: str, story: str) -> str:
    """A character's id, or that of a story's reader."""
    return view.story(story).reader if fold(name) == READER else world.entity(name, "character").id


def knows(view: View, chain: list[str], story: str, at: str | int | None, rules: Rules) -> list[Knowledge]:
    entities, tick = view.snapshot(), moment(view, at)
    ids = [perspective(view, entities, name, story) for name in chain]
    if len(set(ids)) == 1:
        return view.knowledge(ids[0], tick)
    world = view.whole(tick)
    if entities.entities[ids[0]].kind == "reader":
        raise InputError("The reader isn't in any scene, so --thinks starts from a character.")
    thought = [
        Knowledge(
            id=each.id, statement=each.statement, true=each.true, **stance.model_dump(include={"stance", "confidence"})
        )
        for stance in thinks(world, ids, rules)
        for each in [world.situations[stance.situation]]
    ]
    return thought + [each for each in view.knowledge(ids[0], tick) if each.public]


def why(view: View, character: str, situation: str, story: str, at: str | int | None) -> Provenance:
    world = view.whole(moment(view, at))
    return provenance.why(world, perspective(view, world, character, story), _situation(world, situation))


def _situation(world: Snapshot, name: str) -> Situation:
    """By id or statement, or by words that only one statement has."""
    try:
        return world.situation(name)
    except InputError:
        found = [each for each in world.situations.values() if coverage(name, f"{each.statement} {each.id}") == 1]
        if len(found) > 1:
            raise InputError(f'"{name}" could be {listed(each.id for each in found[:8])}. Give one of those.') from None
        if not found:
            raise
        return found[0]
