"""Scripted models, for tests and benchmarks. They answer from the request alone."""

import json
import random
import re
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from untold.engine.llm.model import Reply, Request

SYLLABLES = ["ba", "del", "fo", "gri", "hul", "ka", "lom", "mi", "nor", "pra", "quo", "ru", "sem", "tiv", "vo", "zan"]


def word(chance):
    return "".join(chance.choices(SYLLABLES, k=4))


def filler(seed, sentences=16):
    chance = random.Random(seed)
    return " ".join(f"The {word(chance)} lay beside a {word(chance)} in the {word(chance)}." for _ in range(sentences))


def numbered(text, heading):
    block = re.search(rf"^{heading}.*\n((?:\d+\. .*\n)*)", text, re.M)[1]
    return {line.partition(". ")[2]: int(line.partition(".")[0]) for line in block.splitlines()}


def gist(statement):
    """The end of a statement, which is the same in anyone's mouth."""
    return " ".join(statement.split()[-2:])


WORLD = {
    "title": "The Salt Road",
    "setting": "A caravan town at the edge of a salt flat.",
    "characters": [
        {"name": "Ada Quill", "description": "A surveyor.", "goal": "To map the flat"},
        {"name": "Bram Stoll", "description": "An innkeeper.", "goal": "To be left in peace"},
        {"name": "Cleo Marsh", "description": "A drover.", "goal": "To buy camels"},
    ],
    "places": [{"name": "The inn", "atmosphere": "Smoke"}, {"name": "The flat", "atmosphere": "Glare"}],
    "common_knowledge": ["The last caravan leaves on Sunday."],
    "secrets": [
        {"who": who, "hidden_from": hidden_from, "did": fact, "kind": kind, "clue": clue, "lie": lie}
        for who, hidden_from, fact, kind, clue, lie in [
            (
                "Bram",
                "Ada",
                "Bram poisoned the northern well last spring.",
                "crime",
                "The tin cup",
                "A drought spoiled the water.",
            ),
            ("Cleo", "Ada", "Cleo moved the boundary stones by night.", "betrayal", "The shovel", ""),
            ("Ada", "Cleo", "Ada forged her surveying licence.", "identity", "The seal", ""),
            ("Bram", "Cleo", "Bram waters the brandy he sells.", "deception", "The funnel", ""),
            ("Cleo", "Bram", "Cleo owes money to bandits.", "danger", "The knotted cord", ""),
            ("Cleo", "Ada", "Cleo buried silver under the chapel floor.", "possession", "The rubbing", ""),
        ]
    ],
}


class Puppet:
    """A capable model that does just what it is asked. `script` gives replies to use first, by template."""

    name = "puppet"

    def __init__(self, **script):
        self.script = {template: list(replies) for template, replies in script.items()}
        self.requests = []

    def asked(self, template):
        return [f"{each.system}\n{each.user}" for each in self.requests if each.template == template]

    def complete(self, request):
        self.requests.append(request)
        queued = self.script.get(request.template)
        answer = (queued.pop(0) if queued else None) or getattr(self, request.template)
        answer = answer(request) if callable(answer) else answer
        if isinstance(answer, Reply):
            return answer
        text = answer if isinstance(answer, str) else json.dumps(answer)
        if request.on_text:
            request.on_text(text)
        return Reply(text, request.size, len(text) // 4)

    def premise(self, request):
        return WORLD | {"secrets": WORLD["secrets"][: int(re.search(r"(\d+) secrets\.", request.user)[1])]}

    def complication(self, request):
        chance = random.Random(request.seed)
        one, other = chance.sample(re.findall(r"^- ([^.]+)\.", request.user.partition("Established:")[0], re.M), 2)
        fact = f"{one} hid the {word(chance)} inside the {word(chance)} {word(chance)}."
        return {"who": one, "hidden_from": other, "did": fact, "kind": "betrayal", "clue": "", "lie": ""}

    def scene(self, request):
        people = re.findall(r"^- ([^.]+)\.", re.search(r"People here:\n((?:- .*\n)+)", request.user)[1], re.M)
        lines = [f"{' and '.join(people)} came in.", filler(request.seed + len(request.user))]
        for line, claim in re.findall(r'^(.*)in these or like words: "(.*)"$', request.user, re.M):
            speaker = re.search(rf"({'|'.join(people)}) (?:say|admits|confesses|shows|tells)", line)
            if "overhears" in line:
                lines.append(f"{line.partition(',')[0]} hid.")
            lines.append(f'{speaker[1]} said, "{claim}"' if speaker else f"They found proof: {claim}")
        return "\n\n".join([*lines, filler(request.seed - 1, 2)])

    def passage(self, request):
        return re.search(r"roughly: (.*)", request.user)[1]

    def plan_cast(self, request):
        people = [{"person": each, "conflict": "Duty or love", "need": "To be trusted"} for each in (1, 2)]
        ties = [{"person": 1, "other": 2, "kind": "conflict"}]
        return {"elements": ["bad water"], "theme": "What is owed?", "people": people, "ties": ties}

    def plan_beats(self, request):
        chance = random.Random(request.seed)
        count = int(re.search(r"exactly (\d+)", request.user)[1])
        beats = [
            {"what": f"They quarrel over the {word(chance)}.", "people": [1, 2], "feels": "uneasy"}
            for _ in range(count)
        ]
        return {"beats": beats}

    plan_split = plan_suspense = plan_beats

    def plan_editor(self, request):
        return {"edits": []}

    def plan_critic(self, request):
        return {"issues": []}

    def baseline_prose(self, request):
        """It gives a planted secret to the wrong speaker."""
        secret, holder = re.findall(r"^- (.*) \(Secret, known only to (.*)\.\)", request.user, re.M)[-1]
        other = next(name for name in re.findall(r"^- ([^.]+)\.", request.user, re.M) if name != holder)
        return f'{filler(request.seed)}\n\n{other} said, "{secret}"'

    def baseline_outline(self, request):
        return {f"scene_{number}": "They talk." for number in range(1, 9)}

    def baseline_summary(self, request):
        return "They talked."

    def judge_conflicts(self, request):
        faulty = re.findall(r"\[(\d+)\] [^\[]*(?:her pocket|climbed the ladder|three sons)", request.user)
        return {"conflicts": [{"earlier": 1, "later": int(number)} for number in faulty]}

    def judge_pair(self, request):
        """It dislikes the faulty story of the exam, and any in which a planted secret is told."""
        faults = [
            bool(re.search("three sons|harmonica|peacock|marzipan|gondola|bassoon|turnips", each))
            for each in request.user.split("Story B:")
        ]
        return dict.fromkeys(request.schema["properties"], "tie" if faults[0] == faults[1] else "AB"[faults[0]])

    def talk(self, request):
        return " ".join(re.findall(r"^- ([^(\n]*)", request.user.partition("mind:")[2], re.M)) or "No idea."

    def cast(self, request):
        """Those in the first sentence are there. "NAME, called ALIAS," introduces someone, and "In PLACE," a place."""
        text = request.user.partition("Passage:\n")[2]
        opening = text.partition(".")[0]
        known = {
            line.partition(".")[0].partition(" (")[0].removesuffix(", dead"): number
            for line, number in numbered(request.user, "Known people").items()
        }
        people = [
            {"name": name, "known": number, "here": name in opening} for name, number in known.items() if name in text
        ]
        people += [
            {"name": name, "also_called": [alias], "here": True}
            for name, alias in re.findall(r"([A-Z]\w+ [A-Z]\w+), called (\w+),", text)
        ]
        place = "".join(re.findall(r"[Ii]n the (\w+),", opening))
        timing = (
            "meanwhile" if text.startswith("Meanwhile") else "flashback" if text.startswith("Years before") else "later"
        )
        return {
            "people": people,
            "place": place,
            "timing": timing,
            "voice": "Third person, terse",
            "language": "English",
        }

    def study(self, request, **extra):
        """Also: "Secretly, NAME ..." is a secret, "NAME claimed that ..." a claim, and "In truth, not: ..." a contradiction."""
        people, statements = numbered(request.user, "People"), numbered(request.user, "Statements")
        answer = self.reading(request) | {"faults": [], "new_facts": []}
        if "Nell Garside" in people:  # The exam.
            used = {"statement": statements["Nell has mortgaged the mill."], "sentence": 3, "how": "used", "by": 2}
            bridge = statements["The only bridge was washed away last spring."]
            return answer | {"events": [used], "faults": [{"kind": "contradiction", "about": bridge, "sentence": 6}]}

        def person(text):
            return next((number for name, number in people.items() if text.startswith(re.split(r" \(|,", name)[0])), 0)

        for number, line in re.findall(r"\[(\d+)\] ([^\[\n]*)", request.user):
            cited, line = {"sentence": int(number)}, line.strip()
            for event in (each for each in answer["events"] if each["sentence"] == int(number)):
                event |= {
                    "news": "Good heavens" in request.user,
                    "how": "ignored" if line.startswith("In truth") else event["how"],
                }
            if (fact := line.partition("Secretly, ")[2]) and fact not in statements:
                answer["new_facts"].append(
                    cited | {"statement": fact, "kind": "crime", "reach": "secret", "done_by": [person(fact)]}
                )
            if (fact := line.partition(" claimed that ")[2]) and fact not in statements:
                everyone = [number for name, number in people.items() if name.partition(" (")[0] in answer["summary"]]
                answer["new_facts"].append(
                    cited
                    | {
                        "statement": fact,
                        "kind": "crime",
                        "reach": "secret",
                        "said_by": person(line),
                        "known_to": everyone,
                        "done_by": [person(fact)],
                    }
                )
            if fact := line.partition("In truth, not: ")[2]:
                answer["faults"].append(cited | {"kind": "contradiction", "about": statements[fact]})
            if line.endswith("fell dead."):
                answer["changes"] = [cited | {"person": person(line), "what": "dies"}]
            if line.endswith("walked in."):
                answer["faults"].append(cited | {"kind": "dead", "about": person(line)})
        return answer | {"events": [each for each in answer["events"] if each["how"] != "ignored"]} | extra

    def reading(self, request, **extra):
        people = {name.partition(" (")[0]: number for name, number in numbered(request.user, "People").items()}
        scene = request.user.partition("Scene:\n")[2].partition("\nfirst:")[0]
        lines = {int(number): text.strip() for number, text in re.findall(r"\[(\d+)\] ([^\[]*)", scene)}
        there = [number for name, number in people.items() if name in lines[1]]
        unseen = [number for name, number in people.items() if f"{name} hid." in lines.values()]
        events = []
        for statement, index in numbered(request.user, "Statements").items():
            for number, line in lines.items():
                if gist(statement) in line:
                    by = next((each for name, each in people.items() if line.startswith(f"{name} said")), 0)
                    how = (("found", "disproved"), ("told", "denied"))[bool(by)]["not true" in line]
                    to = [each for each in there if each != by and each not in unseen]
                    claim = {"statement": index, "sentence": number, "how": how, "by": by, "to": to, "unseen": unseen}
                    events.append(claim | {"proof": "shows" in request.user})
        answers = {}
        for name in ("first", "second"):
            options = dict(
                re.findall(r"\(([ABC])\) (.*?)(?= \([ABC]\)|$)", re.search(rf"^{name}: .*", request.user, re.M)[0])
            )
            real = [letter for letter, text in options.items() if text in scene]
            answers[name] = (real or [letter for letter, text in options.items() if text == "Neither."])[0]
        return {**answers, "events": events, "summary": lines[1], **extra}


def gullible(request):
    """A reader that says yes to everything."""
    people = list(numbered(request.user, "People").values())
    claims = [
        {"statement": index, "sentence": 1, "how": "found", "to": people}
        for index in numbered(request.user, "Statements").values()
    ]
    return {
        "first": "A",
        "second": "A",
        "events": claims,
        "faults": [{"kind": "contradiction", "about": 1, "sentence": 1}],
    }


TEMPLATES = {
    "You design": "premise",
    "You add one": "complication",
    "You record": "reading",
    "You list": "cast",
    "You keep": "study",
    "You map": "plan_cast",
    "You plot": "plan_beats",
    "You add to": "plan_split",
    "You revise": "plan_editor",
    "You are a story editor": "plan_critic",
    "You are a novelist w": "scene",
    "You are a novelist.": "passage",
}


@contextmanager
def served(model=None, intercept=None):
    """An OpenAI-compatible server on loopback. `intercept(body)` may answer first, with a status and a body."""
    model = model or Puppet()
    seen = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            seen.append(body | {"authorization": self.headers["Authorization"]})
            status, answer = (intercept and intercept(body)) or (200, self.answer(body))
            streamed = isinstance(answer, str)
            self.send_response(status)
            self.send_header("Content-Type", "text/event-stream" if streamed else "application/json")
            self.send_header("retry-after-ms", "1")
            self.end_headers()
            self.wfile.write((answer if streamed else json.dumps(answer)).encode())

        def answer(self, body):
            system, user = (message["content"] for message in body["messages"])
            template = next((name for start, name in TEMPLATES.items() if system.startswith(start)), "talk")
            return completion(body, model.complete(Request(template, system, user, 1000, 0, body.get("seed", 0))).text)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.handle_error = lambda *_: None  # A client that was killed hangs up.
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/v1", seen
        finally:
            server.shutdown()


def completion(body, text, finish="stop", **message):
    part = {"role": "assistant", "content": text, **message}
    choice = {"index": 0, "finish_reason": finish, "delta" if body.get("stream") else "message": part}
    whole = {"id": "1", "object": "chat.completion", "created": 0, "model": "puppet", "choices": [choice]}
    return f"data: {json.dumps(whole)}\n\ndata: [DONE]\n\n" if body.get("stream") else whole
