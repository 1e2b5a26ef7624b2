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
        yield f"   {'; '.join(_gaps(thread))}."


def _gaps(thread: "Thread") -> Iterator[str]:
    if not thread.gaps:
        yield "Only bystanders have no idea"
        return
    holders = list(dict.fromkeys(gap.holder for gap in thread.gaps if gap.holder))
    yield f"{listed(holders)} could tell" if holders else "Nobody is sure of the truth"
    verbs = {
        "belief": ("believes otherwise", "believe otherwise") if thread.true else ("believes it", "believe it"),
        "awareness": ("has no idea", "have no idea"),
        "confidence": ("isn't sure", "aren't sure"),
    }
    for kind in dict.fromkeys(gap.type for gap in thread.gaps):
        who = [gap.other for gap in thread.gaps if gap.type == kind]
        singular, plural = verbs[kind]
        yield f"{listed(who, 6)} {singular if len(who) == 1 else plural}"


def _item(known: "Knowledge") -> str:
    mistaken = known.true if known.stance == "disbelieves" else not known.true
    return f"{known.statement}{' (Wrongly.)' if mistaken else ''}  [{known.id}]"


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
        yield f"{found.character} {found.stance or 'has no idea'}: {found.statement}"
    for link in found.links:
        indent = "  " * (link.depth + 1)
        moment = link.scene or f"change {link.tick}"
        where = f" ({moment})" if link.tick else ""
        other = f" That was: {link.statement}" if link.statement != found.statement else ""
        yield f"{indent}{link.character} {_how(link)}{where}.{other}"
        if link.quote:
            yield f"{indent}  | {link.quote}"


def _how(link: "Link") -> str:
    match link.how:
        case None:
            return "had this from the start"
        case "witnessed":
            return "saw it"
        case "mistook":
            return "mistook something else for it"
        case "told":
            heard = "overheard" if link.overheard else "heard"
            say = "deny" if link.denial else "say"
            proof = ", with proof" if link.proof else ""
            lie = ", and that was a lie" if link.lie else ""
            return f"{heard} {link.speaker} {say} it{proof}{lie}"
        case _:
            return "found proof against it" if link.denial else "found proof"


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
    yield f"With seed {done.seed}: {tally}. `untold undo` takes it back.\n\nRipest now"
    yield from threads(done.ripe)
