"""The update rules, as small scenarios. They are pure, so no database is needed."""

import pytest
import yaml

from untold.engine.world.beliefs.events import Events
from untold.engine.world.beliefs.nested import thinks
from untold.engine.world.from_file import opening
from untold.engine.world.snapshot import Snapshot
from untold.schema.errors import InputError
from untold.schema.settings import Rules
from untold.schema.worldfile import WorldFile


def played(x="", y="", *history, trusts="{}"):
    """Two rival situations, x and y, among the characters a to e. `trusts` is b's."""
    file = WorldFile.model_validate(
        yaml.safe_load(f"""
        characters: [a, {{name: b, trusts: {trusts}}}, c, d, e]
        situations:
          - {{id: x, statement: X, slot: it, {x}}}
          - {{id: y, statement: Y, slot: it, {y}}}
        history: [{", ".join(f"{{{step}}}" for step in history)}]
        """)
    )
    world = Snapshot(opening(file, Snapshot(), Rules()).values())
    for step in file.history:
        Events(world, Rules()).play([step])
        world.take()
    return world


def of(world, character):
    return " ".join(f"{each.stance} {id} {each.confidence:g}" for id in "xy" if (each := world.stance(character, id)))


FALSE = "truth: false"
A_TELLS, C_TELLS, A_DENIES = "tell: x, from: a, to: b", "tell: x, from: c, to: b", "deny: x, from: a, to: b"


@pytest.mark.parametrize(
    ("world", "expected"),
    [
        (("knows: a", FALSE, A_TELLS), "believes x 0.8"),
        (("suspects: {a: 0.4}", FALSE, A_TELLS), "suspects x 0.32"),
        (("believes: {a: 0.6}", FALSE, A_TELLS), "believes x 0.8"),
        (("knows: a", FALSE, "tell: x, from: a, to: c, unseen: b"), "believes x 0.8"),
        (("knows: a", FALSE, A_TELLS + ", proof: true"), "knows x 1"),
        (("by: a, kind: crime", FALSE, A_TELLS), "knows x 1"),
        (("by: a, kind: love", FALSE, A_TELLS), "believes x 0.8"),
        ((FALSE, "", A_TELLS + ", proof: true"), "believes x 0.95"),
        ((FALSE, "knows: b", A_TELLS + ", proof: true"), "knows y 1"),
        # Origins
        (("knows: a", FALSE, A_TELLS, A_TELLS), "believes x 0.8"),
        (("knows: a", FALSE, A_TELLS, "tell: x, from: a, to: c", C_TELLS), "believes x 0.8"),
        (("knows: [a, c]", FALSE, A_TELLS, C_TELLS), "believes x 0.96"),
        (("believes: {a: 0.9}", FALSE, A_TELLS, "discover: x, by: a", A_TELLS), "believes x 0.96"),
        (("believes: {b: 0.6}", FALSE, "tell: x, from: b, to: a", A_TELLS), "believes x 0.6"),
        # Against what they hold
        ((FALSE, "knows: b", A_TELLS), "knows y 1"),
        (("knows: a, disbelieves: {b: 0.8}", FALSE, A_TELLS), "disbelieves x 0.8"),
        (("knows: a, disbelieves: {b: 0.7}", FALSE, A_TELLS), "believes x 0.8"),
        (("knows: a", FALSE + ", believes: {b: 0.7}", A_TELLS), "believes x 0.8"),
        (("knows: a", FALSE + ", believes: {b: 0.8}", A_TELLS), "suspects x 0.3 believes y 0.8"),
        (("knows: [a, c]", FALSE + ", believes: {b: 0.85}", A_TELLS, C_TELLS), "believes x 0.86"),
        (("knows: a, suspects: {b: 0.4}", FALSE + ", believes: {b: 0.95}", A_TELLS), "suspects x 0.4 believes y 0.95"),
        (("knows: a", "truth: past, knows: b", A_TELLS), "believes x 0.8"),
        (("public: true", FALSE, "tell: y, from: a, to: b"), "knows x 1"),
        # Denial
        (("knows: a", FALSE, A_DENIES), "disbelieves x 0.8"),
        (("believes: {b: 0.8}", FALSE, A_DENIES), "believes x 0.8"),
        (("believes: {b: 0.7}", FALSE, A_DENIES), "disbelieves x 0.8"),
        (("knows: b", FALSE, A_DENIES + ", proof: true"), "knows x 1"),
        ((FALSE + ", believes: {b: 1}", "", A_DENIES + ", proof: true"), "disbelieves x 1"),
        # Witnessing
        (("knows: b", "", "witness: y, by: a"), "believes x 1"),
        (("knows: b", "", "witness: y, by: a, unseen: b"), "knows y 1"),
        (("public: true", "", "witness: y, by: a"), "believes x 1"),
        (("knows: b", "public: true", "witness: y, by: a"), "knows y 1"),
        ((FALSE, "", "witness: y, by: a, mistaken: {b: x}"), "believes x 0.95"),
        (("knows: b", FALSE, "forget: x, by: b"), ""),
        (("knows: a", FALSE, "tell: x, from: a, in_on_it: b, staged_for: c"), ""),
        (("knows: a", FALSE, "tell: x, from: a, in_on_it: c, staged_for: b"), "believes x 0.8"),
    ],
)
def test_what_b_ends_up_holding(world, expected):
    assert of(played(*world), "b") == expected


@pytest.mark.parametrize(
    ("trust", "expected"), [(1.0, "believes x 0.95"), (0.5, "believes x 0.5"), (0.2, "suspects x 0.2"), (0, "")]
)
def test_hearsay_is_worth_the_trust_in_its_speaker(trust, expected):
    assert of(played("knows: a", FALSE, A_TELLS, trusts=f"{{a: {trust}}}"), "b") == expected


def test_a_lie_is_noted_and_changes_nothing_in_the_liar():
    world = played(FALSE, "knows: a", A_TELLS)
    assert (of(world, "a"), world.stance("b", "x").origins) == ("knows y 1", ("a",))
    assert [each.lie for each in world.records.values() if each.record == "disclosure"] == [True]


def test_the_dead_take_no_part():
    with pytest.raises(InputError, match="a is dead"):
        played("knows: a", FALSE, "set: a, status: dead", A_TELLS)


def nested(world, chain):
    return [each.situation for each in thinks(world, chain, Rules())]


@pytest.mark.parametrize(
    ("chain", "expected"),
    [("ab", "x"), ("ba", "x"), ("ac", "x"), ("ca", "y"), ("cac", "x"), ("ad", "y"), ("abad", "x"), ("ae", "")],
)
def test_nested_belief_comes_from_the_last_thing_seen_together(chain, expected):
    world = played("", "", "witness: x, by: [a, b, c, d]", "witness: y, by: [a, d], unseen: c")
    assert nested(world, chain) == list(expected)


@pytest.mark.parametrize(
    ("chain", "expected"), [("ab", "x"), ("cab", "x"), ("ba", "x"), ("aba", "x"), ("bab", ""), ("abab", ""), ("ac", "")]
)
def test_staged_eavesdropping(chain, expected):
    world = played(FALSE + ", disbelieves: [a, c]", "", "tell: x, from: a, in_on_it: c, staged_for: b")
    assert nested(world, chain) == list(expected)


def test_someone_who_forgets_a_thing_forgets_who_else_knows_it():
    world = played("", FALSE, "witness: x, by: [a, b]", "forget: x, by: a")
    assert (nested(world, "ab"), nested(world, "ba")) == ([], ["x"])
