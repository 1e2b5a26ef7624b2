"""The same checks for one draft of a scene, against the scenes before it."""

from collections.abc import Sequence

from untold.engine.continuity.book import Book, Unit
from untold.engine.continuity.entries import sentence_entries
from untold.engine.continuity.evidence import Evidence
from untold.engine.continuity.judge import Judge
from untold.engine.continuity.suspects import Suspect
from untold.engine.continuity.weekdays import wrong_weekdays
from untold.engine.store.catalogue import Catalogue
from untold.schema.readings import Fault
from untold.schema.records import Form, Scene

AT_ONCE = 3  # Suspects that are confirmed in one call, which keeps it within any window that holds a scene.


def faults_in_draft(
    text: str, form: Form, earlier: Sequence[Scene], room: int, judge: Judge, catalogue: Catalogue
) -> list[Fault]:
    """Those that are certain. With no `room` for evidence, the model is asked only to confirm what code has found."""
    told = (Unit(scene.text, "told", scene.title, form, scene.continues) for scene in earlier)
    book = Book(told, [Unit(text, "checked", form=form)])
    suspects = list(wrong_weekdays(book))
    if not suspects and not room:
        return []
    with catalogue.ledger() as ledger:
        ledger.add(sentence_entries(book, range(len(book.units))), settled=False)
        evidence = Evidence(book, ledger, settled=())
        if room:
            suspects += judge.slips(book, book.checked, *evidence.for_section(book.checked, room)).suspects
        batches = (suspects[start : start + AT_ONCE] for start in range(0, len(suspects), AT_ONCE))
        return [_as_fault(suspect, book, earlier) for batch in batches for suspect in _certain(batch, evidence, judge)]


def _certain(suspects: Sequence[Suspect], evidence: Evidence, judge: Judge) -> list[Suspect]:
    shown = {line: gloss for suspect in suspects for line, gloss in evidence.for_suspect(suspect).items()}
    rulings = judge.rule(evidence.book, suspects, shown, whole=False)
    return [suspect for suspect, ruling in zip(suspects, rulings, strict=True) if ruling.verdict == "certain"]


def _as_fault(suspect: Suspect, book: Book, earlier: Sequence[Scene]) -> Fault:
    fault = Fault(kind="contradiction", sentence=suspect.line.number, quote=book.sentence(suspect.line).text)
    if suspect.kind == "leak":
        return fault.model_copy(update={"kind": "leak"})
    if suspect.against.unit == book.start:
        return fault
    source = {"against": book.sentence(suspect.against).text, "seen_by": earlier[suspect.against.unit].viewpoint}
    return fault.model_copy(update=source)
