"""FossilWriter's ablations: the loop with one part taken away."""

import random
from dataclasses import replace

from untold.engine.planning.focus.outlook import Outlook
from untold.engine.planning.focus.pacing import Focus, pace
from untold.engine.planning.focus.staging import stagings
from untold.engine.planning.inventions import Invention
from untold.engine.reading.gate.admission import admit
from untold.engine.sight.brief import Briefing
from untold.engine.store.view import View
from untold.engine.story.drafting import Draft
from untold.engine.story.loop import Loop, Ready
from untold.schema.records import Role
from untold.schema.staging import Mindset, Redraft, Staging, Thought


class WithoutPerspectives(Loop):
    """The writer is shown every true situation, and nothing of who holds it."""

    def brief(self, view: View, outlook: Outlook, staging: Staging) -> Briefing:
        briefing = super().brief(view, outlook, staging)
        facts = [
            Thought(statement=each.statement, certainty="sure")
            for each in view.whole().situations.values()
            if each.true
        ]
        mind = Mindset(name="the narrator", goal="", mood="", thoughts=tuple(facts))
        minds = (*(each.model_copy(update={"thoughts": ()}) for each in briefing.brief.minds), mind)
        return replace(briefing, brief=briefing.brief.model_copy(update={"minds": minds}))


class RandomFocus(Loop):
    """Any thread and any move, with no weights and no pacing."""

    def candidates(self, view: View, outlook: Outlook, floor: float, resting: list[str]) -> list[Staging]:
        outlook = replace(outlook, threads=tuple(view.threads(outlook.rules)), snapshot=view.whole())
        ends = outlook.number >= outlook.story.target
        role: Role = "ending" if ends else "side" if outlook.recent else "hook"
        foci = [Focus(each.id, role, tells, "At random", ends) for each in outlook.threads for tells in (True, False)]
        found = [each for focus in foci if (pacing := pace(outlook, 0)) for each in stagings(outlook, pacing, focus)]
        return random.Random(outlook.story.seed + outlook.number).sample(found, min(len(found), 1))


class WithoutGate(Loop):
    """The first draft stands as it came. It is still read, so that the world moves on."""

    def draft(self, ready: Ready, seed: int) -> Draft:
        context, briefing = self.context, ready.briefing
        reply = context.writer.insist(
            "write",
            lambda attempt: context.writer.prose("scene", briefing.brief, Redraft(), seed + attempt, lambda _: None),
        )
        passage = replace(ready.passage, text=reply.text)
        return Draft(
            reply.text,
            admit(passage, context.reader.read(passage, briefing.snapshot, seed), briefing.snapshot, context.rules),
        )


def with_binary_edges(invention: Invention) -> Invention:
    """Each situation becomes an edge with two ends. It loses its other stakes, its clue and its rivals."""
    situations = [
        each.model_copy(update={"involves": (*each.concerns, *each.involves)[:1], "concerns": (), "contradicts": ()})
        for each in invention.file.situations
    ]
    return replace(invention, file=invention.file.model_copy(update={"situations": tuple(situations)}))
