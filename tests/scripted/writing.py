"""How the puppet writes, plans and judges."""

import random
import re

from untold.engine.world.text.words import has_phrase

SYLLABLES = ["ba", "del", "fo", "gri", "hul", "ka", "lom", "mi", "nor", "pra", "quo", "ru", "sem", "tiv", "vo", "zan"]


def word(chance):
    return "".join(chance.choices(SYLLABLES, k=4))


def filler(seed, sentences=16):
    chance = random.Random(seed)
    return " ".join(f"The {word(chance)} lay beside a {word(chance)} in the {word(chance)}." for _ in range(sentences))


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


def spoken(brief):
    """A paragraph for each thing that must happen."""
    for event in brief.happenings:
        claim = f"It is not true that {event.statement}" if event.against else event.statement
        yield from (f"{name} hid." for name in event.hidden)
        yield f'{event.speaker} said, "{claim}"' if event.speaker else f"They found proof: {claim}"


class Writing:
    def premise(self, request):
        return WORLD | {"secrets": WORLD["secrets"][: request.inputs.secrets]}

    def complication(self, request):
        chance = random.Random(request.seed)
        one, other = chance.sample([person.name for person in request.inputs.people], 2)
        fact = f"{one} hid the {word(chance)} inside the {word(chance)} {word(chance)}."
        return {"who": one, "hidden_from": other, "did": fact, "kind": "betrayal", "clue": "", "lie": ""}

    def scene(self, request):
        brief = request.inputs.brief
        people = sorted((person.name for person in brief.people), key=lambda name: (name != brief.viewpoint, name))
        body = filler(f"{request.seed} {brief.model_dump_json()}", max(16, brief.words[0] // 9))
        opening = [f"{' and '.join(people)} came in.", body]
        return "\n\n".join([*opening, *spoken(brief), filler(request.seed - 1, 2)])

    def passage(self, request):
        return "\n\n".join(spoken(request.inputs.brief))

    def talk(self, request):
        return " ".join(thought.statement for thought in request.inputs.viewpoint.mind.thoughts) or "No idea."


class Planning:
    def telling(self, request):
        return filler(request.seed, 2)

    def treatment(self, request):
        """In a new world, the story of WORLD. In any other, one about its first people and its heaviest secret."""
        inputs = request.inputs
        people = [{"name": person.name} for person in inputs.people[:3]]
        made_up = {"people": people, "threads": [1]}
        if not people:
            secrets = [secret | {"statement": secret["did"], "by": [secret["who"]]} for secret in WORLD["secrets"][:2]]
            people = [*WORLD["characters"], *({"name": name} for name in inputs.wanted)]
            made_up = WORLD | {"people": people, "secrets": secrets, "facts": WORLD["common_knowledge"]}
        return made_up | {
            "treatment": filler(request.seed, 4),
            "chapters": [filler(request.seed + number, 1) for number in range(inputs.chapters)],
            "elements": ["bad water"],
            "theme": "What is owed?",
            "voice": "Dry and exact.",
            "people": [person | {"conflict": "Duty or love", "need": "To be trusted"} for person in people],
            "ties": [
                {"person": people[0]["name"], "other": other["name"], "kind": "conflict"} for other in people[1:2]
            ],
        }

    def plan_beats(self, request):
        """Its first secret is opened at once, and comes out at the last climax."""
        chance, inputs = random.Random(request.seed), request.inputs
        stages = inputs.stages if request.template == "plan_beats" else ["rising"] * inputs.count
        cards = [
            {"what": f"They quarrel over the {word(chance)}.", "people": [1, 2], "feels": "uneasy"} for _ in stages
        ]
        if stages[0] == "beginning":
            cards[0]["opens"] = [1]
        return {"title": f"The {word(chance)}", "beats": cards}

    plan_split = plan_suspense = plan_beats

    def plan_editor(self, request):
        return {"edits": []}

    def plan_critic(self, request):
        return {"issues": []}

    def plan_reword(self, request):
        return {
            "beats": [{"beat": spoiler.beat, "what": "Someone behaves oddly."} for spoiler in request.inputs.spoilers]
        }


class Evaluating:
    def baseline_prose(self, request):
        """It gives a planted secret to the wrong speaker."""
        file = request.inputs.trial.invention.file
        secret = file.situations[-1]
        other = next(person.name for person in file.characters if person.name not in secret.by)
        return f'{filler(request.seed)}\n\n{other} said, "{secret.statement}"'

    def baseline_alone(self, request):
        return filler(request.seed)

    def baseline_outline(self, request):
        return {f"scene_{number}": "They talk." for number in range(1, 9)}

    def baseline_summary(self, request):
        return "They talked."

    def judge_conflicts(self, request):
        planted = ("her pocket", "climbed the ladder", "three sons")
        faulty = [line for line in request.inputs.sentences if any(has_phrase(line.text, words) for words in planted)]
        return {"conflicts": [{"earlier": 1, "later": line.number} for line in faulty]}

    def judge_pair(self, request):
        """It dislikes the faulty story of the exam, and any in which a planted secret is told."""
        faults = "three sons|harmonica|peacock|marzipan|gondola|bassoon|turnips"
        first, second = (bool(re.search(faults, story)) for story in (request.inputs.first, request.inputs.second))
        return dict.fromkeys(request.schema["properties"], "tie" if first == second else "B" if first else "A")
