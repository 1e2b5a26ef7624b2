"""Who knows what, now or at an earlier moment."""

from collections.abc import Sequence

from untold.engine.store.history import provenance
from untold.engine.store.history.rewinding import rewind
from untold.engine.store.history.timeline import Timeline, moment
from untold.engine.store.stored import Editor, StoredWorld
from untold.engine.store.view import View
from untold.engine.world.beliefs.nested import thinks
from untold.engine.world.snapshot import Snapshot
from untold.engine.world.text.words import coverage
from untold.schema.errors import InputError
from untold.schema.names import READER, fold, listed
from untold.schema.records import Situation
from untold.schema.results import Knowledge, Provenance, Thread
from untold.schema.settings import Rules


def gaps(
    store: StoredWorld, rules: Rules, story: str, about: Sequence[str], limit: int, at: str | int | None
) -> list[Thread]:
    def ask(view: View) -> list[Thread]:
        cast = view.story(story).cast if story else ()
        people = view.snapshot().people(about) if about else ()
        return view.threads(rules, cast and tuple({*cast, *people}), limit, people)

    def ask_then(editor: Editor) -> list[Thread]:
        if at is not None:
            rewind(editor, Timeline(editor), moment(editor, at), editor.tick)
        return ask(editor)

    return store.suppose(ask_then)


def perspective(view: View, snapshot: Snapshot, name: str, story: str) -> str:
    """A character's id, or that of a story's reader."""
    return view.story(story).reader if fold(name) == READER else snapshot.entity(name, "character").id


def knows(view: View, chain: list[str], story: str, at: str | int | None, rules: Rules) -> list[Knowledge]:
    entities, tick = view.snapshot(), moment(view, at)
    ids = [perspective(view, entities, name, story) for name in chain]
    if len(set(ids)) == 1:
        return view.knowledge(ids[0], tick)
    snapshot = view.whole(tick)
    if entities.entities[ids[0]].kind == "reader":
        raise InputError(
            "The reader isn't in any scene, so what someone thinks that another holds starts from a character."
        )
    thought = [
        Knowledge(
            id=each.id, statement=each.statement, true=each.true, **stance.model_dump(include={"stance", "confidence"})
        )
        for stance in thinks(snapshot, ids, rules)
        for each in [snapshot.situations[stance.situation]]
    ]
    return thought + [each for each in view.knowledge(ids[0], tick) if each.public]


def why(view: View, character: str, situation: str, story: str, at: str | int | None) -> Provenance:
    snapshot = view.whole(moment(view, at))
    return provenance.why(snapshot, perspective(view, snapshot, character, story), _situation(snapshot, situation))


def _situation(snapshot: Snapshot, name: str) -> Situation:
    """By id or statement, or by words that only one statement has."""
    try:
        return snapshot.situation(name)
    except InputError:
        found = [each for each in snapshot.situations.values() if coverage(name, f"{each.statement} {each.id}") == 1]
        if len(found) > 1:
            raise InputError(f'"{name}" could be {listed(each.id for each in found[:8])}. Give one of those.') from None
        if not found:
            raise
        return found[0]
