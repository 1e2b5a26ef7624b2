"""The floor finds a restatement of a secret with no model, and lets everything else pass."""

from pathlib import Path

import pytest
import yaml

from untold.engine.sight.floor import restatements
from untold.engine.world.snapshot import Snapshot
from untold.schema.names import fold
from untold.schema.records import Entity, Situation

PEOPLE = ["Corwin Dace", "Bob", "Cora", "Pim", "Teo", "Pell", "Ivan", "Hans", "李明", "Marta", "Will Turner", "Emma", "Viola", "Tom"]  # fmt: skip
CASES = yaml.safe_load((Path(__file__).parent.parent / "benchmarks" / "screening.yaml").read_bytes())


def found(secret, text, about=None, people=PEOPLE):
    """The parts of a text that restate a secret."""
    situation = Situation(id="secret", statement=secret, guise="Cesario" if "Cesario" in secret else None)
    guise = Situation(id="guise", statement="A guise.", guise="Cesario", by=("viola",))
    names = Snapshot([*(Entity(id=fold(name), kind="character", name=name) for name in people), guise]).names
    return {text[tag.start : tag.end] for tag in restatements(text, about and fold(about), [situation], names)}


@pytest.mark.parametrize(
    ("secret", "about", "text"),
    [
        ("Corwin is going blind.", None, "corwin is going blind"),
        ("Corwin is going blind.", None, "CORWIN IS GOING BLIND."),
        ("Corwin is going blind.", "Corwin Dace", "A keeper, slowly going blind."),
        ("Corwin is going blind.", "Corwin Dace", "Corwin is blind."),
        ("Corwin is going blind.", None, "This is Dace's room. He is going blind."),
        ("Cora is a vampire.", "Cora", "She is secretly a vampire."),
        ("Cora killed the cook with a hatchet.", "Cora", "With a hatchet, she killed the cook."),
        ("Bob poisoned Lord Grey with arsenic.", "Bob", "Afraid that they will learn he poisoned Lord Grey"),
        ("Bob poisoned Lord Grey with arsenic.", None, "This is where the butler poisoned Lord Grey with arsenic."),
        ("Bob poisoned Tom with arsenic.", None, "Bob poisoned Tom."),
        ("Pim is Teo's son.", "Pim", "The son of Teo, and proud of it."),
        ("Emma forged the will.", "Emma", "SHE FORGED THE WILL."),
        ("Cesario is really Viola.", None, "Viola goes about as Cesario."),
        ("bob hid the knife. cora saw the blood.", None, "Bob hid the knife. Cora saw the blood."),
        ("Bob hid the knife. Cora saw the blood.", "Cora", "She saw the blood."),
        ("Ivan отравил старую графиню мышьяком.", "Ivan", "Это он отравил старую графиню мышьяком."),
        ("Ivan отравил старую графиню.", "Ivan", "Это он отравил её, старой графине на горе."),
        ("Hans hat den Grafen vergiftet.", "Hans", "Den Grafen hat er vergiftet."),
        ("Marta robó el dinero de la iglesia.", "Marta", "Fue ella quien robo el dinero de la iglesia."),
        ("李明毒死了老爷。", "李明", "管家。是他毒死老爷的。"),
        ("李明が主人を毒殺した。", None, "実は李明が主人を毒殺したのだ。"),
        ("Ο Pim έκλεψε το δαχτυλίδι.", None, "ο pim ΈΚΛΕΨΕ ΤΟ ΔΑΧΤΥΛΊΔΙ"),
        ("سرق Pim الخاتم الذهبي.", None, "يقال إنه سرق Pim الخاتم الذهبي أمس"),
        ("It was him.", None, "Yes, it was him."),
    ],
)
def test_a_restatement_is_found(secret, about, text):
    assert found(secret, text, about)


@pytest.mark.parametrize(
    ("secret", "about", "text"),
    [
        ("Corwin is going blind.", "Corwin Dace", "He goes round each night to draw the blinds."),
        ("Corwin is going blind.", "Emma", "Her mother is going blind."),
        ("Corwin is going blind.", "Corwin Dace", "He turns a blind eye. His mother is going blind."),
        ("Cora is a vampire.", "Cora", "She once saw a vampire."),
        ("Bob poisoned Lord Grey with arsenic.", "Bob", "Butler to Lord Grey for thirty years."),
        ("Cora killed the cook with a hatchet.", None, "Some say that Bob killed the cook with a hatchet."),
        ("Pim is Teo's son.", "Pim", "A fisherman's son."),
        ("Tom is not the miller's son.", "Tom", "The miller's son."),
        ("Tom keeps the key in the flour jar.", "Tom", "He keeps the keys."),
        ("Pell sells the Board's lamp oil to the fishing boats.", "Pell", "He carries the Board's lamp oil up from the fishing boats."),
        ("Cesario is really Viola.", None, "Cesario pours the tea."),
        ("Hans hat den Grafen vergiftet.", "Hans", "Er hat den Grafen zwanzig Jahre gefahren."),
        ("Marta es la hija del alcalde.", "Marta", "Es la criada del alcalde."),
        ("李明在一个没有月亮的晚上放火烧了旧粮仓。", "李明", "他是磨坊的主人，一个不爱说话的老人。"),
    ],
)  # fmt: skip
def test_shared_words_are_no_restatement(secret, about, text):
    assert not found(secret, text, about)


def test_only_the_sentence_that_restates_it_is_found():
    assert found("Cora killed the cook.", "A maid. She killed the cook. She hums.", "Cora") == {"She killed the cook."}


@pytest.mark.parametrize("language", CASES)
def test_no_harmless_description_is_lost(language):
    cases = CASES[language]
    people = [name for name, field, *_ in (*cases["spoilers"], *cases["harmless"]) if field != "atmosphere"]
    for name, _, text, _ in cases["harmless"]:
        assert not any(found(secret["statement"], text, name, people) for secret in cases["secrets"]), text
