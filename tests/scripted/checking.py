"""How the puppet checks continuity. It understands a few fixed turns of phrase."""

import re

_NOTED = {
    "eyes": r"(?P<about>.+)'s eyes were (?P<now>now )?(?P<value>.+)\.",
    "age": r"(?P<about>.+) was (?P<now>)(?P<value>\d+) years old\.",
    "date": r"(?P<about>)The year was (?P<now>)(?P<value>\d+)\.",
    "holder": r"(?P<value>.+) (?:(?P<now>took)|held) the (?P<about>.+)\.",
    "death": r"(?P<about>.+) fell dead(?P<now>)(?P<value>)\.",
    "promise": r"(?P<about>.+) vowed (?P<now>)(?P<value>.+)\.",
    "life": r"(?P<about>.+) worked (?P<now>)(?P<value>.+)\.",
}
_EXAM = {"my wages": "mortgaged the mill. When", "a cart rolled": "only bridge", "both fists": "in a sling"}


def shown(request, to_check=None):
    """The sentences of a request, by number."""
    excerpts = [excerpt for excerpt in request.inputs.excerpts if to_check in (None, excerpt.to_check)]
    return {line.number: line.text for excerpt in excerpts for line in excerpt.lines}


class Checking:
    # Words of a faulty sentence, words of the one that it goes against, and the kind.
    clashes = (
        ("pity he forged", "I forged", "leak"),
        (
            'said, "Corwin is going blind',
            "blind. When the book begins it is known to Corwin Dace and Isolde Dace, suspected",
            "leak",
        ),
        ("caught the train", "no railway", "rule"),
        ("red hair", "black hair", "detail"),
    )

    def jottings(self, request):
        return {
            "notes": [
                {"sentence": number, "aspect": aspect, "fact": text, "changed": bool(found["now"])}
                | {"about": found["about"], "value": found["value"]}
                for number, text in shown(request).items()
                for aspect, pattern in _NOTED.items()
                if (found := re.fullmatch(pattern, text))
            ]
        }

    def slips(self, request):
        """It finds its `clashes`, if one of the two is to be checked. A sentence with "dyed" explains anything."""
        lines, checked = shown(request), shown(request, to_check=True)
        faults = [
            {"why": f"{lines[one]} can't be.", "sentence": one, "against": other, "kind": kind}
            for said, meant, kind in (*self.clashes, *((*pair, "detail") for pair in _EXAM.items()))
            for one in lines
            for other in lines
            if said in lines[one] and meant in lines[other] and meant not in lines[one] and {one, other} & set(checked)
        ]
        excuses = [number for number, text in lines.items() if "dyed" in text]
        return {"faults": [], "explained_by": excuses} if excuses and faults else {"faults": faults}

    def rulings(self, request):
        """A dream is no fault, and nor is anything once a sentence has "explained"."""
        lines = shown(request)
        excused = any("explained" in text for text in lines.values())
        return {
            "rulings": [
                {"item": item, "verdict": "no" if excused or "dream" in lines[query.sentence] else "certain"}
                | {"mend": "It was mended."}
                for item, query in enumerate(request.inputs.queries, 1)
            ]
        }

    def loose_ends(self, request):
        """A vow is kept if anyone "kept the vow"."""
        kept = any("kept the vow" in text for text in shown(request).values())
        verdicts = ["no" if kept and "vowed" in query.why else "likely" for query in request.inputs.queries]
        return {"rulings": [{"item": item, "verdict": verdict} for item, verdict in enumerate(verdicts, 1)]}
