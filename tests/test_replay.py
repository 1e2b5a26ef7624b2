"""Any run of changes, undos, redos and forks agrees with a plain replay, at every tick."""

from dataclasses import dataclass, field
from uuid import uuid4

from conftest import state
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, rule, run_state_machine_as_test

from untold.engine.world.beliefs.events import after
from untold.engine.world.snapshot import Snapshot
from untold.schema.errors import ConflictError, InputError
from untold.schema.settings import Rules
from untold.schema.steps import Deny, Forget, Set, Tell, Witness

WORLD = """
    characters: [a, b, c]
    locations: [here, there]
    situations:
      - {id: x, statement: X, slot: it, public: true}
      - {id: y, statement: Y, slot: it, truth: later}
      - {id: z, statement: Z, truth: false, contradicts: x, believes: {c: 0.6}}
      - {id: p, statement: P, knows: a}
      - {id: q, statement: Q, knows: b}
"""
person, situation = st.sampled_from("abc"), st.sampled_from("xyzpq")
people = st.lists(person, unique=True, min_size=1, max_size=2)
steps = st.one_of(
    st.builds(Witness, witness=situation, by=people),
    st.builds(Tell, tell=situation, speaker=person, to=people, proof=st.booleans()),
    st.builds(Deny, deny=situation, speaker=person, to=people),
    st.builds(Forget, forget=st.sampled_from("pq"), by=people),
    st.builds(Set, set=person, at=st.sampled_from(["here", "there"])),
)


@dataclass
class Plain:
    """For each tick: the steps that stand, each with the tick at which it was first played, and those undone."""

    ticks: list = field(default_factory=lambda: [((), ())])

    def replay(self, opening, tick):
        world = Snapshot(opening.values())
        for first, step in self.ticks[tick - 1][0]:
            world.tick = first - 1
            world = after(world, [step], Rules())
        return world.records


def test_the_store_agrees_with_a_plain_replay(make):
    template = make(WORLD)
    opening = state(template)

    class Machine(RuleBasedStateMachine):
        def __init__(self):
            super().__init__()
            self.world, self.plain, self.left = template.fork(uuid4().hex), Plain(), []

        @rule(step=steps)
        def change(self, step):
            self.world.record(step)
            standing, undone = self.plain.ticks[-1]
            self.plain.ticks.append(((*standing, (len(self.plain.ticks) + 1, step)), undone))

        @rule(back=st.integers(1, 3))
        def undo(self, back):
            standing, undone = self.plain.ticks[-1]
            if back <= len(standing):
                try:
                    self.world.undo(None if back == 1 else standing[-back][0])
                except ConflictError:
                    assert back > 1
                else:
                    rest = tuple(each for each in standing if each is not standing[-back])
                    self.plain.ticks.append((rest, (*undone, standing[-back])))

        @rule()
        def redo(self):
            standing, undone = self.plain.ticks[-1]
            try:
                self.world.redo()
            except InputError:
                assert not undone
            except ConflictError:
                assert undone
            else:
                self.plain.ticks.append(((*standing, undone[-1]), undone[:-1]))

        @rule(back=st.integers(0, 3))
        def fork(self, back):
            tick = max(len(self.plain.ticks) - back, 1)
            self.left.append((self.world, self.plain))
            self.world, self.plain = self.world.fork(uuid4().hex, tick), Plain(self.plain.ticks[:tick])

        def teardown(self):
            for world, plain in (*self.left, (self.world, self.plain)):
                assert len(world.log()) == len(plain.ticks)
                for tick in range(1, len(plain.ticks) + 1):
                    expected = plain.replay(opening, tick)
                    assert state(world, tick) == expected
                    replayed = Snapshot(expected.values())
                    held = {id: stance for id in replayed.situations if (stance := replayed.stance("c", id))}
                    assert {known.id: (known.stance, known.confidence) for known in world.knows("c", at=tick)} == {
                        id: (stance.stance, stance.confidence) for id, stance in held.items()
                    }

    run_state_machine_as_test(Machine, settings=settings(max_examples=15, stateful_step_count=25))
