"""The shape of a plan under any edit, and the check against who knows what."""

import random
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from untold.engine.planning.check import NEVER_OUT, NO_PAYOFF, TOO_SOON, faults
from untold.engine.planning.edits import edited, split
from untold.engine.planning.mending import mended
from untold.engine.world.snapshot import Snapshot
from untold.schema.errors import InputError
from untold.schema.plots import Plot
from untold.schema.records import Entity, Situation, Stance
from untold.schema.settings import Rules

PEOPLE = list("abcd")


def chain(count, **fields):
    plot = Plot(story="s", **fields)
    stages = ["beginning", *["rising"] * (count - 3), "climax", "ending"]
    beats = [
        plot.new_beat(stage=stage, characters=["a"], description=f"Zyx{number} happens.").model_copy(
            update={"name": f"b{number}", "causes": (f"b{number + 1}",) * (number < count)}
        )
        for number, stage in enumerate(stages, 1)
    ]
    return plot.with_beats(beats)


def reachable(edges, start):
    found, todo = set(), list(edges[start])
    while todo:
        if (name := todo.pop()) not in found:
            found.add(name)
            todo += edges[name]
    return found


edits = st.tuples(
    st.sampled_from(["revise", "bridge", "suspense", "foreshadow", "twist", "split"]),
    st.integers(0, 30),
    st.none() | st.integers(0, 30),
    st.sampled_from(["", "Something else.", "The dragon wakes."]),
    st.sampled_from([(), ("the dragon",)]),
)


@settings(max_examples=300)
@given(st.integers(3, 10), st.integers(0, 2), st.lists(edits, max_size=25))
def test_no_run_of_edits_leaves_a_cycle_a_stranded_beat_or_a_dropped_element(count, written, run):
    plot = chain(count, elements=["the dragon"]).model_copy(update={"written": written})
    plot = plot.with_beat(plot.beats[1].model_copy(update={"elements": ("the dragon",)}))
    done = [beat.description for beat in plot.beats[:written]]
    for operation, at, to, text, elements in run:
        content = plot.new_beat(stage="ending", characters=["b"], description=text, elements=elements, causes=["b1"])
        with suppress(InputError):
            if operation == "split":
                parts = [content, plot.new_beat((content.name,), stage="rising", characters=["c"])]
                plot = split(plot, plot.ahead[at % len(plot.ahead)], parts)
            else:
                target = None if to is None else plot.beats[to % len(plot.beats)]
                plot = edited(plot, operation, plot.beats[at % len(plot.beats)], target, content)
        causes = {beat.name: beat.causes for beat in plot.beats}
        first, *middle, last = causes
        assert len(causes) == len(plot.beats)
        assert all(name not in reachable(causes, name) for name in causes)
        assert reachable(causes, first) == {*middle, last}
        assert all(last in reachable(causes, name) for name in middle)
        assert any("the dragon" in beat.elements for beat in plot.beats)
        assert [beat.description for beat in plot.beats[:written]] == done


def test_a_revision_that_keeps_the_tag_and_loses_the_thing_is_rejected():
    plot = chain(4, elements=["the dragon"])
    plot = plot.with_beat(
        plot.beats[1].model_copy(update={"elements": ("the dragon",), "description": "A dragon lands."})
    )
    with pytest.raises(InputError, match='would lose "the dragon"'):
        edited(plot, "revise", plot.beats[1], None, plot.beats[1].model_copy(update={"description": "A cat lands."}))


def generated(seed):
    """A sound plan. Each secret is opened, then told to or found by its victim, who then acts on it."""
    chance = random.Random(seed)
    records = [Entity(id=id, kind="character", name=id) for id in PEOPLE]
    beats = [beat.model_dump() for beat in chain(12).beats]
    for beat in beats:
        beat["characters"] = chance.sample(PEOPLE, 2)
    spots = chance.sample(range(10), 9)
    secrets = []
    for number in range(3):
        opened, out, acted = sorted(spots[number * 3 : number * 3 + 3])
        victim = beats[acted]["characters"][0]
        doer = chance.choice([id for id in PEOPLE if id != victim])
        records.append(
            Situation(id=f"s{number}", statement=f"S{number}", by=[doer], involves=[doer], concerns=[victim])
        )
        records.append(Stance(character=doer, situation=f"s{number}", stance="knows", confidence=1))
        beats[opened] |= {"opens": [f"s{number}"], "foreshadows": [beats[out]["name"]]}
        beats[out] |= {
            "discloses": [f"s{number}"],
            "characters": [victim, *chance.sample([id for id in PEOPLE if id != victim], 1)],
        }
        beats[acted]["relies"] = [f"s{number}"]
        secrets.append((f"s{number}", opened, out, acted, victim))
    return Snapshot(records), beats, chance.choice(secrets), next(index for index in range(10) if index not in spots)


@pytest.mark.parametrize("seed", range(20))
def test_the_check_finds_a_planted_fault_and_none_in_the_sound_plan(seed):
    world, beats, (id, opened, out, acted, victim), idle = generated(seed)
    assert faults(Plot(story="s", beats=beats), world, Rules()) == []
    kind = [TOO_SOON, TOO_SOON, NEVER_OUT, NO_PAYOFF][seed % 4]
    if seed % 4 == 0:  # They act before they are told.
        beats[at := opened] |= {"relies": [id], "characters": [victim]}
    elif kind == TOO_SOON:  # The wrong person acts on it.
        at, present = acted, {*beats[out]["characters"], *world.situations[id].by}
        beats[at]["characters"] = [next(each for each in PEOPLE if each not in present)]
    elif kind == NEVER_OUT:
        beats[at := opened]["foreshadows"] = beats[out]["discloses"] = beats[acted]["relies"] = []
    else:
        at = 0
        beats[0]["foreshadows"] = [beats[idle or 10]["name"]]
        beats[10]["stage"] = "falling"
    plot = Plot(story="s", beats=beats)
    assert [(each.kind, each.beat) for each in faults(plot, world, Rules())] == [(kind, beats[at]["name"])]
    assert faults(mended(plot, world, Rules())[0], world, Rules()) == []
