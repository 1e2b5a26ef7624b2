"""Relations, as they are and as each character sees them."""

import pytest
from conftest import state

from untold.schema.errors import InputError
from untold.schema.steps import Tell

FAMILY = """
characters: [Ada Quill, Bram, Cleo, Dov]
relations:
  - {who: Ada, is: Wife, of: Bram}
  - {who: Bram, is: husband, of: Ada}
  - {who: Ada, is: lover, of: Dov, secret: true}
  - {id: real-father, who: Dov, is: father, of: Cleo, knows: [Ada], slot: her father}
  - {who: Cleo, is: daughter, of: Bram, truth: false, believes: [Bram, Cleo], slot: her father}
  - {who: Dov, is: dentist, of: Bram}
"""


def seen(world, *eyes, **options):
    return {f"{each.who[0]} {each.relation} {each.of[0]}" for each in world.relations(*eyes, **options)}


def test_each_sees_their_own_family(make, cli):
    world = make(FAMILY)
    public = {"A wife B", "B spouse A", "D dentist B"}
    assert seen(world) == seen(world, "Ada") == public | {"A lover D", "D lover A", "D father C", "C child D"}
    assert seen(world, "Dov") == public | {"A lover D", "D lover A"}
    assert seen(world, "Cleo") == public | {"C daughter B", "B parent C"}
    world.record(Tell(tell="real-father", speaker="Ada", to=["Cleo"], proof=True))
    assert seen(world, "Cleo") == public | {"D father C", "C child D"}
    assert "B parent C" in seen(world, "Cleo", at=1)
    assert "Bram is Cleo's parent. (Untrue.)" in cli("relations", "Bram", "--world", world.name).stdout


def test_they_survive_an_export(make, engine, tmp_path):
    world = make(FAMILY)
    path, before = world.export(tmp_path / "family.yaml"), state(world)
    copy = make(path)
    assert [seen(copy, name) for name in ("Ada", "Bram", "Dov")] == [
        seen(world, name) for name in ("Ada", "Bram", "Dov")
    ]
    assert engine.import_files([path])[0].changed == 0
    assert before.items() <= state(world).items()


def test_nobody_is_their_own_father(make):
    with pytest.raises(InputError, match="their own father"):
        make("characters: [Dov]\nrelations: [{who: Dov, is: father, of: dov}]")
