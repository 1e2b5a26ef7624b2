"""Words what a check has found for the writer, with where it is in their file."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from untold.engine.continuity.book import Book
from untold.engine.continuity.suspects import Suspect
from untold.engine.manuscript.cutting.parting import place_of
from untold.engine.world.snapshot import Snapshot
from untold.engine.world.text.safety import plain
from untold.engine.world.text.sentences import Sentence
from untold.engine.world.text.words import words
from untold.schema.continuity import Finding, Line, Ruling, place
from untold.schema.manuscripts import Manuscript, Part

# A model may call one fault a detail today and a state tomorrow, so these share their ids.
_FACTUAL = dict.fromkeys(("detail", "time", "object", "state", "rule"), "contradiction")


@dataclass(frozen=True)
class Spot:
    chapter: str
    line: int
    quote: str
    file: str

    @classmethod
    def of(cls, manuscript: Manuscript, part: Part, sentence: Sentence) -> "Spot":
        block, line = place_of(part, sentence)
        return cls(part.chapter, line, sentence.text, block.file or str(manuscript.path or ""))

    @property
    def place(self) -> str:
        return place(self.chapter, self.line)

    def __str__(self) -> str:
        return f"{self.place}: {self.quote}"


def with_ids(findings: Iterable[Finding]) -> Iterator[Finding]:
    """An id comes from the kind and the words, so it outlasts edits elsewhere."""
    seen = Counter[str]()
    for finding in findings:
        what = f"{_FACTUAL.get(finding.kind, finding.kind)} {' '.join(words(finding.quote))}"
        seen[what] += 1
        yield finding.model_copy(update={"id": hashlib.sha256(f"{what} {seen[what]}".encode()).hexdigest()[:8]})


def as_finding(suspect: Suspect, ruling: Ruling | None, book: Book, manuscript: Manuscript, world: Snapshot) -> Finding:
    """It has no id yet."""

    def spot(line: Line) -> Spot:
        return Spot.of(manuscript, manuscript.parts[line.unit - book.start], book.sentence(line))

    here, other, against = spot(suspect.line), book.units[suspect.against.unit], book.sentence(suspect.against).text
    if suspect.against == suspect.line:
        evidence = ""
    elif other.role == "checked":
        evidence = str(spot(suspect.against))
    else:
        evidence = f"{other.heading or 'The world'}: {against}"
    mend = " ".join(plain(ruling.mend).split()) if ruling and not suspect.is_remark else ""
    return Finding(
        id="",
        kind=suspect.kind,
        **vars(here),
        evidence=evidence,
        message=suspect.why,
        sure="unconfirmed" if not ruling or ruling.verdict == "no" else ruling.verdict,
        mend=mend if words(mend) != words(here.quote) else "",
        book=manuscript.title,
        people=world.names.people_in(f"{suspect.why} {here.quote}", other.people),
        facts=other.facts,
    )
