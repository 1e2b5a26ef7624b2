"""Any run of records, insertions, amendments, merges, undos, redos and forks agrees with a plain replay."""

import os
from contextlib import suppress
from dataclasses import dataclass, field, replace
from uuid import uuid4

import yaml
from conftest import state
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, precondition, rule, run_state_machine_as_test

from untold import ClashError, ConflictError, InputError, Rules, read_step
from untold.engine.world.beliefs.events import Events
from untold.engine.world.from_file import opening
from untold.engine.world.snapshot import Snapshot
from untold.schema.records import Stance
from untold.schema.worldfile import WorldFile

RUNS = int(os.environ.get("REPLAY_RUNS", 10))
WORLD = """
    characters: [{name: a, trusts: {b: 0.4}}, b, c, d]
    locations: [here, there]
    objects: [key]
    situations:
      - {id: x, statement: X, slot: it, public: true}
      - {id: y, statement: Y, slot: it, truth: later}
      - {id: z, statement: Z, truth: false, contradicts: x, believes: {c: 0.6}}
      - {id: p, statement: P, knows: a}
      - {id: q, statement: Q, knows: d}
      - {id: r, statement: R, suspects: b}
      - {id: has-a, statement: A has it., about: key, holder: a, knows: a}
      - {id: has-b, statement: B has it., about: key, holder: b, truth: later}
      - {id: dead-a, statement: A is dead., dead: a, truth: later}
      - {id: dead-b, statement: B is dead., dead: b, truth: later}
"""
person, mortal = st.sampled_from("abcd"), st.sampled_from("ab")
situation, people = st.sampled_from([*"xyzppqr", "has-a"]), st.lists(person, unique=True, min_size=1, max_size=2)
speech = {"from": person, "to": people}
steps = st.one_of(
    st.fixed_dictionaries({"witness": situation, "by": people}),
    st.fixed_dictionaries({"tell": situation, **speech, "proof": st.booleans()}),
    st.fixed_dictionaries({"tell": st.sampled_from("pq"), **speech}),
    st.fixed_dictionaries({"deny": situation, **speech}),
    st.fixed_dictionaries({"forget": st.sampled_from("pqy"), "by": people}),
    st.fixed_dictionaries({"set": person, "at": st.sampled_from(["here", "there"])}),
    st.fixed_dictionaries(
        {"set": mortal, "trusts": st.dictionaries(st.sampled_from("abc"), st.sampled_from([0.1, 1.0]), min_size=1)}
    ),
    st.fixed_dictionaries({"give": st.just("key"), "to": mortal}, optional={"from": mortal}),
    st.fixed_dictionaries({"dies": mortal, "by": st.lists(st.sampled_from("cd"), max_size=1)}),
)
index = st.integers(0, 50)


@dataclass(frozen=True)
class Plain:
    """The corrected steps by id, each with its place: a day and a tick, and a further tick for each insertion."""

    steps: dict = field(default_factory=dict)
    merged: tuple = ()  # Each name that is gone, with the one that took its place.

    def ids(self):
        return sorted(self.steps, key=lambda id: self.steps[id][0])

    def place(self, tick, after=None, day=None):
        if after:
            return (*self.steps[after][0], tick)
        return (day or max((place[0] for place, _ in self.steps.values()), default=1), tick)

    def spelled(self, value):
        if isinstance(value, dict):
            return {self.spelled(key): self.spelled(item) for key, item in value.items()}
        return (
            [self.spelled(item) for item in value] if isinstance(value, list) else dict(self.merged).get(value, value)
        )

    def replay(self):
        """What there is to compare, at the opening and after each step."""
        file = yaml.safe_load(WORLD)
        gone = dict(self.merged)
        file["characters"] = [entry for entry in file["characters"] if str(entry) not in gone]
        if "r" in gone:
            file["situations"] = [
                entry | {"suspects": "b"} if entry["id"] == "p" else entry
                for entry in file["situations"]
                if entry["id"] != "r"
            ]
        world = Snapshot(opening(WorldFile.model_validate(self.spelled(file)), Snapshot(), Rules()).values())
        yield "opening", facts(world.records)
        for id in self.ids():
            step = self.spelled(self.steps[id][1])
            if "trusts" in step:
                step["trusts"].pop(step["set"], None)
            made_true = f"has-{step['to']}" if "give" in step else f"dead-{step['dies']}" if "dies" in step else None
            tried = world.copy()
            tried.tick = int(id.partition(".")[0]) - 1
            with suppress(InputError):  # A step that has become impossible is skipped.
                Events(tried, Rules()).play([read_step(step)], made_true)
                world = tried
            yield id, facts(world.records)


def facts(records):
    fields = {
        "stance": ("stance", "confidence"),
        "situation": ("truth", "public"),
        "entity": ("status", "at"),
        "trust": ("trust",),
    }
    return {
        key: [getattr(record, name) for name in fields[record.record]]
        for key, record in records.items()
        if record.record in fields
    }


def at_moment(world, when):
    return facts(world._at(when, lambda view, tick: view.whole(tick).records))


def test_every_stance_at_every_moment_is_what_a_plain_replay_gives(make):
    template, seen = make(WORLD), set()

    class Machine(RuleBasedStateMachine):
        def __init__(self):
            super().__init__()
            # For each tick: the plain world, and the changes that stand and that are undone, as (tick, before, after).
            self.world, self.ticks, self.left = template.fork(uuid4().hex), [(Plain(), (), ())], []

        @property
        def plain(self):
            return self.ticks[-1][0]

        @property
        def tick(self):
            return len(self.ticks) + 1

        def pick(self, number):
            return self.plain.ids()[number % len(self.plain.steps)]

        def attempt(self, what, call, **changes):
            try:
                call()
            except InputError as error:
                assert isinstance(error, ClashError) or "common knowledge" in str(error)
                return
            if self.world.tick < self.tick:  # It was so already.
                return
            seen.add(what)
            plain, (_, standing, undone) = replace(self.plain, **changes), self.ticks[-1]
            self.ticks.append((plain, (*standing, (self.tick, self.plain, plain)), undone))

        def with_step(self, id, place, step):
            return self.plain.steps | {id: (place, step)}

        @initialize(dies=st.booleans())
        def a_chain_of_hearsay(self, dies):
            """So that every run has steps that depend on a trust, a life and one another."""
            self.record({"set": "b", "trusts": {"a": 1.0}}, None)
            self.record({"tell": "p", "from": "a", "to": ["b"]}, None)
            self.record({"tell": "p", "from": "b", "to": ["c"]}, None)
            if dies:
                self.insert({"dies": "b", "by": []}, 1)

        @rule(step=steps, day=st.none() | st.integers(1, 3))
        def record(self, step, day):
            written = read_step(step | {"date": f"Day {day}"} if day else step)
            steps = self.with_step(f"{self.tick}.1", self.plain.place(self.tick, day=day), step)
            self.attempt("record", lambda: self.world.record(written), steps=steps)

        @precondition(lambda self: self.plain.steps)
        @rule(step=steps, number=index)
        def insert(self, step, number):
            after = self.pick(number)
            steps = self.with_step(f"{self.tick}.1", self.plain.place(self.tick, after), step)
            self.attempt("insert", lambda: self.world.record(read_step(step), after=after), steps=steps)

        @precondition(lambda self: self.plain.steps)
        @rule(number=index, who=people, trust=st.sampled_from([0.0, 0.5]))
        def amend(self, number, who, trust):
            place, step = self.plain.steps[id := self.pick(number)]
            if "trusts" in step:
                fields = {"trusts": dict.fromkeys(step["trusts"], trust)}
            elif "set" in step or "give" in step or "dies" in step:
                return
            else:
                fields = {"to" if "to" in step else "by": who}
            self.attempt("amend", lambda: self.world.amend(id, fields), steps=self.with_step(id, place, step | fields))

        @precondition(lambda self: self.plain.steps)
        @rule(number=index, to=st.none() | index)
        def move_or_remove(self, number, to):
            id = self.pick(number)
            if to is None:
                rest = {other: entry for other, entry in self.plain.steps.items() if other != id}
                self.attempt("remove", lambda: self.world.amend(id, remove=True), steps=rest)
            else:
                after = self.pick(to)
                moved = self.with_step(id, self.plain.place(self.tick, after), self.plain.steps[id][1])
                self.attempt("move", lambda: self.world.amend(id, after=after), steps=moved)

        @rule(pair=st.sampled_from([("d", "c"), ("r", "p")]))
        def merge(self, pair):
            if pair not in self.plain.merged:
                self.attempt("merge", lambda: self.world.merge(*pair, insist=True), merged=(*self.plain.merged, pair))

        def reverse(self, before, after):
            """Today's plain world, with what differs between those two changed in the same way."""
            changed = {id for id in {*before.steps, *after.steps} if before.steps.get(id) != after.steps.get(id)}
            steps = {id: entry for id, entry in self.plain.steps.items() if id not in changed}
            merged = set(self.plain.merged) ^ set(before.merged) ^ set(after.merged)
            return Plain(steps | {id: after.steps[id] for id in changed & after.steps.keys()}, tuple(merged))

        @rule(back=st.integers(1, 3))
        def undo(self, back):
            _, standing, undone = self.ticks[-1]
            if back <= len(standing):
                tick, before, after = change = standing[-back]
                try:
                    self.world.undo(None if back == 1 else tick)
                except ConflictError:
                    assert back > 1
                else:
                    seen.add("undo")
                    rest = tuple(other for other in standing if other is not change)
                    self.ticks.append((self.reverse(after, before), rest, (*undone, change)))

        @rule()
        def redo(self):
            _, standing, undone = self.ticks[-1]
            try:
                self.world.redo()
            except InputError:
                assert not undone
            except ConflictError:
                assert undone
            else:
                self.ticks.append((self.reverse(*undone[-1][1:]), (*standing, undone[-1]), undone[:-1]))

        @precondition(lambda self: len(self.ticks) > 4 and not self.left)
        @rule(back=st.integers(0, 3))
        def fork(self, back):
            seen.add("fork")
            self.left.append((self.world, self.ticks))
            self.world, self.ticks = (
                self.world.fork(uuid4().hex, len(self.ticks) - back),
                self.ticks[: len(self.ticks) - back],
            )

        def teardown(self):
            for world, ticks in (*self.left, (self.world, self.ticks)):
                assert len(world.log()) == len(ticks)
                for tick, (plain, _, _) in enumerate(ticks, 1):
                    assert facts(state(world, tick)) == list(plain.replay())[-1][1]
                plain = ticks[-1][0]
                assert [step.id for step in world.timeline()] == plain.ids()
                for when, expected in plain.replay():
                    assert at_moment(world, when) == expected
                    held = {
                        known.id: [known.stance, known.confidence]
                        for known in world.knows("c", at=when)
                        if not known.public
                    }
                    stances = {
                        id: expected.get(Stance.unsourced("c", id, "knows", 1).key)
                        for id in held | dict.fromkeys("pqz")
                    }
                    assert held == {id: stance for id, stance in stances.items() if stance}

    run_state_machine_as_test(Machine, settings=settings(max_examples=RUNS, stateful_step_count=30))
    assert seen == {"record", "insert", "amend", "remove", "move", "merge", "undo", "fork"}
