"""The shape of a story: arcs and chapters, and which thread each scene belongs to."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from untold.engine.planning.focus.outlook import Outlook
from untold.engine.world.text.words import coverage
from untold.schema.records import Pacing, Role
from untold.schema.results import Thread
from untold.schema.settings import Rules

TIRED = {1: 0.3, 2: 0.6, 3: 0.85}
IRONY, CLOSING_IN, NOTED = 1.25, 1.3, 3.0


@dataclass(frozen=True)
class Focus:
    situation: str | None
    role: Role
    discloses: bool
    why: str
    ends: bool = False


def climax_at(first: int, last: int, rules: Rules) -> int:
    return first - 1 + max(1, math.ceil(round((last - first + 1) * rules.climax, 6)))


def roles(first: int, last: int, rules: Rules) -> dict[int, Role]:
    """The part that each scene of a chapter plays, if all goes as planned."""
    climax = climax_at(first, last, rules)
    planned: dict[int, Role] = dict.fromkeys(range(first, last + 1), "side")
    planned |= dict.fromkeys(range(first, climax - 1, rules.main_every), "deepening")
    if last - first >= 5:
        planned[climax + 1] = "aftermath"
    planned[first], planned[last], planned[climax] = "hook", "ending", "climax"
    return planned


def chapter_end(first: int, target: int, rules: Rules) -> int:
    """What is left of the story falls into chapters of about equal length."""
    left = max(target - first + 1, 1)
    return first - 1 + round(left / max(1, round(left / rules.chapter_scenes - 0.01)))


def pace(outlook: Outlook, floor: float) -> Pacing | None:
    """Where the next scene stands. None if it needs a main thread, and none reaches the floor."""
    story, rules, number = outlook.story, outlook.rules, outlook.number
    last = outlook.last
    pacing = last.pacing if last else Pacing()
    over = bool(last and last.ends)
    worthy = [thread for thread in outlook.threads if thread.weight >= floor and seekers(outlook, thread)]
    if over or number > pacing.chapter_last:
        end = chapter_end(number, story.target, rules)
        opened = {"chapter": pacing.chapter + 1, "chapter_first": number, "chapter_last": end}
        if over or number > pacing.arc_last:
            for _ in range(0 if story.condition else rules.arc_chapters - 1):
                end = chapter_end(end + 1, story.target, rules) if end < story.target else end
            opened |= {"arc": pacing.arc + 1, "arc_last": end}
            pacing = pacing.model_copy(update={"arc_main": worthy[0].id if worthy else None})
        pacing = pacing.model_copy(update={**opened, "main": None, "climaxed": False})
    if pacing.climaxed or pacing.main in {thread.id for thread in outlook.threads if seekers(outlook, thread)}:
        return pacing
    # The arc's own thread is kept for its last chapter, unless there is nothing else.
    last_chapter = pacing.chapter_last >= pacing.arc_last
    worthy.sort(key=lambda thread: (thread.id == pacing.arc_main) != last_chapter)
    if not worthy or (floor and not last_chapter and worthy[0].id == pacing.arc_main):
        return None if floor else pacing.model_copy(update={"climaxed": True})
    return pacing.model_copy(update={"main": worthy[0].id, "main_weight": worthy[0].weight})


def seekers(outlook: Outlook, thread: Thread) -> list[str]:
    """Those with a gap whom a scene can be about: first those with a stake, and among them the lead."""
    snapshot = outlook.snapshot
    listed = {snapshot.entity(gap.other).id: gap.stake for gap in thread.gaps}
    unaware = [id for id in outlook.actors if thread.true and not snapshot.stance(id, thread.id)]
    found = [id for id in dict.fromkeys((*listed, *unaware)) if id in outlook.actors]
    return sorted(found, key=lambda id: (not listed.get(id), id != outlook.story.lead))


def heavy(outlook: Outlook, pacing: Pacing) -> list[Thread]:
    """The threads above τ."""
    tau = outlook.rules.tau * pacing.main_weight
    return [thread for thread in outlook.threads if thread.weight >= tau and seekers(outlook, thread)]


def foci(outlook: Outlook, pacing: Pacing, floor: float) -> Iterator[Focus]:
    """What the next scene could be about, best first."""
    story, number = outlook.story, outlook.number
    plan = roles(pacing.chapter_first, max(pacing.chapter_last, number), outlook.rules)
    final = number >= story.target
    loose = [] if story.leave_open else [thread.id for thread in heavy(outlook, pacing)]
    if not pacing.climaxed:
        if final or number >= climax_at(pacing.chapter_first, pacing.chapter_last, outlook.rules):
            yield Focus(pacing.main, "climax", True, "The climax", final and not set(loose) - {pacing.main})
        elif plan[number] != "side":
            # A long arc shows its own thread once in each chapter, and opens on it.
            long = pacing.arc_main if plan[number] == "hook" and outlook.thread(pacing.arc_main) else pacing.main
            for situation in dict.fromkeys((long, pacing.main)):
                yield Focus(situation, plan[number], False, "The hook" if plan[number] == "hook" else "The main thread")
    elif final and not loose:
        yield Focus(pacing.main, "ending", False, "The ending", ends=True)
    elif not final and (plan[number] == "aftermath" or (pacing.chapter_last >= story.target and not loose)):
        yield Focus(pacing.main, "aftermath", False, "The aftermath")

    waiting = {
        pacing.arc_main if pacing.chapter_last < pacing.arc_last else None,
        None if pacing.climaxed else pacing.main,
    }
    sides = [thread for thread in outlook.threads if thread.id not in waiting and thread.weight >= floor]
    slots = sum(role == "side" for at, role in plan.items() if at >= number)
    slack = slots > len(sides) and not final and all(scene.role in ("side", "climax") for scene in outlook.recent[-1:])
    for thread, why in _ranked(outlook, pacing, sides):
        if slack and not any(scene.focus == thread.id for scene in outlook.staged):
            yield Focus(thread.id, "side", False, why)
        ends = final and not set(loose) - {thread.id}
        yield Focus(thread.id, "ending" if ends else "side", True, why, ends)
    if not floor and not pacing.climaxed:
        yield Focus(pacing.main, "deepening", False, "The main thread")
        yield Focus(pacing.main, "climax", True, "The climax")


def _ranked(outlook: Outlook, pacing: Pacing, threads: list[Thread]) -> list[tuple[Thread, str]]:
    snapshot, story = outlook.snapshot, outlook.story
    last_used = {scene.focus: scene.number for scene in outlook.recent}
    above = heavy(outlook, pacing)
    scored = []
    for thread in threads:
        if not (lacking := seekers(outlook, thread)):
            continue
        score, why = thread.weight * TIRED.get(outlook.number - last_used.get(thread.id, -9), 1.0), "A side thread"
        if snapshot.holds(story.reader, thread.id) and not snapshot.holds(lacking[0], thread.id):
            score, why = score * IRONY, "The reader is ahead"
        if pacing.climaxed and any(gap.holder for gap in thread.gaps):
            score *= CLOSING_IN
        noted = bool(outlook.note) and coverage(thread.statement, outlook.note) >= 0.3
        if noted:
            score, why = score * NOTED, "Your note"
        scored.append((not noted, thread not in above, -score, thread.id, thread, why))
    return [(thread, why) for *_, thread, why in sorted(scored, key=lambda each: each[:4])]
