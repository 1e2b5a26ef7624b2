"""Screenplays, as a third-party Fountain parser reads them."""

from conftest import stances
from screenplain.parsers import fountain
from screenplain.types import Dialog, Slug
from test_story import write

from scripted import Puppet, filler, gullible
from untold.engine.context import Context

FOUNTAIN = f"""```
FADE IN:

INT. KITCHEN - NIGHT

{filler(1)}

BANG. A POT FALLS.

**MAREN**
(dry)
Say it, Mr Dace. All of it.

CORWIN DACE (CONT'D)
I let the light go out for two hours on the night of the wreck.

The sign reads: KEEP OUT [[And about time.]]

CAPTAIN RUSK (V.O.)
At last.

CUT TO:
```"""

PROSE = f'{filler(2)}\n\n"Is that all?" Maren asked. She sat down.\n\nINT. was stencilled on the door.'


def parsed(world, tmp_path):
    with world.export(tmp_path / "play.fountain").open(encoding="utf-8") as file:
        play = list(fountain.parse(file))
    speeches = [(str(each.character), str(each.blocks[-1][1])) for each in play if isinstance(each, Dialog)]
    return [str(each.line) for each in play if isinstance(each, Slug)], speeches


def test_a_screenplay_is_stored_as_it_was_written_and_goes_through_the_same_gate(engine, lighthouse, tmp_path):
    model = Puppet(scene=[FOUNTAIN], reading=[gullible])
    write(engine, lighthouse, model, scenes=1, form="screenplay", leave_open=True)
    assert model.briefs()[0].form == "screenplay"
    assert lighthouse.show().text[0].text == FOUNTAIN.strip("`\n")
    assert stances(lighthouse, "Maren")["light-out"] == ("knows", 1.0)
    assert parsed(lighthouse, tmp_path) == (
        ["INT. KITCHEN - NIGHT"],
        [
            ("MAREN", "Say it, Mr Dace. All of it."),
            ("CORWIN DACE (CONT'D)", "I let the light go out for two hours on the night of the wreck."),
            ("CAPTAIN RUSK (V.O.)", "At last."),
        ],
    )


def test_a_capable_model_that_wrote_prose_is_asked_again_and_its_words_are_never_recast(engine, lighthouse):
    model = Puppet(scene=[PROSE, FOUNTAIN], reading=[gullible])
    write(engine, lighthouse, model, scenes=1, form="screenplay", leave_open=True)
    assert [fault.kind for fault in model.inputs("scene")[1].redraft.faults] == ["form"]
    assert lighthouse.show().text[0].text == FOUNTAIN.strip("`\n")


def test_a_weak_models_prose_still_becomes_scenes_and_speakers(engine, lighthouse, tmp_path, monkeypatch):
    monkeypatch.setattr(Context, "weak_writer", True)
    run = write(engine, lighthouse, Puppet(scene=[PROSE, ...]), scenes=4, form="screenplay")
    headings, speeches = parsed(lighthouse, tmp_path)
    assert len(headings) == len(run.scenes)
    assert speeches[0] == ("MAREN OSTBY", "Is that all?")
    assert ("CORWIN DACE", "Corwin let the light go out for two hours on the night of the wreck.") in speeches
