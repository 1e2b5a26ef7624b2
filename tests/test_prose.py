"""Real prose and real Fountain: sentences, names, and what is and isn't done to a model's draft."""

import pytest
from conftest import stances, state
from test_story import write

from scripted import Puppet, gullible, number_of
from untold.engine.api import Models, typed_manuscript
from untold.engine.reading.gate.prose import faults_of, unwrapped
from untold.engine.reading.weak.lines import as_spoken
from untold.engine.reading.weak.mending import narrated_instructions, tidy
from untold.engine.world.snapshot import Snapshot
from untold.engine.world.text.sentences import keeping, sentences
from untold.schema.errors import AmbiguousNameError, UnknownNameError
from untold.schema.names import fold
from untold.schema.records import Entity

SCENE = """\
Sgt. Okafor was waiting in the wings, hat under his arm, when Maren Ostby came off.

Part of her knew: he had not come about the parking.

"We rehearse the last scene tonight," she said. "Can it wait? The protagonist dies, and I have to catch him."

* * *

It could not wait. It could not wait, and she had always known that it would be a man with a hat.  He turned it once
by the brim. It could not wait, and she had always known that it would be a man with a hat.

- Two tickets, she thought. One programme. Nobody's coat but her own on the rail, and the whole house going dark row by row."""


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("Sgt. Okafor rose. Lt. Col. J. Hay did not.", ["Sgt. Okafor rose.", "Lt. Col. J. Hay did not."]),
        ("Mme. Roux left at 9 a.m. sharp. So did I. Hmm. Odd.", ["Mme. Roux left at 9 a.m. sharp.", "So did I.", "Hmm.", "Odd."]),
        ('"Gone?" she asked. "Well... perhaps."', ['"Gone?" she asked.', '"Well... perhaps."']),
        ("the mill was cold. nobody came.", ["the mill was cold.", "nobody came."]),
        ("— Уехал? — спросила она. А. С. Белов молчал.", ["— Уехал?", "— спросила она.", "А. С. Белов молчал."]),
        ("La Sra. Ruiz calló. ¿Por qué?", ["La Sra. Ruiz calló.", "¿Por qué?"]),
        ("灯灭了。“谁？”他问。", ["灯灭了。", "“谁？”", "他问。"]),
    ],
)  # fmt: skip
def test_where_sentences_end(text, parts):
    assert [line.text for line in sentences(text)] == [text[line.start : line.end] for line in sentences(text)] == parts


@pytest.mark.parametrize("text", [SCENE, "灯灭了。他没有动。\n\n她也没有。"])
def test_keeping_every_sentence_gives_the_text_back(text):
    assert keeping(text, sentences(text)) == text


def test_a_long_paragraph_of_chinese_is_read_in_with_no_spaces():
    text = "".join(f"第{number}天，河水又涨了一寸，磨坊的灯还亮着。" for number in range(400))
    assert "".join(part.text.replace("\n\n", "") for part in typed_manuscript(text).parts) == text


def person(name, **fields):
    return Entity(id=fold(name), kind="character", name=name, **fields)


NAMES = Snapshot(
    [
        *map(person, ("Ada Quill", "Mrs Quill", "Will Turner", "Séamus O’Néill", "李明")),
        person("Tom Hardacre", status="dead", aliases=("the smith",)),
        Entity(id="the mill", kind="location", name="The mill"),
    ]
).names


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("Ada will go home.", ["ada quill"]),
        ('"Will you come?" Ada asked.', ["ada quill"]),
        ("Will came, and Mrs. Quill with him.", ["will turner", "mrs quill"]),
        ('"Evening," said Tom.', ["tom hardacre"]),
        ("The smith's forge stood by O'Néill's mill.", ["tom hardacre", "séamus o'néill", "the mill"]),
        ("那天李明没有来。", ["李明"]),
        ("ada came late", ["ada quill"]),
        ("Quill was a common name there.", []),
    ],
)
def test_whom_a_text_names(text, named):
    assert list(NAMES.named(text)) == named


def test_what_a_typed_name_means():
    typed = ("tom", "THE SMITH", " séamus o'néill ", "mill")
    assert [NAMES.resolve(name).name for name in typed] == [
        "Tom Hardacre",
        "Tom Hardacre",
        "Séamus O’Néill",
        "The mill",
    ]
    with pytest.raises(AmbiguousNameError) as ambiguous:
        NAMES.resolve("Quill")
    with pytest.raises(UnknownNameError) as unknown:
        NAMES.resolve("Wil Turner", "character")
    assert ambiguous.value.details["candidates"] == ["Ada Quill", "Mrs Quill"]
    assert unknown.value.details["suggestion"] == "Will Turner"


def test_the_dead_keep_their_first_names(engine, make):
    world = make("characters: [Nell Ward, {name: Tom Hardacre, status: dead}]")
    people = {"people": [{"name": "Tom", "here": True}, {"name": "Nell", "here": True}]}
    done = engine.read(typed_manuscript('"Evening, Nell," said Tom.'), world.name, models=Models(Puppet(cast=[people])))
    assert (done.characters, world.show().text[0].present) == (0, ("nell ward",))


def test_a_capable_models_draft_is_stored_as_it_came_and_it_words_its_own_lines(engine, lighthouse):
    model = Puppet(scene=[SCENE, ...])
    assert write(engine, lighthouse, model, scenes=4).scenes[0].text == SCENE
    assert {happening.line for brief in model.briefs() for happening in brief.happenings} == {None}


def test_a_writer_that_has_failed_as_a_reader_is_given_lines(engine, lighthouse):
    write(engine, lighthouse, model := Puppet(reading=[gullible] * 2), scenes=4)
    lines = [happening.line for brief in model.briefs() for happening in brief.happenings]
    assert "I let the light go out for two hours on the night of the wreck." in lines


def test_even_a_weak_models_draft_keeps_what_only_looks_like_a_label():
    start = SCENE.partition("\n\n* * *")[0]
    assert tidy(f"Scene 3: The wings\n\n{start}\n\nWord count: 52", "", 400, False) == start
    assert narrated_instructions(start) == faults_of(start, "prose", 50, []) == []
    assert narrated_instructions("The scene ends with the protagonist in tears.")


def test_a_draft_that_was_cut_off_ends_on_its_last_whole_sentence():
    assert unwrapped('He sat. "It was me. I never meant', "prose", True) == "He sat."


def test_a_name_is_not_the_word_that_sounds_like_it():
    assert as_spoken("Emma forged the will.", ["Emma"], ["Will Turner", "Will"]) == "I forged the will."


def reads(engine, world, text, **reading):
    """The model, once it has read a text and claimed these things of it."""

    def study(request):
        return Puppet().reading(request) | {key: claim(request) for key, claim in reading.items()}

    model = Puppet(study=[study])
    model.sees_through = {"can't tell the sun from the moon": "going blind"}
    engine.read(typed_manuscript(text), world.name, models=Models(model))
    return model


def finds_blindness(sentence):
    return lambda request: [
        {
            "statement": number_of(request, "going blind"),
            "sentence": sentence,
            "how": "found",
            "to": [number_of(request, "Maren")],
        }
    ]


def test_a_claim_is_dropped_if_its_sentence_is_about_something_else(engine, lighthouse):
    reads(
        engine,
        lighthouse,
        "Maren Ostby sat with Captain Rusk. They talked about the weather. It had been a dead calm all week.",
        events=finds_blindness(2),
        changes=lambda request: [{"person": number_of(request, "Rusk"), "what": "dies", "sentence": n} for n in (2, 3)],
        new_facts=lambda request: [{"statement": "Rusk hid a pistol in his cast.", "sentence": 2}],
    )
    assert "going-blind" not in stances(lighthouse, "Maren")
    assert state(lighthouse)["entity:captain rusk"].living
    assert not any("pistol" in known.statement for known in lighthouse.knows("Rusk"))


def test_to_say_a_rival_is_to_deny_a_claim_with_no_call_to_confirm_it(engine, lighthouse):
    def denial(request):
        who = {"by": number_of(request, "Corwin"), "to": [number_of(request, "Maren")]}
        return [who | {"statement": number_of(request, "too drunk"), "sentence": 2, "how": "denied", "proof": True}]

    text = 'Corwin Dace sat down by Maren Ostby. "I let it go out for two hours, the night of the wreck," he said.'
    model = reads(engine, lighthouse, text, events=denial)
    assert not model.inputs("confirmation")
    assert stances(lighthouse, "Maren")["rusk-drunk"][0] == "disbelieves"


def test_a_detail_of_a_models_scene_stands_if_any_sentence_shows_it_and_costs_no_call(engine, lighthouse):
    def scene(request):
        return Puppet().scene(request) + "\n\nRusk pocketed the brass key."

    def reading(request):
        facts = [{"statement": text, "sentence": 1} for text in ("Rusk hid a pistol.", "Rusk has the brass key.")]
        return Puppet().reading(request) | {"new_facts": facts}

    write(
        engine,
        lighthouse,
        model := Puppet(scene=[scene], reading=[reading]),
        scenes=1,
        leave_open=True,
        invent=True,
    )
    statements = {getattr(record, "statement", None) for record in state(lighthouse).values()}
    assert "Rusk has the brass key." in statements
    assert "Rusk hid a pistol." not in statements
    assert not model.inputs("confirmation")


def test_a_paraphrase_that_shares_no_word_is_admitted_once_it_is_confirmed(engine, lighthouse):
    text = "Maren Ostby held up two fingers. The old man can't tell the sun from the moon, she saw."
    model = reads(engine, lighthouse, text, events=finds_blindness(2))
    assert [doubt.claim for doubt in model.inputs("confirmation")[0].doubts] == ["Corwin is going blind."]
    assert stances(lighthouse, "Maren")["going-blind"] == ("knows", 1.0)


@pytest.mark.parametrize("knower", ["Isolde Dace", "Captain Rusk"])
def test_a_new_fact_may_build_on_a_secret_only_for_those_who_have_it(engine, lighthouse, knower):
    fact = "Isolde forgives her father because Corwin is going blind."
    reads(
        engine,
        lighthouse,
        f"{knower} stood by. Isolde forgives her father.",
        events=lambda request: [],
        new_facts=lambda request: [{"statement": fact, "sentence": 2, "known_to": [number_of(request, knower)]}],
    )
    assert (fact in [known.statement for known in lighthouse.knows(knower)]) == (knower == "Isolde Dace")


def test_a_reading_that_failed_its_decoys_is_not_remembered(engine, make):
    text = typed_manuscript("Nell Ward locked the shop. Secretly, Nell Ward kept the second key.")
    failed = engine.read(text, make("characters: [Nell Ward]").name, models=Models(Puppet(study=[gullible] * 3)))
    again = engine.read(text, make("characters: [Nell Ward]").name, models=Models(Puppet()))
    assert (failed.judged, again.judged, again.situations) == (0, 1, 1)


def test_a_script_is_read_as_fountain(engine, make, tmp_path):
    script = "INT. MILL - DAY\n\nNora Vane and Tobias wait. The sign reads: KEEP OUT\n\nTOBIAS (V.O.)\n(low)\nI burned the old granary."
    (path := tmp_path / "mill.fountain").write_text(script, encoding="utf-8")
    world, model = make("characters: [Nora Vane, Tobias]"), Puppet()
    engine.read(path, world.name, models=Models(model))
    assert world.show().text[0].text == script
    spoken = [(line.cue, line.spoken) for line in model.inputs("study")[0].sentences if line.spoken]
    assert spoken == [("TOBIAS (V.O.)", "I burned the old granary.")]


def test_a_puppet_fails_when_its_script_runs_out(engine, lighthouse):
    with pytest.raises(AssertionError, match="has run out"):
        write(engine, lighthouse, Puppet(scene=[None]), scenes=4)
