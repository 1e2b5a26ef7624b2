"""Plays one step of history on a stored world."""

from untold.engine.store.stored import StoredWorld
from untold.engine.store.view import View
from untold.engine.world.beliefs.events import after
from untold.engine.world.phrases import describe, learned
from untold.schema.changes import Pending
from untold.schema.settings import Rules
from untold.schema.steps import Mark, Set, Step, Witness


def record(store: StoredWorld, step: Step, rules: Rules, label: str) -> tuple[str, ...]:
    named = [] if isinstance(step, Set | Mark) else [step.situation]
    named += step.mistaken.values() if isinstance(step, Witness) else []
    said: list[tuple[str, ...]] = []

    def decide(view: View) -> list[Pending]:
        state = view.snapshot(named, None)
        if not set(named) <= set(state.situations):  # Named by its statement, or misspelt.
            everything = view.whole()
            state = view.snapshot([everything.situation(name).id for name in named], None)
        changed = after(state, [step], rules)
        said.append((describe(step, state), *learned(state, changed)))
        situations = [state.situation(name) for name in named]
        relied = frozenset(each.key for own in situations for each in (own, *state.rivals(own.id)))
        return [
            Pending(
                "record", said[-1][0], changed.take(), step.mark if isinstance(step, Mark) else label, relied=relied
            )
        ]

    store.commit(decide)
    return said[-1]
