"""Results in a writer's language."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from untold.schema.names import listed
from untold.schema.relations import stated

if TYPE_CHECKING:
    from untold.schema.results import (
        Happened,
        Holding,
        Knowledge,
        Located,
        Prep,
        Provenance,
        Recorded,
        Relation,
        Simulated,
        Thread,
    )

MOST_LINES = 40


def threads(found: "Sequence[Thread]") -> Iterator[str]:
    if not found:
        yield "No gaps: everyone knows the same things."
    for number, thread in enumerate(found, 1):
        untrue = "" if thread.true else " (Untrue.)"
        yield f"{number}. {thread.statement}{untrue}  [{thread.id}, weight {thread.weight:.3g}]"
        yield f"   {thread.in_words}"


def _item(known: "Knowledge") -> str:
    members = f" ({listed(known.held_by)}.)" if known.held_by and not known.public else ""
    aside = " (Wrongly.)" if known.mistaken else " (Knows better.)" if known.given_up else ""
    return f"{known.statement}{members}{aside}  [{known.id}]"


def knowledge(found: "Sequence[Knowledge]", who: str) -> Iterator[str]:
    headings = {"knows": "knows", "believes": "believes", "suspects": "suspects", "disbelieves": "doesn't believe"}
    if all(known.public for known in found):
        yield f"{who} holds nothing beyond common knowledge."
    for stance, heading in headings.items():
        if held := [known for known in found if known.stance == stance and not known.public]:
            yield f"{who} {heading}:"
            yield from (f"  {_item(known)}" for known in held)
    if common := [known for known in found if known.public]:
        yield "Common knowledge:"
        yield from (f"  {_item(known)}" for known in common)


def relations(found: "Sequence[Relation]") -> Iterator[str]:
    if not found:
        yield "No relations."
    for tie in found:
        notes = {"secret": tie.secret and tie.true, "suspected": tie.stance == "suspects", "untrue": not tie.true}
        aside = ", ".join(note for note, applies in notes.items() if applies)
        statement = stated(tie.who, tie.relation, tie.of)
        yield f"{statement} ({aside.capitalize()}.)" if aside else statement


def provenance(found: "Provenance") -> Iterator[str]:
    if found.public:
        yield f"It is common knowledge: {found.statement}"
    else:
        stance = found.stance or ("knows better than this" if found.knows_better else "has no idea")
        yield f"{found.character} {stance}: {found.statement}"
    for link in found.links:
        indent = "  " * (link.depth + 1)
        moment = f"{link.chapter}, {link.scene}" if link.chapter else link.scene or f"change {link.tick}"
        where = f" ({moment})" if link.tick else ""
        other = f" That was: {link.statement}" if link.statement != found.statement else ""
        yield f"{indent}{link.character} {link.in_words}{where}.{other}"
        if link.quote:
            yield f"{indent}  | {link.quote}"


def sheet(prep: "Prep") -> Iterator[str]:
    yield "Ripe for them"
    yield from threads(prep.ripe)
    for dossier in prep.characters:
        yield f"\n{dossier.name}, at {dossier.at}" if dossier.at else f"\n{dossier.name}"
        if dossier.goal:
            yield f"  Wants: {dossier.goal}"
        sections = {"Hides": dossier.hides, "Gets wrong": dossier.gets_wrong, "Could share": dossier.knows}
        for heading, held in sections.items():
            for known in held:
                stance = "" if known.stance == "knows" else f"({known.stance}) "
                yield f"  {heading}: {stance}{known.statement}"


def simulated(done: "Simulated") -> Iterator[str]:
    tally = ", ".join(
        f"{name} {getattr(done, name):,}" for name in ("moves", "meetings", "confidences", "rumours", "lies")
    )
    yield f"With seed {done.seed}: {tally}. `untold undo` takes it back."
    for telling in done.told[:MOST_LINES]:
        overheard = f" ({listed(telling.overheard_by)} overheard.)" if telling.overheard_by else ""
        verb = "lied to" if telling.lie else "told"
        yield f"  {telling.speaker} {verb} {telling.listener}: {telling.statement}{overheard}"
    if len(done.told) > MOST_LINES:
        yield f"  And {len(done.told) - MOST_LINES:,} more, which `untold timeline` lists."
    yield "\nRipest now"
    yield from threads(done.ripe)


def holders(found: "Sequence[Holding]") -> Iterator[str]:
    if not found:
        yield "Nobody living has a stance on it."
    for holding in found:
        if holding.given_up:
            yield f"{holding.name} knows better"
        else:
            yield f"{holding.name} {holding.stance}" + (
                f" ({holding.confidence:.2g})" if holding.confidence < 1 else ""
            )


def located(found: "Located", seen_by: str | None) -> str:
    if not found.statement:
        return f"{seen_by} has no idea where {found.name} is." if seen_by else f"Nothing says where {found.name} is."
    said = f"{found.statement} {found.holder} is at {found.place}." if found.holder and found.place else found.statement
    return f"{seen_by} {found.stance}: {said}" if found.stance else said


def timeline(steps: "Sequence[Happened]") -> Iterator[str]:
    if not steps:
        yield "Nothing has happened."
    width, last = max((len(step.id) for step in steps), default=0), ""
    for step in steps:
        scene = f"{step.scene} (a flashback)" if step.flashback else step.scene
        heading = ", ".join(part for part in (step.date, scene, step.label) if part)
        if heading != last:
            yield heading or "Then"
        last = heading
        skipped = f" (Skipped: {step.skipped})" if step.skipped else ""
        yield f"  {step.id:{width}}  {' '.join(step.summary.split())}{skipped}"


def recorded(done: "Recorded") -> Iterator[str]:
    step = [f"step {done.steps[0]}"] if len(done.steps) == 1 else []
    place = ", ".join((*step, *([done.date] if done.date else [])))
    yield f"{done.summary}  [{place}]" if place else done.summary
    lost = (f"{was.character} no longer {was.stance}: {was.statement}" for was in done.unlearned)
    moved = [*map(str, done.learned), *lost]
    yield from moved[:MOST_LINES]
    if len(moved) > MOST_LINES:
        yield f"And {len(moved) - MOST_LINES:,} more stances moved."
    for skipped in done.skipped:
        yield f"Step {skipped.id} is kept, but skipped: {skipped.summary} ({skipped.skipped})"
    yield from map(str, done.breaks)
