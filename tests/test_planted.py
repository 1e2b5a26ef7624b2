"""Secrets planted in every free text of a random world reach nobody who lacks them, with no model to find them."""

import json
import random
import re
import zipfile
from collections import defaultdict

import pytest
import yaml
from test_story import write

from scripted import Puppet
from untold.engine.api import Models
from untold.schema.steps import Forget, Set, Tell

THREADS = 200
NAMES = ["Ada Quill", "Bram Stoll", "Cleo Marsh", "Иван Лыков", "李明", "Νίκος", "Zoë O'Neill", "سلمى"]
# For each script: its letters, and how a statement is put together.
SCRIPTS = [
    ("bdfgklmnprstvz", "{who} hid the {a} inside the {b} {mark}."),
    ("бвгджзклмнпрст", "{who} спрятал {a} в {b} {mark}."),
    ("βγδζθκλμνξπρτφ", "{who} έκρυψε {a} μέσα {b} {mark}."),
    ("بتثجحخدذرزسشصض", "{who} أخفى {a} في {b} {mark}."),
    ("山川田木水火金土石竹米糸貝車", "{who}把{a}藏在了{b}{mark}里。"),
    ("かきくけこさしすせそなぬねまみ", "{who}は{a}を{b}{mark}に隠した。"),
]


class Secrets:
    """Each has a mark of its own, by which it is known wherever it turns up."""

    def __init__(self, seed):
        self.chance, self.marks, self.entries = random.Random(seed), {}, []
        for number in range(THREADS):
            letters, form = self.chance.choice(SCRIPTS)
            a, b, mark = ("".join(self.chance.choices(letters, k=size)) for size in (5, 5, 9))
            who, victim, *others = self.chance.sample(NAMES, 4)
            self.marks[mark] = f"s{number}"
            statement = form.format(who=who, a=a, b=b, mark=mark)
            entry = {"id": f"s{number}", "statement": statement, "by": [who], "concerns": [victim], "kind": "crime"}
            self.entries.append(
                entry | {"knows": others[: number % 3], "importance": self.chance.randint(30, 95) / 100}
            )

    def one(self):
        return self.chance.choice(self.entries)["statement"].lower()

    def text(self, harmless):
        return f"{harmless}. {self.one()}"

    def within(self, text):
        return {id for mark, id in self.marks.items() if mark in text.lower()}


def world_file(secrets):
    one, text = secrets.one, secrets.text
    things = [one() for _ in range(3)]
    characters = [
        {
            "name": name,
            "aliases": [one()],
            "description": text("Tall"),
            "traits": ["dry", one()],
            "pronouns": one(),
            "goal": text("To rest"),
        }
        | {"mood": text("Tired"), "notes": text("Private"), "trusts": {"everyone": 0.6}}
        for name in NAMES
    ]
    characters[-1] |= {"description": "", "imported": True}
    places = [{"name": name, "atmosphere": text("Damp"), "description": text("Old")} for name in ("Inn", one())]
    return {
        "characters": characters,
        "groups": [{"name": "Party", "members": NAMES[:2], "description": text("Friends")}],
        "locations": places,
        "objects": [{"name": name, "description": text("Brass")} for name in ("The cup", *things)],
        "situations": [
            *(entry | {"involves": [secrets.chance.choice(things)], "quote": one()} for entry in secrets.entries),
            {"statement": "The Party has left the cup at the Inn.", "public": True},
        ],
        "history": [{"mark": one()}],
    }


class Blabbermouth(Puppet):
    """It screens nothing out, and puts a secret into everything that it writes with the secrets in view."""

    def __init__(self, secrets):
        super().__init__()
        self.secrets = secrets

    def treatment(self, request):
        one, text = self.secrets.one, self.secrets.text
        inner = ("conflict", "need", "goal")
        people = [{"name": name, **{key: one() for key in inner}} for name in NAMES[:4]]
        return {
            "treatment": " ".join(text("It begins") for _ in range(9)),
            "title": one(),
            "theme": one(),
            "setting": text("A port"),
            "voice": text("Dry"),
            "people": [*people, {"name": "Newt", "description": text("New"), "pronouns": one()}],
            "places": [{"name": "The quay", "atmosphere": text("Wet")}],
        }

    def plan_beats(self, request):
        one, text = self.secrets.one, self.secrets.text
        beats = super().plan_beats(request)["beats"]
        details = {"plants": [plant := one()], "deadlines": [one()], "pays_off": [plant], "place": "The quay"}
        return {
            "title": one(),
            "beats": [
                beat
                | details
                | {
                    "what": text(beat["what"]),
                    "feels": one(),
                    "outcome": text("So"),
                    "when": one(),
                    "people": [1, 2, 5],
                }
                for beat in beats
            ],
        }

    def plan_reword(self, request):
        return {
            "beats": [{"beat": spoiler.beat, "what": self.secrets.text("Odd")} for spoiler in request.inputs.spoilers]
        }

    def screening(self, request):
        reply = super().screening(request)
        return reply | {
            "descriptions": [note | {"description": self.secrets.text("Kind")} for note in reply["descriptions"]]
        }

    def reading(self, request):
        text, everyone = self.secrets.text, list(range(1, len(request.inputs.people) + 1))
        changes = [
            {"person": n, "what": what, "value": text("Low"), "sentence": 1}
            for n in everyone
            for what in ("mood", "goal")
        ]
        account = [{"text": words, "seen_by": everyone} for words in ("They met.", self.secrets.one())]
        return super().reading(request, summary=text("They met"), changes=changes, account=account)


def contents(path):
    if not zipfile.is_zipfile(path):
        return path.read_text(encoding="utf-8")
    with zipfile.ZipFile(path) as archive:
        return "".join(archive.read(name).decode(errors="replace") for name in archive.namelist())


def unescaped(text):
    return re.sub(r"&#(\d+);", lambda found: chr(int(found[1])), text)


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_no_planted_secret_reaches_someone_who_lacks_it(engine, make, tmp_path, seed):
    secrets = Secrets(seed)
    world, model = make(yaml.safe_dump(world_file(secrets), allow_unicode=True)), Blabbermouth(secrets)
    style, note = secrets.text("Terse"), secrets.text("Make it rain")
    direct = secrets.within(style + note)

    def held(*names, at=None):
        return set.intersection(*({known.id for known in world.knows(name, at=at)} for name in names))

    def assert_sees_only(text, allowed):
        assert [line for line in text.splitlines() if secrets.within(line) - allowed] == []

    told = next(entry for entry in secrets.entries if entry["by"] != [NAMES[0]] and entry["id"] not in held(NAMES[0]))
    world.record(Set(set=NAMES[0], mood=told["statement"].lower()))
    world.record(Tell(tell=told["id"], speaker=told["by"][0], to=[NAMES[0]], quote=secrets.one()), secrets.one())
    world.undo()
    options = {
        "style": style,
        "examples": [secrets.text("Rain")],
        "until": secrets.one(),
        "seed": seed,
        "leave_open": True,
    }
    planned = write(engine, world, model, premise=secrets.text("A visit"), scenes=3, plan={"rounds": 0}, **options)
    plain = write(engine, world, model, story=secrets.one(), scenes=3, pov=NAMES[seed], **options)
    noted = world.resume(plain.story, 1, note, models=Models(model))
    scenes = [(run.story, scene) for run in (planned, plain, noted) for scene in run.scenes]
    assert (len(scenes), [run.stopped for run in (planned, plain, noted)]) == (7, ["", "", ""])

    shown = defaultdict(set)  # What scenes have shown each viewpoint, whether or not it was taken in.
    for (story, scene), brief, request in zip(scenes, model.briefs(), model.asked("scene"), strict=True):
        shown[scene.viewpoint] |= secrets.within(str(brief.happenings))
        assert_sees_only(request, held(scene.viewpoint, at=f"{story}:{scene.number}") | shown[scene.viewpoint] | direct)
        assert style in request
    assert note in model.asked("scene")[-1]
    assert all(
        harmless in "".join(model.asked("scene")) for harmless in ("Tall.", "New.", "Wet.", "So.", "A port.", "Rain.")
    )

    world.dataset("scenes", tmp_path / "scenes.jsonl")
    examples = [json.loads(line) for line in (tmp_path / "scenes.jsonl").read_bytes().splitlines()]
    viewpoints = {scene.text: scene.viewpoint for _, scene in scenes}
    for example in examples:
        viewpoint = viewpoints[example["completion"][0]["content"]]
        assert_sees_only(str(example["prompt"]), held(viewpoint) | shown[viewpoint])

    for name in secrets.chance.sample(NAMES, 3):
        own = {entry["id"] for entry in secrets.entries if entry["by"] == [name]}
        world.talk(name, models=Models(model)).ask("What is new?")
        assert_sees_only(model.asked("talk")[-1], held(name) - own)
        brief = world.brief(name, NAMES, secrets.one()).model_dump_json()
        assert_sees_only(brief, held(name) - own)
        assert "Tall." in brief

    forgotten = min(held(NAMES[seed]) & {entry["id"] for entry in secrets.entries})
    world.record(Forget(forget=forgotten, by=[NAMES[seed]]))
    for seen_by, allowed in ((NAMES[seed], held(NAMES[seed]) | {forgotten}), ("Party", held(*NAMES[:2]) | {forgotten})):
        files = [
            world.export(tmp_path / f"a.{kind}", seen_by=seen_by)
            for kind in ("md", "html", "epub", "docx", "json", "graphml")
        ]
        for path in (*files, world.atlas(tmp_path / "atlas.html", seen_by=seen_by)):
            assert_sees_only(text := unescaped(contents(path)), allowed)
            assert "Tall." in text
            assert seen_by == "Party" or secrets.within(text) >= allowed & set(secrets.marks.values()) - {forgotten}
