"""The questions that a check puts to a model. A reply that is no use is asked for again, a few times."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from importlib.resources import files
from typing import ClassVar, TypeVar

import yaml
from pydantic import BaseModel

from untold.engine.continuity.book import Book, Unit
from untold.engine.continuity.evidence import Glossed
from untold.engine.continuity.excerpts import Excerpt, lay_out
from untold.engine.continuity.suspects import Suspect
from untold.engine.llm.asking import Asker
from untold.engine.llm.model import Inputs
from untold.engine.world.text.words import one_line
from untold.schema.continuity import Jotting, Line, ProposedJottings, ProposedRulings, ProposedSlips, Ruling
from untold.schema.errors import ReplyError
from untold.schema.records import Frozen

P = TypeVar("P", bound=BaseModel)

REPLY_TOKENS = 1200
EXAMS = 2


class JottingInputs(Inputs):
    template: ClassVar[str] = "jottings"
    excerpts: tuple[Excerpt, ...] = ()
    whole: bool = True


class SlipInputs(JottingInputs):
    template: ClassVar[str] = "slips"


class Query(Frozen):
    sentence: int
    against: int
    why: str


class RulingInputs(JottingInputs):
    template: ClassVar[str] = "rulings"
    queries: tuple[Query, ...] = ()


class LooseEndInputs(RulingInputs):
    template: ClassVar[str] = "loose_ends"


@dataclass(frozen=True)
class Judgement:
    suspects: list[Suspect]
    explained_by: list[Line]  # If one of these goes, the text must be judged again.


@dataclass(frozen=True)
class Judge:
    asker: Asker

    @property
    def identity(self) -> list[str]:
        """What its answers depend on, besides the text."""
        kinds = (JottingInputs, SlipInputs, RulingInputs, LooseEndInputs)
        return [self.asker.model.name, *(self.asker.prompt(kind()).system for kind in kinds)]

    def jot(self, book: Book, section: Sequence[int]) -> dict[int, list[Jotting]]:
        """Each unit's facts, by its own sentences' numbers."""
        layout = lay_out(book, dict.fromkeys(book.lines(section), ""))

        def cites(reply: ProposedJottings) -> bool:
            return not reply.notes or any(layout.line(note.sentence) for note in reply.notes)

        inputs = JottingInputs(excerpts=layout.excerpts)
        reply = self._ask("index a part", inputs, ProposedJottings, 400 + book.size(section), cites)
        jottings: dict[int, list[Jotting]] = {unit: [] for unit in section}
        for note in reply.notes:
            if line := layout.line(note.sentence):
                jottings[line.unit].append(note.model_copy(update={"sentence": line.number}))
        return jottings

    def slips(self, book: Book, section: Sequence[int], evidence: Glossed, whole: bool) -> Judgement:
        layout = lay_out(book, evidence | dict.fromkeys(book.lines(section), ""), section)

        def cites(reply: ProposedSlips) -> bool:
            return all(layout.line(slip.sentence) and layout.line(slip.against) for slip in reply.faults)

        inputs = SlipInputs(excerpts=layout.excerpts, whole=whole)
        reply, suspects = self._ask("judge a part", inputs, ProposedSlips, REPLY_TOKENS, cites), []
        for slip in reply.faults:
            line, against = layout.lines[slip.sentence - 1], layout.lines[slip.against - 1]
            if line.unit < book.start:  # What is given is right.
                line, against = against, line
            if line.unit >= book.start:
                suspects.append(Suspect(line, against, slip.kind, one_line(slip.why, 400)))
        return Judgement(suspects, [line for line in map(layout.line, reply.explained_by) if line])

    def rule(self, book: Book, suspects: Sequence[Suspect], evidence: Glossed, whole: bool) -> list[Ruling]:
        """One for each. They are all remarks, or none is."""
        layout, items = lay_out(book, evidence), range(1, len(suspects) + 1)
        queries = tuple(
            Query(sentence=layout.number(suspect.line), against=layout.number(suspect.against), why=suspect.why)
            for suspect in suspects
        )

        def complete(reply: ProposedRulings) -> bool:
            return {ruling.item for ruling in reply.rulings} >= set(items)

        kind = LooseEndInputs if suspects[0].is_remark else RulingInputs
        inputs = kind(excerpts=layout.excerpts, whole=whole, queries=queries)
        reply = self._ask("confirm its findings", inputs, ProposedRulings, 200 + 150 * len(suspects), complete)
        by_item = {ruling.item: ruling for ruling in reply.rulings}
        return [by_item[item] for item in items]

    def passes_exam(self) -> bool:
        """A model that finds nothing wrong with a faulty scene can't be trusted to find nothing wrong."""
        exam = yaml.safe_load(files(__package__).joinpath("exam.yaml").read_bytes())
        book = Book([Unit(text, "bible") for text in exam["bible"]], [Unit(exam["scene"], "checked")])
        layout = lay_out(book, dict.fromkeys(book.lines(range(len(book.units))), ""), book.checked)

        def passes(reply: ProposedSlips) -> bool:
            pairs = ((layout.line(slip.sentence), layout.line(slip.against)) for slip in reply.faults)
            cited = [" ".join(book.sentence(line).text for line in pair if line) for pair in pairs]
            finds_all = all(any(fault in text for text in cited) for fault in exam["faults"])
            return finds_all and all(any(fault in text for fault in exam["faults"]) for text in cited)

        inputs = SlipInputs(excerpts=layout.excerpts)
        for number in range(EXAMS):
            with suppress(ReplyError):
                if passes(self.asker.proposal(inputs, ProposedSlips, 600, 0.3 * number, number, passes)):
                    return True
        return False

    def _ask(self, purpose: str, inputs: Inputs, shape: type[P], max_tokens: int, sound: Callable[[P], bool]) -> P:
        def attempt(number: int) -> P:
            reply = self.asker.proposal(inputs, shape, max_tokens, 0.3 * number, number, sound)
            if not sound(reply):
                raise ReplyError("its numbers aren't those that it was shown")
            return reply

        return self.asker.insist(purpose, attempt)
