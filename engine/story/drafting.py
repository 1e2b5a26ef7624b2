"""Write, read and admit, for one staging."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace

from untold.engine.context import Context
from untold.engine.llm.prose import PassageInputs, SceneInputs
from untold.engine.reading.gate.prose import faults_of, unwrapped
from untold.engine.reading.weak import mending
from untold.engine.reading.weak.lines import with_lines
from untold.engine.sight.brief import Briefing
from untold.engine.world.snapshot import Snapshot
from untold.engine.world.text.fountain import is_script
from untold.engine.world.text.words import coverage
from untold.schema.errors import ReplyError
from untold.schema.progress import Drafting
from untold.schema.readings import Fault, Passage, Verdict
from untold.schema.records import Ids
from untold.schema.sight import Redraft

REWRITES = 2
STATEMENTS = 12


@dataclass(frozen=True)
class Draft:
    text: str
    verdict: Verdict
    trouble: str | None = None  # Why it can't be admitted.


@dataclass(frozen=True)
class Task:
    """What a scene's drafts are read against."""

    passage: Passage  # With no text yet. Its situations are those at stake.
    snapshot: Snapshot
    others: Ids  # Further situations, of which the reader is shown those that a draft comes nearest to.
    earlier: Sequence[str]  # Scenes that it mustn't repeat.
    dictated: Collection[str] = ()  # Secrets that the author's own account of it tells.
    continuity: Callable[[str], list[Fault]] = lambda _: []  # Where a draft goes against the story's own pages.

    def read(self, context: Context, text: str, seed: int) -> Verdict:
        situations = self.snapshot.situations
        known = sorted(id for id in self.others if id in situations)  # So that ties fall the same way in every run.
        others = sorted(known, key=lambda id: -coverage(situations[id].statement, text))
        listed = [id for id in dict.fromkeys((*self.passage.situations, *others)) if id in situations][:STATEMENTS]
        return context.read(replace(self.passage, text=text, situations=tuple(listed)), self.snapshot, seed)

    def required_leak(self, draft: Draft) -> str | None:
        """Who would have to know what, if the fault is the author's and no new draft could cure it."""
        for fault in draft.verdict.faults:
            secret = self.snapshot.situations.get(fault.situation or "")
            if fault.kind == "leak" and fault.character and secret and secret.statement in self.dictated:
                return f"{self.snapshot.name(fault.character)} to know what they don't: {secret.statement}"
        return None


def compose(context: Context, briefing: Briefing, task: Task, seed: int) -> Draft:
    """Up to three passages, each read once. If a bare move doesn't happen, one of them carries on from the last."""
    redraft, standing, draft, brief = Redraft(), None, Draft("", Verdict()), briefing.brief
    # A capable writer with a card or an old text has told a whole scene, which a passage tacked on would spoil.
    insists = context.weak_writer or not (brief.card or brief.old)
    slips: list[Fault] = []
    for attempt in range(REWRITES + 1):
        so_far = standing.text if standing and redraft.so_far else ""
        written = _attempt(context, briefing, task, so_far, redraft, seed + attempt)
        draft = replace(written, text=written.text or draft.text)
        is_done = not draft.trouble and (draft.verdict.happened or not insists or standing or attempt == REWRITES)
        # A card may ask for the very slip, so it is worth one new draft, and never costs the scene.
        if is_done and draft.verdict.judged and (found := task.continuity(draft.text)):
            if not slips and attempt < REWRITES:
                context.say(f"Turned a draft down: {'; '.join(fault.explanation for fault in found)}.")
                slips, standing, redraft = found, draft, briefing.objections(found)
                continue
            _say_slips(context, found)
        if is_done or task.required_leak(draft):
            return draft
        if draft.trouble:
            context.say(f"Turned a draft down: {draft.trouble}.")
            redraft = briefing.objections(draft.verdict.faults)
        else:
            context.say("What this scene is for hasn't happened yet, so it gets one more passage.")
            standing, redraft = draft, briefing.carrying_on(draft.text)
    _say_slips(context, slips)
    return standing or draft


def _say_slips(context: Context, slips: Sequence[Fault]) -> None:
    for slip in slips:
        context.say(f"This stands, but may go against an earlier page: {slip.quote} {slip.against}".strip())


def _attempt(context: Context, briefing: Briefing, task: Task, so_far: str, redraft: Redraft, seed: int) -> Draft:
    weak, before = context.weak_writer, f"{so_far}\n\n".lstrip()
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
        text = _mended(text, reply.cut_off, briefing, task.passage.present, before)
    text = (before + text).strip()
    faults = faults_of(text, brief.form, brief.words[0], task.earlier) or (
        mending.narrated_instructions(text) if weak else []
    )
    verdict = Verdict(faults=tuple(faults)) if faults else task.read(context, text, seed)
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
