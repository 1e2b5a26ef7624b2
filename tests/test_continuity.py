"""Checking a writer's text: what is found, what the model is shown, and what is paid for again."""

import json
import threading
from uuid import uuid4

import pytest
from test_manuscripts import BOOK

from scripted import Puppet, filler, gullible, served
from scripted.checking import shown
from untold.engine.api import Models, Untold, load_settings, typed_manuscript
from untold.schema.errors import InputError, ModelError
from untold.schema.options import StoryOptions
from untold.schema.progress import Notice

RAILWAY, TRAIN = "The town had no railway station.", "Ada caught the train from the town station."


def check(engine, text, world=None, model=None, **options):
    text = typed_manuscript(text) if isinstance(text, str) else text
    options.setdefault("alone", not world)
    return engine.check(text, world and world.name, models=Models(model or Puppet()), **options)


def novel(count=12, paragraphs=14, **extra):
    """Chapters of about 1,000 tokens. `c3="..."` adds a paragraph to the middle of chapter 3."""

    def chapter(number):
        text = [filler(number * 100 + index, 5) for index in range(paragraphs)]
        text.insert(paragraphs // 2, extra.get(f"c{number}", ""))
        return "\n\n".join([f"# Chapter {number}", *filter(None, text)])

    return "\n\n".join(map(chapter, range(1, count + 1)))


def kinds(checked):
    return [finding.kind for finding in checked.findings]


def judged(model):
    """The headings of what was marked to be checked, leaving out the exam."""
    excerpts = (excerpt for inputs in model.inputs("slips") for excerpt in inputs.excerpts)
    return [excerpt.heading for excerpt in excerpts if excerpt.to_check and excerpt.heading]


@pytest.fixture
def empty(make):
    return make({"objects": ["A pen"]})


def test_a_finding_quotes_both_passages_and_offers_a_mend(engine, empty):
    before = empty.log()
    (found,) = check(engine, BOOK, empty).findings
    assert (found.kind, found.chapter, found.line, found.sure) == ("leak", "Chapter 2", 13, "certain")
    assert found.quote == 'David Harrow said, "What a pity he forged the old will."'
    assert found.evidence == 'Chapter 3, line 19: Silas Crane said, "I forged the old will."'
    assert (found.mend, empty.log()) == ("It was mended.", before)
    engine.read(typed_manuscript(BOOK), empty.name, models=Models(Puppet()))
    assert check(engine, BOOK, empty).findings == (found,)


def test_what_is_not_confirmed_is_not_shown(engine):
    done = check(engine, f"{RAILWAY}\n\nIn a dream, Ada caught the train.", model=(model := Puppet()))
    assert (done.findings, done.judged, len(model.inputs("rulings"))) == ((), 1, 1)


def test_a_short_book_is_shown_whole_and_a_long_one_by_what_bears_on_it(engine):
    check(engine, novel(6), model=(model := Puppet()))
    assert [inputs.whole for inputs in model.inputs("slips")[1:]] == [True, True]
    done = check(engine, novel(30, c2=RAILWAY, c29=TRAIN), model=(model := Puppet()))
    assert [(found.chapter, found.evidence[:9]) for found in done.findings] == [("Chapter 29", "Chapter 2")]
    assert not model.inputs("slips")[-1].whole
    assert max(request.size for request in model.requests) < 17_000


@pytest.mark.parametrize(
    ("first", "later", "found"),
    [
        ("Ada's eyes were grey.", "Ada Quill's eyes were brown.", ["detail"]),
        ("Ada's eyes were grey.", "Ada's eyes were pale grey.", []),
        ("Ada's eyes were grey.", "Ada's eyes were now brown.", []),
        ("Ada's eyes were grey.", "Bram's eyes were brown.", []),
        ("Ada took the brass key.", "Bram held the brass key.", ["object"]),
        ("Ada took the brass key.", "Bram took the brass key.", []),
        ("Ada was 30 years old.", "Ada was 28 years old.", ["detail"]),
        ("Ada was 30 years old.", "Ada was 48 years old.", []),
        ("The year was 1950. Ada was 30 years old.", "The year was 1960. Ada was 45 years old.", ["detail"]),
        ("The year was 1950. Ada was 30 years old.", "The year was 1940. Ada was 20 years old.", []),
        ("Captain Rusk fell dead.", "Captain Rusk walked in.", ["dead"]),
        ("Captain Rusk fell dead.", "Captain Rusk had liked the place.", []),
        ("It rained.", "It was Monday, 3 June 1987.", ["time"]),
        ("It rained.", "It was Wednesday, June 3rd, 1987.", []),
        ("It was Monday the 3rd of June.", "It was Friday the 6th of June.", ["time"]),
        ("It was Monday the 3rd of June.", "It was Thursday the 6th of June.", []),
        ("It was Monday.", "The next morning, Wednesday, it rained.", ["time"]),
        ("It was Monday.", "The next morning was Tuesday.", []),
    ],
)
def test_code_finds_what_it_can_prove(engine, first, later, found):
    assert kinds(check(engine, novel(2, 2, c1=first, c2=later))) == found


def test_the_bible_is_evidence_and_findings_lead_to_its_people_and_facts(engine, make):
    world = make("""
        characters: [{name: Ada Quill, aliases: [Addie], description: She has black hair.}, {name: Old Tam, status: dead}]
        situations: [{id: rails, statement: The town has no railway., public: true}]
    """)
    done = check(engine, f"Addie shook her red hair.\n\n{TRAIN}\n\nOld Tam walked in.", world)
    assert [(found.kind, found.evidence) for found in done.findings] == [
        ("detail", "The world: Ada Quill: She has black hair."),
        ("rule", "The world: The town has no railway. Everyone knows it."),
        ("dead", "The world: Old Tam is dead when the book begins."),
    ]
    rows = world.query("MATCH (f:Finding {world: $world})-[:FLAGS]->(n) RETURN f.kind + ' ' + n.id AS edge").rows
    assert {row["edge"] for row in rows} == {"detail ada quill", "rule ada quill", "rule rails", "dead old tam"}
    world.remove("Old Tam")
    assert engine.findings(world.name) == list(done.findings)


def test_who_knows_what_is_as_of_the_moment_asked_for(engine, lighthouse):
    text = 'Maren Ostby said, "Corwin is going blind."'
    assert kinds(check(engine, text, lighthouse)) == ["leak"]
    lighthouse.record({"tell": "going-blind", "from": "Isolde", "to": ["Maren"]})
    assert kinds(check(engine, text, lighthouse)) == []
    assert kinds(check(engine, text, lighthouse, at=1)) == ["leak"]


def test_a_chapter_is_checked_against_those_that_the_world_has_read(engine, empty):
    engine.read(typed_manuscript(f"# One\n\n{RAILWAY} {filler(1)}"), empty.name, "Rails", Models(Puppet()))
    (found,) = check(engine, TRAIN, empty).findings
    assert found.evidence == f"rails, One: {RAILWAY}"


@pytest.mark.parametrize("chapter", [1, 10, 20])
def test_after_an_edit_only_it_is_judged_and_against_both_sides(engine, chapter):
    extra = {"c5": RAILWAY, "c15": TRAIN, "c12": "Bram combed his red hair."}
    (found,) = check(engine, novel(20, **extra)).findings
    assert check(engine, novel(20, **extra)).usage.calls == 0
    edited = novel(20, **extra, **{f"c{chapter}": "Bram was proud of his black hair."})
    done = check(engine, edited, model=(model := Puppet()))
    assert judged(model) == [f"Chapter {chapter}"]
    assert [(each.kind, each.id == found.id) for each in done.findings] == [("detail", False), ("rule", True)]
    assert done.usage.calls <= 4


def test_a_finding_outlasts_an_edit_beside_it_and_goes_when_mended_or_explained(engine):
    (found,) = check(engine, novel(c2=RAILWAY, c11=TRAIN)).findings
    blind = Puppet(slips=[{"faults": []}] * 2)
    assert [each.id for each in check(engine, novel(c2=f"{RAILWAY} It rained.", c11=TRAIN), model=blind).findings] == [
        found.id
    ]
    excuse = "A new town station had been built for the train, as Ada explained."
    assert check(engine, novel(c2=RAILWAY, c6=excuse, c11=TRAIN)).findings == ()
    assert kinds(check(engine, novel(c2=RAILWAY, c11=TRAIN))) == ["rule"]
    assert check(engine, novel(c2=RAILWAY)).findings == ()


def test_cutting_an_explanation_or_moving_a_chapter_has_what_rests_on_it_judged_again(engine):
    extra = {"c1": "Bram had black hair.", "c11": "Bram combed his red hair."}
    assert check(engine, novel(**extra, c6="Bram dyed and combed his hair.")).findings == ()
    assert kinds(check(engine, novel(**extra))) == ["detail"]
    chapters = novel(**extra).split("# ")
    chapters.insert(9, chapters.pop(3))
    check(engine, "# ".join(chapters), model=(model := Puppet()))
    assert (judged(model), model.inputs("jottings")) == (["Chapter 3"], [])


def test_a_new_fact_in_the_bible_is_all_that_is_judged(engine, empty):
    assert check(engine, novel(c7=TRAIN), empty).findings == ()
    empty.add("fact", "The town has no railway station.", {"public": True})
    done = check(engine, novel(c7=TRAIN), empty, model := Puppet())
    assert ([found.chapter for found in done.findings], judged(model), done.usage.calls) == (["Chapter 7"], [], 2)


def test_loose_ends_are_remarks_apart(engine):
    worked = {f"c{number}": "Bram worked hard." for number in (1, 2, 3)}
    done = check(engine, novel(**worked, c4="Ada vowed revenge on the miller."))
    assert (done.findings, [(each.kind, each.chapter) for each in done.remarks]) == (
        (),
        [("person", "Chapter 3"), ("plant", "Chapter 4")],
    )
    later = {"c10": "Bram waved.", "c11": "Ada kept the vow, and had revenge on the miller."}
    assert check(engine, novel(**worked, c4="Ada vowed revenge on the miller.", **later)).remarks == ()


def screenplay(tmp_path, *scenes):
    path = tmp_path / f"{uuid4().hex}.fountain"
    path.write_text("\n\n".join(f"INT. ROOM {number} - DAY\n\n{text}" for number, text in enumerate(scenes, 1)))
    return path


def test_someone_may_be_last_heard_of_in_a_cue(engine, tmp_path):
    scenes = [f"{filler(number, 8)}\n\nBram worked hard." for number in range(3)]
    scenes += [f"{filler(3, 8)}\n\nBRAM\nGood night.", *(filler(number, 8) for number in range(4, 9))]
    (remark,) = check(engine, screenplay(tmp_path, *scenes)).remarks
    assert (remark.kind, remark.quote) == ("person", "Good night.")


def test_a_screenplay_that_the_world_has_is_shown_with_its_speakers(engine, empty, tmp_path):
    engine.read(screenplay(tmp_path, f"{filler(1, 8)}\n\nBRAM\n{RAILWAY}"), empty.name, models=Models(Puppet()))
    (found,) = check(engine, TRAIN, empty, model := Puppet()).findings
    assert found.evidence.endswith(f": {RAILWAY}")
    assert f"BRAM: {RAILWAY}" in model.asked("slips")[-1]


@pytest.mark.parametrize("template", ["jottings", "slips", "rulings"])
@pytest.mark.parametrize("reply", ["No idea.", "{}", {"notes": [], "faults": [], "rulings": []}])
def test_a_part_that_could_not_be_judged_is_named_and_tried_again(engine, template, reply):
    if isinstance(reply, dict):
        note, slip = {"about": "a", "aspect": "b", "fact": "c"}, {"why": "", "against": 1, "kind": "time"}
        reply = reply | {"notes": [note | {"sentence": 9999}], "faults": [slip | {"sentence": 9999}]}
    text, exam = novel(c1=f"{RAILWAY} {TRAIN}"), [None] if template == "slips" else []
    done = check(engine, text, model=Puppet(**{template: [*exam, reply, reply, reply, ...]}))
    assert 0 < done.judged < done.parts
    assert done.unjudged[0].startswith("Chapter 1, line 3 to Chapter")
    done = check(engine, text, model=(model := Puppet()))
    assert (done.judged, done.unjudged, kinds(done)) == (done.parts, (), ["rule"])
    assert "Chapter 12" not in judged(model)


def test_a_stop_keeps_what_was_paid_for_and_leaves_no_ledger(engine, empty):
    def fail(request):
        raise ModelError("The server went away.")

    first = check(engine, novel(), model=Puppet(slips=[None, None, fail]))
    assert (first.cause, 0 < first.judged < first.parts) == ("failure", True)
    second = check(engine, novel(), model=(model := Puppet()))
    assert (second.judged, len(judged(model)), model.inputs("jottings")) == (12, 12 - first.judged, [])
    assert empty.query("MATCH (n) WHERE n.world STARTS WITH 'check' RETURN count(n) AS n").rows == ({"n": 0},)


def test_a_check_whose_answers_cannot_be_kept_finds_the_same(engine):
    (kept := engine.settings.untold_home / "readings.sqlite").mkdir()
    try:
        assert kinds(check(engine, "Ada's eyes were grey.\n\nAda's eyes were brown.")) == ["detail"]
    finally:
        kept.rmdir()


def test_it_says_what_it_expects_before_it_spends(engine):
    said, model = [], Puppet()
    with Untold(load_settings(), lambda progress: said.append((progress, len(model.requests)))) as listening:
        assert check(listening, novel(), model=model, dry_run=True).usage.calls == 0
        done = check(listening, novel(), model=model)
    assert [calls for notice, calls in said if isinstance(notice, Notice) and "should take" in notice.text] == [0]
    assert done.usage.calls <= done.expected.calls
    assert check(engine, novel(), dry_run=True).expected.calls == 0


def test_parts_are_asked_about_at_once_but_never_past_a_budget(engine):
    together, model = threading.Barrier(2, timeout=30), Puppet()
    model.at_once = 2
    model.script["jottings"] = [lambda request: (together.wait(), model.jottings(request))[1]] * 2
    assert check(engine, novel(6), model=model).judged == 6
    model.script.clear()
    done = engine.check(typed_manuscript(novel(30)), alone=True, models=Models(model, max_tokens=20_000))
    assert (done.cause, done.usage.prompt_tokens + done.usage.completion_tokens <= 20_000) == ("budget", True)


def test_a_small_window_is_never_overrun(engine):
    model = Puppet()
    model.window = 4096
    assert kinds(check(engine, novel(c2=RAILWAY, c11=TRAIN), model=model)) == ["rule"]
    assert max(request.size + request.max_tokens for request in model.requests) <= 4096


def test_text_stays_text_in_a_search(engine):
    hostile = 'She wrote AND OR NOT (x* y~ "z" +world:other \\ [a TO b] /re/ 雨が降った ' + "long" * 9000 + "."
    assert check(engine, novel(c1=hostile, c12=f"{hostile} Ada worked {hostile}")).judged >= 12


def test_marks_are_kept_with_the_world_and_travel_with_it(engine, empty, tmp_path):
    text = f"{BOOK}\n{RAILWAY} {TRAIN}"
    leak, rule = check(engine, text, empty).findings
    edited = text.replace("sat alone.", "sat quite alone.\n\n\n")
    assert check(engine, edited, empty, ignore=[leak.id], meant=[rule.id.upper()]).findings == ()
    engine.import_files([empty.export(tmp_path / "world.zip")], copy := uuid4().hex)
    for name in (empty.name, empty.fork(uuid4().hex).name, copy):
        assert [found.mark for found in check(engine, text, engine.world(name)).ignored] == ["ignored", "meant"]
    engine.mark([leak.id], "open", empty.name)
    assert check(engine, text, empty).findings == (leak,)
    check(engine, text.replace("What a pity he", "Nobody"), empty)
    assert [found.id for found in engine.findings(empty.name)] == [rule.id]


def test_with_no_world_marks_are_kept_at_home_with_those_of_earlier_versions(engine, empty):
    (found,) = check(engine, text := f"{RAILWAY} Cleo caught the train.").findings
    (engine.settings.untold_home / "ignored-0a1b2c3d.txt").write_text(f"00000000\n{found.id}", encoding="utf-8")
    assert [check(engine, text, world).ignored[0].mark for world in (None, empty)] == ["ignored", "ignored"]
    assert check(engine, text, meant=[found.id]).ignored[0].mark == "meant"
    engine.mark([found.id], "open", empty.name)
    assert check(engine, text).findings == check(engine, text, empty).findings == (found,)


def test_the_current_world_counts_only_if_the_book_is_of_it(engine, lighthouse):
    def world_for(text):
        return check(engine, text, alone=False).world

    engine.use(lighthouse.name)
    strangers = "Then Ada met Bram, and Cleo met Dov. " * 10
    assert world_for("Then Maren met Corwin.") == world_for("Pell Harker slept.") == lighthouse.name
    assert {world_for(text) for text in (BOOK, "Then Maren slept.", f"{strangers} So did Maren and Pell.")} == {None}
    assert check(engine, "Then Maren met Corwin.", alone=True).world is None
    engine.read(typed_manuscript(rain := f"It rained. {filler(3)}"), lighthouse.name, models=Models(Puppet()))
    assert world_for(rain) == lighthouse.name
    with pytest.raises(InputError, match="checked alone"):
        check(engine, BOOK, lighthouse, alone=True)


@pytest.mark.parametrize("weak", [{"faults": []}, "No idea.", "everything"])
def test_a_weak_model_never_gives_a_clean_bill(cli, lighthouse, weak):
    def everything(request):
        return {"faults": [{"why": "", "sentence": number, "against": 1, "kind": "time"} for number in shown(request)]}

    model = Puppet(slips=[everything if weak == "everything" else weak] * 3, study=[gullible] * 9)
    with served(model) as (url, _):
        arguments = ("check", "--world", lighthouse.name, "--model", "weak", "--json")
        result = cli(*arguments, input="Pell sat.", status=2, env={"OPENAI_BASE_URL": url})
    assert json.loads(result.stdout) == []
    assert "too weak to judge" in result.stderr


def test_what_a_weak_model_finds_is_called_unconfirmed(engine, make):
    world = make({"characters": ["Ada", {"name": "Old Tam", "status": "dead"}]})
    text = 'Ada sat down.\n\n"Tea?" said Old Tam.\n\nIt was Monday, 3 June 1987.'
    done = check(engine, text, world, Puppet(slips=[{"faults": []}] * 2))
    assert [(found.kind, found.sure) for found in done.findings] == [("dead", "unconfirmed"), ("time", "unconfirmed")]


def test_the_commands(cli, empty, tmp_path, monkeypatch):
    (folder := tmp_path / "book").mkdir()
    (folder / "1.md").write_text(f"# One\n\n{RAILWAY}", encoding="utf-8")
    (folder / "2.md").write_text(f"# Two\n\nIt rained.\n\n{TRAIN}", encoding="utf-8")
    world = ("--world", empty.name)
    with served() as (url, seen):
        monkeypatch.setenv("OPENAI_BASE_URL", url)
        command = ("check", folder, *world, "--model", "puppet")
        assert ("2 scenes would take about 3 calls" in cli(*command, "--dry-run").stdout, seen) == (True, [])
        (found,) = json.loads(cli(*command, "--json", status=1).stdout)
        assert set(found) >= {"id", "kind", "chapter", "line", "quote", "evidence", "message", "sure", "mend"}
        assert f"Two, line 5: {TRAIN} can't be.  [rule {found['id']}, certain]" in cli(*command, status=1).stdout
        line = cli(*command, "--lines", status=1).stdout
        assert (line.startswith(f"{folder / '2.md'}:5: warning: "), line.count("\n")) == (True, 1)
        assert cli("findings", *world, "--lines").stdout == line
        cli("findings", *world, "--meant", found["id"])
        assert not cli(*command).stdout.strip()
        assert "certain, meant]" in cli("findings", *world, "--all").stdout
        assert "should end in .docx or .html" in cli(*command, "-o", tmp_path / "out.pdf", status=1).stderr


def _with_slips(engine, world, model, **options):
    """The first scene says that there is no railway, and the drafts of the second catch a train."""
    openings = [f"{filler(1, 50)} {RAILWAY}", options.pop("first", TRAIN), options.pop("again")]
    model.script["scene"] = [
        *(lambda request, text=text: f"{model.scene(request)}\n\n{text}" for text in openings),
        ...,
    ]
    said = []
    rules = engine.settings.rules.model_copy(update={"memory_tokens": options.pop("memory")})
    with Untold(engine.settings.model_copy(update={"rules": rules}), said.append) as writing:
        run = writing.write(StoryOptions(scenes=4, seed=1, no_plan=True, **options), world.name, Models(model))
    return run.scenes, [notice.text for notice in said if isinstance(notice, Notice)]


def test_the_gate_judges_a_draft_against_the_pages_that_its_writer_was_not_shown(engine, lighthouse):
    scenes, _ = _with_slips(engine, lighthouse, model := Puppet(), again="Ada walked.", memory=600, pov="Maren")
    (fault,) = model.inputs("scene")[2].redraft.faults
    assert (fault.quote, fault.against, scenes[1].text[-11:]) == (TRAIN, RAILWAY, "Ada walked.")


def test_the_gate_confirms_every_slip_of_a_draft(engine, lighthouse):
    dreams = " ".join(f"In dream {number}, Ada caught the train." for number in range(4))
    options = {"first": f"{dreams} {TRAIN}", "again": "Ada walked.", "memory": 600, "pov": "Maren"}
    scenes, _ = _with_slips(engine, lighthouse, Puppet(), **options)
    assert scenes[1].text.endswith("Ada walked.")


def test_a_slip_that_comes_back_is_told_and_never_costs_the_scene(engine, lighthouse):
    scenes, said = _with_slips(engine, lighthouse, Puppet(), again=TRAIN, memory=600, pov="Maren")
    assert scenes[1].text.endswith(TRAIN)
    assert f"This stands, but may go against an earlier page: {TRAIN} {RAILWAY}" in said


def test_the_gate_spends_nothing_more_while_the_writer_sees_the_whole_story(engine, lighthouse):
    _with_slips(engine, lighthouse, model := Puppet(), again="", memory=12_000, pov="Maren")
    assert model.inputs("slips") == []
