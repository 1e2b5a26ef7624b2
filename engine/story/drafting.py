"""Write, read and admit, for one staging."""

from dataclasses import dataclass, replace

from untold.engine.context import Context
from untold.engine.llm.prose import PassageInputs, SceneInputs
from untold.engine.reading.gate.prose import faults_of, unwrapped
from untold.engine.reading.weak import mending
from untold.engine.reading.weak.lines import with_lines
from untold.engine.sight.brief import Briefing
from untold.engine.world.text.fountain import is_script
from untold.schema.errors import ReplyError
from untold.schema.progress import Drafting
from untold.schema.readings import Fault, Passage, Verdict
from untold.schema.records import Ids
from untold.schema.sight import Redraft

REWRITES = 2


@dataclass(frozen=True)
class Draft:
    text: str
    verdict: Verdict
    trouble: str | None = None  # Why it can't be admitted.


def compose(context: Context, briefing: Briefing, passage: Passage, earlier: list[str], seed: int) -> Draft:
    """Up to three passages, each read once. If the move doesn't happen, one of them carries on from the last."""
    redraft, standing, draft = Redraft(), None, Draft("", Verdict())
    for attempt in range(REWRITES + 1):
        so_far = standing.text if standing and redraft.so_far else ""
        written = _attempt(context, briefing, replace(passage, text=so_far), redraft, earlier, seed + attempt)
        draft = replace(written, text=written.text or draft.text)
        if not draft.trouble and (draft.verdict.happened or standing or attempt == REWRITES):
            return draft
        if draft.trouble:
            context.say(f"Turned a draft down: {draft.trouble}.")
            redraft = briefing.objections(draft.verdict.faults)
        else:
            context.say("What this scene is for hasn't happened yet, so it gets one more passage.")
            standing, redraft = draft, briefing.carrying_on(draft.text)
    return standing or draft


def _attempt(
    context: Context, briefing: Briefing, passage: Passage, redraft: Redraft, earlier: list[str], seed: int
) -> Draft:
    weak, before = context.weak_writer, f"{passage.text}\n\n".lstrip()
    brief = with_lines(briefing.brief) if weak else briefing.brief
    inputs = (PassageInputs if redraft.so_far else SceneInputs)(brief=brief, redraft=redraft)
    try:
        reply = context.writer.prose(inputs, seed, lambda text: context.listen(Drafting(before + text)))
    except ReplyError as error:
        return Draft("", Verdict(), str(error))
    if reply.cut_off and not weak:  # A weak model runs on, and is cut short on purpose.
        context.writer.allow_longer()
        fault = Fault(kind="short")
        return Draft((before + reply.text).strip(), Verdict(faults=(fault,)), fault.explanation)
    text = unwrapped(reply.text, brief.form, reply.cut_off)
    if weak:
        text = _mended(text, reply.cut_off, briefing, passage.present, before)
    text = (before + text).strip()
    faults = faults_of(text, brief.form, brief.words[0], earlier) or (
        mending.narrated_instructions(text) if weak else []
    )
    verdict = (
        Verdict(faults=tuple(faults)) if faults else context.read(replace(passage, text=text), briefing.snapshot, seed)
    )
    return Draft(text, verdict, "; ".join(fault.explanation for fault in verdict.faults) or None)


def _mended(text: str, cut_off: bool, briefing: Briefing, present: Ids, before: str) -> str:
    """A weak model's draft. A capable model's words stand as they came."""
    brief = briefing.brief
    if brief.form == "screenplay" and is_script(text):
        return text
    text = mending.tidy(text, before + brief.ending, brief.words[1], cut_off)
    if brief.form == "prose":
        return text
    heading = "" if before else f".{brief.place or 'Somewhere'}\n\n".upper()
    return heading + mending.as_fountain(text, briefing.snapshot, present, briefing.sight.name)
