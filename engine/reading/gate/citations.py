"""Whether a cited sentence bears on its claim.

Shared words settle it for most. A good paraphrase may share none, so the rest are put to the reader again, each alone.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from untold.engine.reading.gate.evidence import DroppedError, Evidence, slight
from untold.engine.world.snapshot import Snapshot
from untold.engine.world.text.sentences import Sentence
from untold.engine.world.text.words import content
from untold.schema.proposals import Claim, NewSituation, ProposedState
from untold.schema.readings import Passage, Reading
from untold.schema.records import Frozen, Situation
from untold.schema.settings import Rules

MOST_STATES = 8
AROUND = 3  # Sentences on each side that count as a citation's context.

_DEATH = re.compile(r"\b(?:die[ds]|dead|killed|murdered|drowned|lifeless|corpse)\b", re.I)


class Doubt(Frozen):
    number: int
    claim: str
    before: str
    sentence: str
    after: str


@dataclass(frozen=True)
class Citation:
    number: int
    claim: str
    rivals: tuple[str, ...] = ()  # To say one of these is to deny the claim.
    death: bool = False
    sums_up: bool = False  # It is in the reader's own words, and may draw on several sentences.


def of_event(event: Claim, situation: Situation, snapshot: Snapshot) -> Citation:
    rivals = snapshot.rivals(situation.id) if event.how in ("denied", "disproved") else []
    return Citation(event.sentence, situation.statement, tuple(rival.statement for rival in rivals))


def of_fact(fact: NewSituation) -> Citation:
    return Citation(fact.sentence, " ".join(fact.statement.split()), sums_up=True)


def states_of(evidence: Evidence) -> list[ProposedState]:
    """A death may also be given among the changes. Deaths come last, so that the dying can still take part."""
    proposal = evidence.reading.proposal
    dying = [(change, evidence.person(change.person)) for change in proposal.changes if change.what == "dies"]
    there = tuple(number for number, id in enumerate(evidence.reading.people, 1) if id in evidence.passage.present)
    deaths = [
        ProposedState(
            about=evidence.snapshot.name(id), what="dead", sentence=change.sentence, known_to=there, secret=True
        )
        for change, id in dying
        if id
    ]
    states = proposal.states[: MOST_STATES if evidence.passage.authored else 3] if evidence.passage.invent else ()
    states += tuple(state for state in proposal.states if state.what == "dead" and state not in states)
    return sorted((*states, *deaths), key=lambda state: state.what == "dead")


def of_state(state: ProposedState) -> Citation:
    about, what = " ".join(state.about.split()), state.what.strip().lower()
    if what == "dead":
        return Citation(state.sentence, f"{about} is dead.", death=True)
    claims = {"holder": f"{state.value} has {about}.", "place": f"{about} is left {state.value}."}
    return Citation(state.sentence, claims.get(what, f"{about}'s {what}: {state.value}."), sums_up=True)


def changes_nothing(event: Claim, situation: str, evidence: Evidence) -> bool:
    """Common knowledge, or in a model's scene, someone's use of what they hold. Neither needs a sound citation."""
    user, snapshot = evidence.person(event.by), evidence.snapshot
    rightly_used = event.how == "used" and user is not None and snapshot.holds(user, situation)
    return snapshot.situations[situation].common or (rightly_used and not evidence.passage.authored)


def cited(evidence: Evidence, citation: Citation) -> Sentence:
    """The sentence that a claim rests on. A weak reader has already been asked about each claim alone."""
    line, reading = evidence.line(citation.number), evidence.reading
    if line and (not reading.judged or (citation.number, citation.claim) in reading.confirmed):
        return line
    if line and (found := _bearing(evidence, line, citation)):
        return found
    raise DroppedError(f'"{citation.claim[:80]}", which the sentence cited for it doesn\'t show')


def doubts(passage: Passage, reading: Reading, snapshot: Snapshot, rules: Rules) -> list[Doubt]:
    """What to ask the reader again. If that is only the small details of a model's scene, they aren't worth a call."""
    evidence, found, worth_asking = Evidence(passage, reading, snapshot), [], passage.authored
    for citation, matters in dict.fromkeys(_citations(evidence, rules)):
        if (line := evidence.line(citation.number)) and not _bearing(evidence, line, citation):
            before, after = _around(evidence, line)
            found.append(
                Doubt(number=citation.number, claim=citation.claim, before=before, sentence=line.cued, after=after)
            )
            worth_asking = worth_asking or matters
    return found if worth_asking else []


def _citations(evidence: Evidence, rules: Rules) -> Iterator[tuple[Citation, bool]]:
    """Each with whether it matters."""
    proposal, snapshot = evidence.reading.proposal, evidence.snapshot
    planned = {step.situation for step in evidence.passage.planned}
    for event in proposal.events:
        if (id := evidence.situation(event.statement)) and not changes_nothing(event, id, evidence):
            situation = snapshot.situations[id]
            yield of_event(event, situation, snapshot), id in planned or not slight(situation, rules)
    for fact in proposal.new_facts if evidence.passage.invent else ():
        yield of_fact(fact), bool(fact.ends)
    for state in states_of(evidence):
        yield (citation := of_state(state)), citation.death


def _bearing(evidence: Evidence, line: Sentence, citation: Citation) -> Sentence | None:
    if citation.death:
        names = evidence.snapshot.names
        named = set(names.people_in(citation.claim)) <= set(names.people_in(line.text))
        return line if named and _DEATH.search(line.text) else None
    lines = [line]
    if citation.sums_up and not evidence.passage.authored:  # Any sentence of the scene will do, and the nearest best.
        lines = sorted(evidence.lines, key=lambda other: abs(other.number - line.number))
    statements = (citation.claim, *citation.rivals)
    found = (_sharing_words(evidence, other, statement) for other in lines for statement in statements)
    return next(filter(None, found), None)


def _sharing_words(evidence: Evidence, line: Sentence, statement: str) -> Sentence | None:
    """That sentence, if it has a word of the statement and the text around it has enough. Else one beside it that has
    enough by itself, since a reader is often one out."""
    names = evidence.snapshot.names
    people = names.people_in(statement)
    wanted = content(statement) - content(*(spelling for id in people for spelling in names.spellings(id)))
    enough = max(1 if len(wanted) <= 2 else 2, len(wanted) / 4)
    before, after = _around(evidence, line)
    if wanted & content(line.text) and len(wanted & content(line.text, before, after)) >= enough:
        return line
    beside = filter(None, (evidence.line(line.number - 1), evidence.line(line.number + 1)))
    return next((other for other in beside if len(wanted & content(other.text)) >= enough), None)


def _around(evidence: Evidence, line: Sentence) -> tuple[str, str]:
    before = evidence.lines[max(line.number - 1 - AROUND, 0) : line.number - 1]
    after = evidence.lines[line.number : line.number + AROUND]
    return " ".join(each.cued for each in before), " ".join(each.cued for each in after)
