"""Commits a simulation as one change, so that one undo takes it back."""

from untold.engine.play.society import Society
from untold.engine.store.stored import Editor, StoredWorld
from untold.schema.changes import Pending
from untold.schema.errors import InputError
from untold.schema.results import Simulated
from untold.schema.settings import Rules

MOST_STEPS = 50_000


def simulate(store: StoredWorld, steps: int, seed: int, rules: Rules, label: str) -> Simulated:
    if not 1 <= steps <= MOST_STEPS:
        raise InputError(f"A simulation takes from 1 to {MOST_STEPS:,} steps.")

    def age(editor: Editor) -> Simulated:
        snapshot = editor.whole()
        society = Society(snapshot, rules, seed)
        if len(society.people) < 2:
            raise InputError("A simulation needs two living characters who aren't players.")
        for _ in range(steps):
            society.step()
        editor.apply(Pending("simulation", f"Simulated {steps:,} steps, with seed {seed}", snapshot.take(), label))
        return Simulated.model_validate(
            {"seed": seed, "told": society.told, "ripe": editor.threads(rules, limit=5), **society.tally}
        )

    return store.commit(age)
