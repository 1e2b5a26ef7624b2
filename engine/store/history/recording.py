"""Plays one step of history on a stored world."""

from untold.engine.store.stored import Editor, StoredWorld
from untold.engine.world.beliefs.events import after
from untold.engine.world.phrases import describe, learned
from untold.schema.changes import Pending
from untold.schema.results import Recorded
from untold.schema.settings import Rules
from untold.schema.steps import Mark, Set, Step, Witness


def record(store: StoredWorld, step: Step, rules: Rules, label: str) -> Recorded:
    named = [] if isinstance(step, Set | Mark) else [step.situation]
    if isinstance(step, Witness):
        named += step.mistaken.values()

    def play(editor: Editor) -> Recorded:
        before = editor.snapshot(named, None)
        if not set(named) <= set(before.situations):  # Named by its statement, or misspelt.
            everything = editor.whole()
            before = editor.snapshot([everything.situation(name).id for name in named], None)
        changed = after(before, [step], rules)
        situations = [before.situation(name) for name in named]
        relied = frozenset(other.key for own in situations for other in (own, *before.rivals(own.id)))
        moment = step.mark if isinstance(step, Mark) else label
        change = editor.apply(Pending("record", describe(step, before), changed.take(), moment, relied=relied))
        return Recorded(tick=change.tick, summary=change.summary, learned=learned(before, changed))

    return store.commit(play)
