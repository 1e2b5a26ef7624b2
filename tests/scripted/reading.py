"""How the puppet reads and screens. It understands a few fixed turns of phrase."""

import re
from typing import ClassVar

from untold.engine.reading.reader import NEITHER
from untold.engine.sight.screening import TEST_SECRET, TEST_SPOILER


def gist(statement):
    """The end of a statement, which is the same in anyone's mouth."""
    return " ".join(statement.split()[-2:])


def number_of(request, words):
    """The number of the person or the statement that has these words."""
    listed = ([person.name for person in request.inputs.people], request.inputs.statements)
    return next(number for some in listed for number, text in enumerate(some, 1) if words in text)


def _people(request):
    return {person.name: number for number, person in enumerate(request.inputs.people, 1)}


def _states(text, there):
    """From "NAME died in DATE.", "NAME hid the THING PLACE.", "NAME took the THING." and "NAME's DETAIL were VALUE."."""
    if found := re.fullmatch(r"(.+) died in (.+)\.", text):
        yield {"about": found[1], "what": "dead", "when": found[2], "known_to": there, "secret": True}
    if found := re.fullmatch(r".+ hid the (\w+ \w+) (.+)\.", text):
        yield {"about": found[1], "what": "place", "value": found[2], "known_to": there[:1], "secret": True}
    if found := re.fullmatch(r"(.+) took the (\w+ \w+)\.", text):
        yield {"about": found[2], "what": "holder", "value": found[1], "known_to": there}
    if found := re.fullmatch(r"(.+)'s (\w+) were (now )?(.+)\.", text):
        yield {"about": found[1], "what": found[2], "value": found[4], "changed": bool(found[3])}


class Reading:
    # The paraphrases that it sees through: words of a line, and words of the secret that they give away.
    sees_through: ClassVar = {}

    def screening(self, request):
        question = request.inputs.screening
        notes = [
            {"note": number, "description": f"A neighbour called {note.name}."}
            for number, note in enumerate(question.notes, 1)
        ]
        return {"spoilers": self.spoilers(question), "descriptions": notes}

    def spoilers(self, question):
        return [
            {"line": line.number, "gives_away": [number]}
            for text in question.texts
            for line in text.lines
            for said, meant in {**self.sees_through, TEST_SPOILER: TEST_SECRET}.items()
            for number, secret in enumerate(question.secrets, 1)
            if said in line.text and meant in secret
        ]

    def confirmation(self, request):
        doubts = enumerate(request.inputs.doubts, 1)
        pairs = {**self.sees_through, "fell dead": "dies"}.items()
        return {
            "shown": [
                n
                for n, doubt in doubts
                if any(said in doubt.sentence and meant in doubt.claim for said, meant in pairs)
            ]
        }

    def cast(self, request):
        """Those in the first sentence are there. "NAME, called ALIAS," introduces someone, and "In PLACE," a place.

        "It was DATE." dates it, and "TIME pass." ends it.
        """
        text = request.inputs.text
        opening = text.partition(".")[0]
        people = [
            {"name": name, "known": number, "here": name in opening}
            for name, number in _people(request).items()
            if name in text
        ]
        people += [
            {"name": name, "also_called": [alias], "here": True}
            for name, alias in re.findall(r"([A-Z]\w+ [A-Z]\w+), called (\w+),", text)
        ]
        place = "".join(re.findall(r"[Ii]n the (\w+),", opening))
        timing = "flashback" if text.startswith("Years before") else "later"
        return {
            "people": people,
            "place": place,
            "timing": timing,
            "date": "".join(re.findall(r"It was ([\w -]+)\.", text)),
            "then_passes": "".join(re.findall(r"(\w+ days) pass\.", text)),
            "voice": "Third person, terse",
            "language": "English",
        }

    def study(self, request, **extra):
        """Also: "Secretly, NAME ..." is a secret, "NAME claimed that ..." and "NAME swore that ..." are claims, and "In truth, not: ..." a contradiction."""
        people, statements, lines = _people(request), request.inputs.statements, request.inputs.sentences
        answer = self.reading(request) | {"faults": [], "new_facts": []}

        def person(text):
            return next((number for name, number in people.items() if text.startswith(name)), 0)

        answer["states"] = [
            state | {"sentence": line.number}
            for line in lines
            for state in _states(line.text, [n for name, n in people.items() if name in lines[0].text])
        ]
        for line in lines:
            cited, text = {"sentence": line.number}, line.text
            secret = cited | {"kind": "crime", "reach": "secret"}
            if (fact := text.partition("Secretly, ")[2]) and fact not in statements:
                answer["new_facts"].append(secret | {"statement": fact, "done_by": [person(fact)]})
            if (fact := text.partition(" claimed that ")[2]) and fact not in statements:
                there = [number for name, number in people.items() if name in lines[0].text]
                claim = {"statement": fact, "said_by": person(text), "known_to": there, "done_by": [person(fact)]}
                answer["new_facts"].append(secret | claim)
            if found := re.fullmatch(r"Since (.+), (.+)", text):
                answer["new_facts"].append(cited | {"statement": found[2], "because": number_of(request, found[1])})
            if (fact := text.partition(" swore that ")[2]) and fact not in statements:
                there = [number for name, number in people.items() if name in lines[0].text]
                answer["new_facts"].append(cited | {"statement": fact, "said_by": person(text), "known_to": there})
            if fact := text.partition("In truth, not: ")[2]:
                answer["faults"].append(cited | {"kind": "contradiction", "about": statements.index(fact) + 1})
            if text.endswith("fell dead."):
                answer["changes"] = [cited | {"person": person(text), "what": "dies"}]
            if text.endswith("walked in."):
                answer["faults"].append(cited | {"kind": "dead", "about": person(text)})
        events = [event for event in answer["events"] if not lines[event["sentence"] - 1].text.startswith("In truth")]
        return answer | {"events": events} | extra

    def reading(self, request, **extra):
        """Those in the first sentence are there. "NAME hid." listens unseen, and "NAME said" tells."""
        inputs, people = request.inputs, _people(request)
        lines, whole = inputs.sentences, " ".join(line.text for line in inputs.sentences)
        there = [
            number
            for name, number in people.items()
            if name in lines[0].text or any(name.upper() == line.cue for line in lines)
        ]
        unseen = [number for name, number in people.items() if f"{name} hid." in whole]
        events = []
        for index, statement in enumerate(inputs.statements, 1):
            for line in (line for line in lines if gist(statement) in line.text):
                by = next(
                    (
                        n
                        for name, n in people.items()
                        if line.text.startswith(f"{name} said") or name.upper() == line.cue
                    ),
                    0,
                )
                untrue = "not true" in line.text
                how = ("denied" if untrue else "told") if by else ("disproved" if untrue else "found")
                to = [number for number in there if number != by and number not in unseen]
                claim = {"statement": index, "sentence": line.number, "how": how, "by": by, "to": to, "unseen": unseen}
                events.append(claim | {"proof": "shows" in whole})
        answers = {}
        for name, options in (("first", inputs.first), ("second", inputs.second)):
            real = [option for option in options if option in " ".join(whole.split())]
            answers[name] = "ABC"[options.index(real[0] if real else NEITHER)]
        rider = {"spoilers": self.spoilers(inputs.screening)} if inputs.screening else {}
        return {**answers, "events": events, "summary": lines[0].text, **rider, **extra}


def gullible(request):
    """A reader that says yes to everything."""
    everyone = list(_people(request).values())
    claims = [
        {"statement": index, "sentence": 1, "how": "found", "to": everyone}
        for index in range(1, len(request.inputs.statements) + 1)
    ]
    return {
        "first": "A",
        "second": "A",
        "events": claims,
        "faults": [{"kind": "contradiction", "about": 1, "sentence": 1}],
    }
