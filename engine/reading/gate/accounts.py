"""What each person could see and hear in a scene, and which of its words give which situations away."""

from collections.abc import Iterator, Sequence

from untold.engine.reading.gate.evidence import Evidence
from untold.engine.world.text.words import one_line
from untold.schema.names import listed
from untold.schema.readings import Recollection
from untold.schema.records import Ids
from untold.schema.screening import Screening, Tag, digest
from untold.schema.steps import Disclosing, Speech, against, learners

MOST_SENTENCES, MOST_CHARACTERS = 6, 300


def tagged(text: str, tags: Sequence[Tag], about: str | None = None) -> Screening:
    """For a text that the reader wrote or read, with the statements in view."""
    return Screening(key=digest(about, text), tags=tuple(dict.fromkeys(tags)), complete=True)


def accounts(evidence: Evidence, steps: Sequence[Disclosing]) -> Iterator[tuple[Recollection, Screening]]:
    """For everyone who was there. Nobody is told of someone they didn't notice."""
    unnoticed = _unnoticed(evidence, steps)
    for character in evidence.passage.present:
        missed = unnoticed - {character}
        text, tags = "", list[Tag]()
        for sentence, situations in _observed(evidence, character) or _taken_in(evidence, steps, character, missed):
            if sentence and missed.isdisjoint(evidence.snapshot.names.people_in(sentence)):
                text = f"{text} {sentence}".lstrip()
                tags += [Tag(len(text) - len(sentence), len(text), id) for id in situations]
        noticed = tuple(id for id in evidence.passage.present if id != character and id not in missed)
        yield Recollection(character, text, noticed), tagged(text, tags)


def _unnoticed(evidence: Evidence, steps: Sequence[Disclosing]) -> set[str]:
    """Whoever was meant to hide is taken to have, unless the text has them openly in the talk."""
    in_view = {id for step in steps for id in ((step.speaker, *step.to) if isinstance(step, Speech) else step.by)}
    meant = {id for step in evidence.passage.planned for id in step.unseen} - in_view
    return {*meant, *(id for step in steps for id in step.unseen), *evidence.people(evidence.reading.proposal.hidden)}


def _observed(evidence: Evidence, character: str) -> list[tuple[str, Ids]]:
    return [
        (one_line(part.text, MOST_CHARACTERS), evidence.situations(part.gives_away))
        for part in evidence.reading.proposal.account[:MOST_SENTENCES]
        if character in evidence.people(part.seen_by)
    ]


def _taken_in(
    evidence: Evidence, steps: Sequence[Disclosing], character: str, missed: set[str]
) -> Iterator[tuple[str, Ids]]:
    """Where the reader gave no account: the disclosures that they had a part in."""
    snapshot = evidence.snapshot
    for step in steps:
        statement = snapshot.situations[step.situation].statement
        if isinstance(step, Speech) and character in (step.speaker, *learners(step)):
            verb = "denied" if against(step) else "said"
            yield f"{snapshot.name(step.speaker)} {verb}: {statement}", (step.situation,)
        elif character in learners(step):
            finders = listed(snapshot.name(id) for id in learners(step) if id not in missed)
            yield f"{finders} found {'this untrue' if against(step) else 'out'}: {statement}", (step.situation,)
