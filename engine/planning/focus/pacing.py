"""The shape of a story: arcs and chapters, and which thread each scene belongs to."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from untold.engine.planning.focus.outlook import Outlook
from untold.engine.world.text.words import coverage
from untold.schema.records import Pacing, Role
from untold.schema.results import Thread
from untold.schema.settings import Rules

TIRED = {1: 0.3, 2: 0.6, 3: 0.85}  # What is left of a thread's weight, so many scenes after it was last used.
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
    chapters = max(1, round(left / rules.chapter_scenes - 0.01))  # An exact half rounds down.
    return first - 1 + round(left / chapters)


def pace(outlook: Outlook, floor: float) -> Pacing | None:
    """Where the next scene stands. None if it needs a main thread, and none reaches the floor."""
    last = outlook.last
    pacing = last.pacing if last else Pacing()
    ended = last is not None and last.ends
    worthy = [thread for thread in outlook.threads if thread.weight >= floor and seekers(outlook, thread)]
    if ended or outlook.number > pacing.chapter_last:
        pacing = _next_chapter(outlook, pacing)
        if ended or outlook.number > pacing.arc_last:
            pacing = _next_arc(outlook, pacing, worthy[0].id if worthy else None)
    if pacing.climaxed or pacing.main in {thread.id for thread in outlook.threads if seekers(outlook, thread)}:
        return pacing
    # The arc's own thread is kept for its last chapter, unless there is nothing else.
    last_chapter = pacing.chapter_last >= pacing.arc_last
    worthy.sort(key=lambda thread: (thread.id == pacing.arc_main) != last_chapter)
    if not worthy or (floor and not last_chapter and worthy[0].id == pacing.arc_main):
        return None if floor else pacing.model_copy(update={"climaxed": True})
    return pacing.model_copy(update={"main": worthy[0].id, "main_weight": worthy[0].weight})


def _next_chapter(outlook: Outlook, pacing: Pacing) -> Pacing:
    first = outlook.number
    last = chapter_end(first, outlook.story.target, outlook.rules)
    chapter = {"chapter": pacing.chapter + 1, "chapter_first": first, "chapter_last": last}
    return pacing.model_copy(update={**chapter, "main": None, "climaxed": False})


def _next_arc(outlook: Outlook, pacing: Pacing, main: str | None) -> Pacing:
    """It starts with the chapter just opened. A story that may end at any time has arcs of one chapter."""
    story, rules = outlook.story, outlook.rules
    chapters = 1 if story.condition else rules.arc_chapters
    last = pacing.chapter_last
    for _ in range(chapters - 1):
        if last < story.target:
            last = chapter_end(last + 1, story.target, rules)
    return pacing.model_copy(update={"arc": pacing.arc + 1, "arc_last": last, "arc_main": main})


def seekers(outlook: Outlook, thread: Thread) -> list[str]:
    """Those with a gap whom a scene can be about: first those with a stake, and among them the lead."""
    snapshot = outlook.snapshot
    has_stake = {snapshot.entity(gap.other).id: gap.stake for gap in thread.gaps}
    unaware = [id for id in outlook.actors if thread.true and not snapshot.stance(id, thread.id)]
    lacking = [id for id in dict.fromkeys((*has_stake, *unaware)) if id in outlook.actors]
    return sorted(lacking, key=lambda id: (not has_stake.get(id), id != outlook.story.lead))


def heavy(outlook: Outlook, pacing: Pacing) -> list[Thread]:
    """The threads above τ."""
    tau = outlook.rules.tau * pacing.main_weight
    return [thread for thread in outlook.threads if thread.weight >= tau and seekers(outlook, thread)]


def foci(outlook: Outlook, pacing: Pacing, floor: float) -> Iterator[Focus]:
    """What the next scene could be about, best first."""
    plan = roles(pacing.chapter_first, max(pacing.chapter_last, outlook.number), outlook.rules)
    loose = set() if outlook.story.leave_open else {thread.id for thread in heavy(outlook, pacing)}
    yield from _main_foci(outlook, pacing, plan[outlook.number], loose)
    yield from _side_foci(outlook, pacing, plan, loose, floor)
    if not floor and not pacing.climaxed:
        yield Focus(pacing.main, "deepening", False, "The main thread")
        yield Focus(pacing.main, "climax", True, "The climax")


def _main_foci(outlook: Outlook, pacing: Pacing, role: Role, loose: set[str]) -> Iterator[Focus]:
    """`loose` has the threads that must come out before the story can end."""
    story, number = outlook.story, outlook.number
    final = number >= story.target
    if not pacing.climaxed:
        if final or number >= climax_at(pacing.chapter_first, pacing.chapter_last, outlook.rules):
            yield Focus(pacing.main, "climax", True, "The climax", ends=final and loose <= {pacing.main})
        elif role == "hook":
            # A long arc shows its own thread once in each chapter, and opens on it.
            if outlook.thread(pacing.arc_main) and pacing.arc_main != pacing.main:
                yield Focus(pacing.arc_main, role, False, "The hook")
            yield Focus(pacing.main, role, False, "The hook")
        elif role != "side":
            yield Focus(pacing.main, role, False, "The main thread")
    elif final and not loose:
        yield Focus(pacing.main, "ending", False, "The ending", ends=True)
    elif not final and (role == "aftermath" or (pacing.chapter_last >= story.target and not loose)):
        yield Focus(pacing.main, "aftermath", False, "The aftermath")


def _side_foci(
    outlook: Outlook, pacing: Pacing, plan: dict[int, Role], loose: set[str], floor: float
) -> Iterator[Focus]:
    final = outlook.number >= outlook.story.target
    saved_for_climax = {
        pacing.arc_main if pacing.chapter_last < pacing.arc_last else None,
        None if pacing.climaxed else pacing.main,
    }
    sides = [thread for thread in outlook.threads if thread.id not in saved_for_climax and thread.weight >= floor]
    # With more side scenes left than threads, a thread gets a quiet scene before the one in which it comes out.
    side_scenes = [number for number, role in plan.items() if number >= outlook.number and role == "side"]
    quiet_may_follow = outlook.last is None or outlook.last.role in ("side", "climax")
    time_to_spare = len(side_scenes) > len(sides) and not final and quiet_may_follow
    for thread, why in _ranked(outlook, pacing, sides):
        if time_to_spare and not any(scene.focus == thread.id for scene in outlook.staged):
            yield Focus(thread.id, "side", False, why)
        ends = final and loose <= {thread.id}
        yield Focus(thread.id, "ending" if ends else "side", True, why, ends)


def _ranked(outlook: Outlook, pacing: Pacing, threads: list[Thread]) -> list[tuple[Thread, str]]:
    """Each with why it is chosen. What the writer's note asks for comes first, then what is above τ."""
    snapshot, story = outlook.snapshot, outlook.story
    scenes_since = {scene.focus: outlook.number - scene.number for scene in outlook.recent}
    above = heavy(outlook, pacing)
    ranked = {}
    for thread in threads:
        lacking = seekers(outlook, thread)
        if not lacking:
            continue
        score, why = thread.weight, "A side thread"
        if thread.id in scenes_since:
            score *= TIRED.get(scenes_since[thread.id], 1.0)
        if snapshot.holds(story.reader, thread.id) and not snapshot.holds(lacking[0], thread.id):
            score, why = score * IRONY, "The reader is ahead"
        if pacing.climaxed and any(gap.holder for gap in thread.gaps):
            score *= CLOSING_IN
        noted = bool(outlook.note) and coverage(thread.statement, outlook.note) >= 0.3
        if noted:
            score, why = score * NOTED, "Your note"
        rank = (not noted, thread not in above, -score, thread.id)
        ranked[rank] = thread, why
    return [ranked[rank] for rank in sorted(ranked)]
