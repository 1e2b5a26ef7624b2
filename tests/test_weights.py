"""The weights in Cypher, held against a plain statement of the formulas in docs/concepts.md."""

from uuid import uuid4

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from untold.engine.world.snapshot import Snapshot
from untold.schema.changes import Edits, Pending
from untold.schema.records import Entity, Meeting, Situation, Stance
from untold.schema.settings import Rules

PEOPLE = ["a", "b", "c", "d", "e"]
SITUATIONS = ["s", "t", "u", "v", "w"]


def gap_of(world, j, e):
    """The type of a member's gap, its β·d, and the rival that it rests on."""
    own = world.stance(j, e.id)
    holds = own.confidence if own and own.holds else 0
    doubts = own.confidence if own and not own.holds else 0
    if not e.true:
        return ("belief", 2 * e.importance * 0.5, None) if holds else None
    rivals = [(each.confidence, world.situations[each.situation]) for each in world.held_rivals(j, e.id)]
    strength, rival = max(
        rivals, key=lambda each: (each[0], each[1].importance, has_stake(j, each[1])), default=(0, None)
    )
    if strength > holds and strength >= doubts:
        return "belief", (e.importance + rival.importance) * 0.5, rival
    if doubts:
        return "belief", 2 * e.importance * 0.5, None
    if not holds:
        return "awareness", e.importance, None
    return ("confidence", e.importance * 0.2, None) if holds < 0.7 else None


def has_stake(j, situation):
    return situation is not None and j in (*situation.involves, *situation.concerns)


def nearness(world, i, j):
    m = world.meeting(i, j).scenes
    return 0.5 + 0.3 * m / (m + 2) + 0.2 * (world.entities[i].at == world.entities[j].at != "")


def weights(world, cast):
    cast = [id for id in cast if world.entities[id].living]
    found = {}
    for e in world.situations.values():
        alone = e.truth == "false" and not any(rival.true for rival in world.rivals(e.id))
        counts = any(has_stake(j, e) or world.stance(j, e.id) or world.held_rivals(j, e.id) for j in cast)
        if e.public or not (e.true or alone) or not counts:
            continue
        gaps = {j: gap for j in cast if (gap := gap_of(world, j, e))}
        in_the_know = [i for i in cast if i not in gaps and (e.true or world.stance(i, e.id))]
        for j, (_, size, rival) in gaps.items():
            staked = has_stake(j, e) or has_stake(j, rival)
            rho = max((nearness(world, i, j) for i in in_the_know), default=0.5) if staked else 0.5
            found[e.id] = found.get(e.id, 0) + size * rho * (1 if staked else 1 / (2 * len(cast)))
    return found


@st.composite
def worlds(draw):
    some = st.lists(st.sampled_from(PEOPLE), unique=True, max_size=3).map(tuple)
    records = [Entity(id=id, kind="location", name=id) for id in ("here", "there")]
    for id in PEOPLE:
        status, at = draw(st.sampled_from(["alive"] * 5 + ["dead"])), draw(st.sampled_from(["", "here", "there"]))
        records.append(Entity(id=id, kind="character", name=id, status=status, at=at))
        records += [
            Meeting(character=other, other=id, scenes=draw(st.integers(1, 5))) for other in draw(some) if other < id
        ]
    for index, id in enumerate(SITUATIONS):
        public = draw(st.integers(0, 7)) == 7
        records.append(
            Situation(
                id=id,
                statement=id,
                importance=draw(st.sampled_from([0.1, 0.3, 0.6, 0.9])),
                truth="true" if public else draw(st.sampled_from(["true", "false", "true", "past", "later", "open"])),
                public=public,
                involves=draw(some),
                concerns=draw(some),
                slot="" if public else draw(st.sampled_from(["", "", "slot"])),
                contradicts=()
                if public
                else tuple(
                    each.id
                    for each in records[-1 - index :]
                    if isinstance(each, Situation) and not each.public and draw(st.booleans())
                ),
            )
        )
    for situation in [each for each in records if isinstance(each, Situation) and not each.public]:
        for character in draw(st.lists(st.sampled_from(PEOPLE), unique=True)):
            stance = draw(st.sampled_from(["believes", "suspects", "disbelieves", "knows"][: 3 + situation.true]))
            confidence = 1.0 if stance == "knows" else draw(st.sampled_from([0.3, 0.6, 0.7, 0.9, 1.0]))
            records.append(Stance(character=character, situation=situation.id, stance=stance, confidence=confidence))
    return records


@pytest.fixture(scope="module")
def empty(engine):
    return engine._wiring.catalogue.begin(f"w{uuid4().hex}", [])


@settings(max_examples=150)
@given(records=worlds(), cast=st.lists(st.sampled_from(PEOPLE), unique=True), limit=st.integers(1, 4))
def test_cypher_agrees_with_the_formulas(empty, records, cast, limit):
    # Ceilings must keep up as stances come, one change at a time.
    first = [each for each in records if not isinstance(each, Stance) or each.situation not in SITUATIONS[-2:]]
    parts = [first, *([each for each in records[len(first) :] if each.situation == id] for id in SITUATIONS[-2:])]
    changes = [Pending("import", "Generated", Edits(put=tuple(part))) for part in parts]

    def weigh(editor):
        for change in changes:
            editor.apply(change)
        return editor.threads(Rules(), cast), editor.threads(Rules(), cast, limit)

    every, top = empty.suppose(weigh)
    assert {thread.id: thread.weight for thread in every} == pytest.approx(
        weights(Snapshot(records), cast or PEOPLE), abs=1e-6
    )
    assert [thread.weight for thread in every] == sorted((thread.weight for thread in every), reverse=True)
    assert top == every[:limit]


def test_a_worked_example(lighthouse):
    """Rusk has no idea: 0.9 · 0.7. Maren believes the lie: 1.6 · 0.5 · 0.5. Pell does too, but has no stake: 0.8 · 0.05."""
    first = lighthouse.gaps()[0]
    assert (first.id, first.weight) == ("light-out", pytest.approx(0.63 + 0.4 + 0.04))
    assert [(gap.type, gap.other) for gap in first.gaps] == [
        ("awareness", "Captain Rusk"),
        ("belief", "Maren Ostby"),
        ("belief", "Pell Harker"),
    ]
    assert first.gaps[0].holder == "Isolde Dace"


def test_gaps_for_one_character_include_those_where_they_are_a_bystander(lighthouse):
    found = {thread.id: thread.weight for thread in lighthouse.gaps(about=["Isolde"])}
    assert set(found) == {"oil-sold", "empty-hold"}
    assert found.items() <= {thread.id: thread.weight for thread in lighthouse.gaps()}.items()


def test_the_constants_are_settings(lighthouse):
    heavier = lighthouse._stored.read(lambda view: view.threads(Rules(belief_gap=1.0), limit=1))
    assert heavier[0].weight == pytest.approx(0.63 + 0.8 + 0.08)
