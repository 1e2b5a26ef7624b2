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
    store: StoredWorld, rules: Rules, story: str | None, about: Sequence[str], limit: int, at: str | int | None
) -> list[Thread]:
    def ask(view: View) -> list[Thread]:
        cast = view.story(story).cast if story else ()
        people = view.snapshot().people(about) if about else ()
        if cast:  # An empty cast already means everyone.
            cast = tuple({*cast, *people})
        return view.threads(rules, cast, limit, people)

    def ask_then(editor: Editor) -> list[Thread]:
        if at is not None:
            rewind(editor, Timeline(editor), moment(editor, at), editor.tick)
        return ask(editor)

    return store.suppose(ask_then)


def perspective(view: View, snapshot: Snapshot, name: str, story: str | None) -> str:
    """A character's id, or that of a story's reader."""
    return view.story(story).reader if fold(name) == READER else snapshot.entity(name, "character").id


def knows(view: View, chain: list[str], story: str | None, at: str | int | None, rules: Rules) -> list[Knowledge]:
    today, tick = view.snapshot(), moment(view, at)
    ids = [perspective(view, today, name, story) for name in chain]
    if len(set(ids)) == 1:
        return view.knowledge(ids[0], tick)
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
                stance=stance.stance,
                confidence=stance.confidence,
            )
        )
    return thought + [held for held in view.knowledge(ids[0], tick) if held.public]


def why(view: View, character: str, situation: str, story: str | None, at: str | int | None) -> Provenance:
    snapshot = view.whole(moment(view, at))
    return provenance.why(snapshot, perspective(view, snapshot, character, story), _situation(snapshot, situation))


def _situation(snapshot: Snapshot, name: str) -> Situation:
    """By id or statement, or by words that only one statement has."""
    try:
        return snapshot.situation(name)
    except InputError:
        found = [
            situation
            for situation in snapshot.situations.values()
            if coverage(name, f"{situation.statement} {situation.id}") == 1
        ]
        if len(found) > 1:
            choices = listed(situation.id for situation in found[:8])
            raise InputError(f'"{name}" could be {choices}. Give one of those.') from None
        if not found:
            raise
        return found[0]
