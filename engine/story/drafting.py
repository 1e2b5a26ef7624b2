"""Write, read and admit, for one staging."""

from dataclasses import dataclass, replace

from untold.engine.context import Context
from untold.engine.reading.gate.admission import admit
from untold.engine.sight.brief import Briefing
from untold.engine.story.prose import faults_of, tidy
from untold.engine.world.text.screenplay import heading_of, prose_of
from untold.schema.errors import ReplyError
from untold.schema.progress import Drafting
from untold.schema.readings import Passage, Verdict
from untold.schema.staging import Fault, Redraft

REWRITES = 2

FAULTS = {
    "leak": "someone knew what they couldn't",
    "contradiction": "it contradicted the world",
    "dead": "someone dead took part",
    "place": "someone was in two places",
    "voiced": "it spoke for a player",
    "repetition": "it repeated an earlier scene",
    "scaffolding": "it held notes or labels, not only prose",
    "short": "it was too short, or cut off",
}


@dataclass(frozen=True)
class Draft:
    text: str
    verdict: Verdict
    trouble: str = ""  # Why it can't be admitted.
    heading: str = ""  # Its scene heading, as a screenplay.


def explain(fault: Fault) -> str:
    return FAULTS[fault.kind] + (f" ({fault.quote})" if fault.quote else "")


def compose(
    context: Context, briefing: Briefing, passage: Passage, earlier: list[str], invent: bool, seed: int
) -> Draft:
    """Up to three passages, each read once. If the move doesn't happen, one of them carries on from the last."""
    redraft, standing, draft = Redraft(), None, Draft("", Verdict())
    for attempt in range(REWRITES + 1):
        so_far = standing.text if standing and redraft.so_far else ""
        written = _attempt(context, briefing, replace(passage, text=so_far), redraft, earlier, invent, seed + attempt)
        draft = replace(written, text=written.text or draft.text, heading=draft.heading if so_far else written.heading)
        if not draft.trouble and (draft.verdict.happened or standing or attempt == REWRITES):
            return draft
        if draft.trouble:
            context.say(f"Turned a draft down: {draft.trouble}.")
            redraft = briefing.firewall.redraft(draft.verdict.faults)
        else:
            context.say("What this scene is for hasn't happened yet, so it gets one more passage.")
            standing, redraft = draft, briefing.firewall.redraft(so_far=draft.text)
    return standing or draft


def _attempt(
    context: Context,
    briefing: Briefing,
    passage: Passage,
    redraft: Redraft,
    earlier: list[str],
    invent: bool,
    seed: int,
) -> Draft:
    brief, before = briefing.brief, f"{passage.text}\n\n".lstrip()
    try:
        template = "passage" if redraft.so_far else "scene"
        reply = context.writer.prose(
            template, brief, redraft, seed, lambda text: context.listen(Drafting(before + text))
        )
    except ReplyError as error:
        return Draft("", Verdict(), str(error))
    text = (
        before + tidy(prose_of(reply.text, brief.form), before + brief.ending, brief.words[1], reply.cut_off)
    ).strip()
    if faults := faults_of(text, brief.words[0], earlier):
        verdict = Verdict(faults=tuple(faults))
    else:
        passage = replace(passage, text=text)
        verdict = admit(
            passage, context.reader.read(passage, briefing.snapshot, seed), briefing.snapshot, context.rules, invent
        )
    return Draft(text, verdict, "; ".join(map(explain, verdict.faults)), heading_of(reply.text, brief.place))
