"""Results in a writer's language."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from untold.schema.names import listed
from untold.schema.relations import stated

if TYPE_CHECKING:
    from untold.schema.results import Knowledge, Link, Prep, Provenance, Relation, Simulated, Thread


def threads(found: "Sequence[Thread]") -> Iterator[str]:
    if not found:
        yield "No gaps: everyone knows the same things."
    for number, thread in enumerate(found, 1):
        untrue = "" if thread.true else " (Untrue.)"
        yield f"{number}. {thread.statement}{untrue}  [{thread.id}, weight {thread.weight:.3g}]"
        wrong = ("believes otherwise", "believe otherwise") if thread.true else ("believes it", "believe it")
        verbs = {
            "belief": wrong,
            "awareness": ("has no idea", "have no idea"),
            "confidence": ("isn't sure", "aren't sure"),
        }
        holders = list(dict.fromkeys(gap.holder for gap in thread.gaps if gap.holder))
        parts = [f"{listed(holders)} could tell"] if holders else ["Nobody is sure of the truth"] if thread.gaps else []
        for kind in dict.fromkeys(gap.type for gap in thread.gaps):
            who = [gap.other for gap in thread.gaps if gap.type == kind]
            parts.append(f"{listed(who, 6)} {verbs[kind][len(who) > 1]}")
        yield f"   {'; '.join(parts) or 'Only bystanders have no idea'}."


def _item(known: "Knowledge") -> str:
    mistaken = known.true == (known.stance == "disbelieves")
    return f"{known.statement}{' (Wrongly.)' if mistaken else ''}  [{known.id}]"


def knowledge(found: "Sequence[Knowledge]", who: str) -> Iterator[str]:
    headings = {"knows": "knows", "believes": "believes", "suspects": "suspects", "disbelieves": "doesn't believe"}
    if all(each.public for each in found):
        yield f"{who} holds nothing beyond common knowledge."
    for stance, heading in headings.items():
        if some := [each for each in found if each.stance == stance and not each.public]:
            yield f"{who} {heading}:"
            yield from (f"  {_item(each)}" for each in some)
    if common := [each for each in found if each.public]:
        yield "Common knowledge:"
        yield from (f"  {_item(each)}" for each in common)


def relations(found: "Sequence[Relation]") -> Iterator[str]:
    if not found:
        yield "No relations."
    for each in found:
        notes = {"secret": each.secret and each.true, "suspected": each.stance == "suspects", "untrue": not each.true}
        aside = ", ".join(note for note, applies in notes.items() if applies)
        yield stated(each.who, each.relation, each.of) + (f" ({aside.capitalize()}.)" if aside else "")


def provenance(found: "Provenance") -> Iterator[str]:
    if found.public:
        yield f"It is common knowledge: {found.statement}"
    else:
        yield f"{found.character} {found.stance or 'has no idea'}: {found.statement}"
    for link in found.links:
        indent = "  " * (link.depth + 1)
        where = f" ({link.scene or f'change {link.tick}'})" if link.tick else ""
        other = f" That was: {link.statement}" if link.statement != found.statement else ""
        yield f"{indent}{_passage(link)}{where}.{other}"
        if link.quote:
            yield f"{indent}  | {link.quote}"


def _passage(link: "Link") -> str:
    if link.how is None:
        return f"{link.character} had this from the start"
    if link.how != "told":
        ways = {"witnessed": "saw it", "mistook": "mistook something else for it"}
        return f"{link.character} {ways.get(link.how, 'found proof against it' if link.denial else 'found proof')}"
    heard = f"{'overheard' if link.overheard else 'heard'} {link.speaker} {'deny' if link.denial else 'say'} it"
    return f"{link.character} {heard}{', with proof' if link.proof else ''}{', and that was a lie' if link.lie else ''}"


def sheet(prep: "Prep") -> Iterator[str]:
    yield "Ripe for them"
    yield from threads(prep.ripe)
    for each in prep.characters:
        yield f"\n{each.name}{f', at {each.at}' if each.at else ''}"
        if each.goal:
            yield f"  Wants: {each.goal}"
        for heading, some in (("Hides", each.hides), ("Gets wrong", each.gets_wrong), ("Could share", each.knows)):
            yield from (
                f"  {heading}: {'' if known.stance == 'knows' else f'({known.stance}) '}{known.statement}"
                for known in some
            )


def simulated(done: "Simulated") -> Iterator[str]:
    tally = ", ".join(
        f"{name} {getattr(done, name):,}" for name in ("moves", "meetings", "confidences", "rumours", "lies")
    )
    yield f"With seed {done.seed}: {tally}. `untold undo` takes it back.\n\nRipest now"
    yield from threads(done.ripe)
