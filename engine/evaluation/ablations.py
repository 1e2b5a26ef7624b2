"""FossilWriter's ablations: the loop with one part taken away."""

import random
from dataclasses import replace

from untold.engine.llm.prose import SceneInputs
from untold.engine.planning.focus.outlook import Outlook
from untold.engine.planning.focus.pacing import Focus, pace
from untold.engine.planning.focus.staging import stagings
from untold.engine.planning.inventions import Invention
from untold.engine.reading.weak.lines import with_lines
from untold.engine.sight.brief import Briefing
from untold.engine.sight.rule import Sight, worded
from untold.engine.store.view import View
from untold.engine.story.drafting import Draft
from untold.engine.story.loop import Loop
from untold.engine.story.ready import Ready
from untold.schema.records import Role
from untold.schema.sight import Mindset, Thought
from untold.schema.staging import Staging


class WithoutPerspectives(Loop):
    """The writer is shown every true situation, and nothing of who holds it."""

    def brief(self, ready: Ready) -> Briefing:
        briefing = super().brief(ready)
        sight = Sight(ready.briefer.secrets, {})
        true = [id for id, situation in sight.secrets.situations.items() if situation.true]
        facts = tuple(Thought(statement=sight.statement(id), certainty="sure") for id in true)
        minds = [mind.model_copy(update={"thoughts": ()}) for mind in briefing.brief.minds]
        narrator = Mindset(name=worded("the narrator"), thoughts=facts)
        return replace(briefing, brief=briefing.brief.model_copy(update={"minds": (*minds, narrator)}))


class RandomFocus(Loop):
    """Any thread and any move, with no weights and no pacing."""

    def candidates(self, view: View, outlook: Outlook, floor: float, resting: list[str | None]) -> list[Staging]:
        outlook = replace(outlook, threads=tuple(view.threads(outlook.rules)), snapshot=view.whole())
        ends = outlook.number >= outlook.story.target
        role: Role = "side" if outlook.recent else "hook"
        if ends:
            role = "ending"
        pacing = pace(outlook, 0)
        if not pacing:
            return []
        foci = [
            Focus(thread.id, role, discloses, "At random", ends)
            for thread in outlook.threads
            for discloses in (True, False)
        ]
        possible = [staging for focus in foci for staging in stagings(outlook, pacing, focus)]
        return random.Random(outlook.story.seed + outlook.number).sample(possible, 1) if possible else []


class WithoutGate(Loop):
    """The first draft stands as it came. It is still read, so that the world moves on."""

    def draft(self, ready: Ready, briefing: Briefing, seed: int) -> Draft:
        writer = self.context.writer
        inputs = SceneInputs(brief=with_lines(briefing.brief) if self.context.weak_writer else briefing.brief)
        text = writer.insist("write", lambda attempt: writer.prose(inputs, seed + attempt, lambda _: None)).text
        return Draft(text, ready.task(briefing).read(self.context, text, seed))


def with_binary_edges(invention: Invention) -> Invention:
    """Each situation becomes an edge with two ends. It loses its other stakes, its clue and its rivals."""
    situations = [
        entry.model_copy(update={"involves": (*entry.concerns, *entry.involves)[:1], "concerns": (), "contradicts": ()})
        for entry in invention.file.situations
    ]
    return replace(invention, file=invention.file.model_copy(update={"situations": tuple(situations)}))
