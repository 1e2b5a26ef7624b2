"""Whether a cited sentence bears on its claim.

Shared words settle it for most. A good paraphrase may share none, so the rest are put to the reader again, each alone.
"""

import re
from collections.abc import Iterator

from untold.engine.reading.gate.evidence import DroppedError, Evidence
from untold.engine.world.snapshot import Snapshot
from untold.engine.world.text.sentences import Sentence
from untold.engine.world.text.words import content
from untold.schema.proposals import Claim
from untold.schema.readings import Passage, Reading
from untold.schema.records import Frozen

AROUND = 3  # Sentences on each side that count as a citation's context.

_DEATH = re.compile(r"\b(?:die[ds]|dead|killed|murdered|drowned|lifeless|corpse)\b", re.I)


class Doubt(Frozen):
    number: int
    claim: str
    before: str
    sentence: str
    after: str


def death_of(name: str) -> str:
    return f"{name} dies."


def changes_nothing(event: Claim, situation: str, evidence: Evidence) -> bool:
    """Common knowledge, or in a model's scene, someone's use of what they hold. Neither needs a sound citation."""
    user, snapshot = evidence.person(event.by), evidence.snapshot
    rightly_used = event.how == "used" and user is not None and snapshot.holds(user, situation)
    return snapshot.situations[situation].common or (rightly_used and not evidence.passage.authored)


def cited(evidence: Evidence, number: int, claim: str, death: bool = False) -> Sentence:
    """The sentence that a claim rests on. A weak reader has already been asked about each claim alone."""
    line = evidence.line(number)
    if line and (not evidence.reading.judged or (number, claim) in evidence.reading.confirmed):
        return line
    if line and (found := _sharing_words(evidence, line, claim, death)):
        return found
    raise DroppedError(f'"{claim[:80]}", which the sentence cited for it doesn\'t show')


def doubts(passage: Passage, reading: Reading, snapshot: Snapshot) -> list[Doubt]:
    evidence, found = Evidence(passage, reading, snapshot), []
    for number, claim, death in dict.fromkeys(_claims(evidence)):
        if (line := evidence.line(number)) and not _sharing_words(evidence, line, claim, death):
            before, after = _around(evidence, line)
            found.append(Doubt(number=number, claim=claim, before=before, sentence=_shown(line), after=after))
    return found


def _claims(evidence: Evidence) -> Iterator[tuple[int, str, bool]]:
    proposal, snapshot = evidence.reading.proposal, evidence.snapshot
    for event in proposal.events:
        if (id := evidence.situation(event.statement)) and not changes_nothing(event, id, evidence):
            yield event.sentence, snapshot.situations[id].statement, False
    for fact in proposal.new_facts if evidence.passage.invent else ():
        yield fact.sentence, " ".join(fact.statement.split()), False
    for change in proposal.changes:
        if change.what == "dies" and (person := evidence.person(change.person)):
            yield change.sentence, death_of(snapshot.name(person)), True


def _sharing_words(evidence: Evidence, line: Sentence, claim: str, death: bool) -> Sentence | None:
    """That sentence, if it has a word of the claim and the text around it has enough. Else one beside it that has
    enough by itself, since a reader is often one out."""
    names = evidence.snapshot.names
    people = names.people_in(claim)
    if death:
        return line if _DEATH.search(line.text) and set(people) <= set(names.people_in(line.text)) else None
    wanted = content(claim) - content(*(spelling for id in people for spelling in names.spellings(id)))
    enough = max(1 if len(wanted) <= 2 else 2, len(wanted) / 4)
    before, after = _around(evidence, line)
    if wanted & content(line.text) and len(wanted & content(line.text, before, after)) >= enough:
        return line
    beside = filter(None, (evidence.line(line.number - 1), evidence.line(line.number + 1)))
    return next((other for other in beside if len(wanted & content(other.text)) >= enough), None)


def _around(evidence: Evidence, line: Sentence) -> tuple[str, str]:
    before = evidence.lines[max(line.number - 1 - AROUND, 0) : line.number - 1]
    return " ".join(map(_shown, before)), " ".join(map(_shown, evidence.lines[line.number : line.number + AROUND]))


def _shown(line: Sentence) -> str:
    return f"{line.cue}: {line.text}" if line.cue else line.text
