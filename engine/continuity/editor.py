"""Checks a whole book: index each part, judge each against what bears on it, and confirm what is found."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain
from typing import TypeVar

from untold.engine.continuity.book import Book
from untold.engine.continuity.entries import fact_entries, sentence_entries
from untold.engine.continuity.evidence import WHOLE, Evidence, Glossed
from untold.engine.continuity.judge import REPLY_TOKENS, Judge, Judgement
from untold.engine.continuity.loose_ends import loose_ends
from untold.engine.continuity.proofs import proofs
from untold.engine.continuity.recall import Recall
from untold.engine.continuity.suspects import Suspect
from untold.engine.store.ledger import Ledger
from untold.engine.world.names import Names
from untold.schema.continuity import Cost, Line, Ruling
from untold.schema.errors import NoUsableReplyError
from untold.schema.progress import Listener, Notice, PartRead

Q = TypeVar("Q")
T = TypeVar("T")

SECTION = 4000  # Tokens of the text that are judged at once.
EVIDENCE = 2.5  # For each of those, so many tokens of evidence, and at least WHOLE.
INSTRUCTIONS = 750
NUMBERED = 1.15  # How much longer a text is with its sentences numbered.
QUERIES, QUERY_TOKENS = 10, 800  # Those that are confirmed at once, and what each is shown.
REOPENING = 20_000  # An edit reopens about a call's worth of queries in so many tokens of the rest.


class ContinuityEditor:
    """If `run` is stopped, what it had confirmed stands, and the next check goes on from there."""

    def __init__(self, book: Book, names: Names, judge: Judge, recall: Recall, listen: Listener) -> None:
        self._book, self._names, self._judge, self._recall, self._listen = book, names, judge, recall, listen
        self._window = judge.asker.window or 10**6
        self._judged = set(recall.settled)
        self._suspects = list(recall.suspects)
        self._explanations = dict(recall.explanations)
        self._unindexed = {unit for unit in book.checked if recall.jottings(unit) is None}
        self._proved: list[Suspect] | None = None
        self._rulings: dict[Suspect, Ruling] = {}

    def estimate(self) -> Cost:
        """What is found has to be confirmed, and that can only be guessed at."""
        book, indexed, judged = self._book, self._sections(self._unindexed), self._sections(self._unjudged_units())
        shown = sum(map(book.size, (*indexed, *judged)))
        for section in judged:
            others = book.size(unit for unit in range(len(book.units)) if unit < section[0] or unit in self._judged)
            shown += min(others, self._room(section))
        calls, rulings = len(indexed) + len(judged), len(judged) // 2 + bool(judged)
        rulings += book.size(self._judged) // REOPENING if judged else 0
        prompt_tokens = shown * NUMBERED + calls * INSTRUCTIONS + rulings * 3 * QUERY_TOKENS
        return Cost(calls=calls + rulings, prompt_tokens=int(round(prompt_tokens, -2)))

    def run(self, ledger: Ledger) -> None:
        book, evidence = self._book, Evidence(self._book, ledger, sorted(self._recall.settled))
        self._enter_known(ledger)
        self._index(ledger)
        self._proved = list(proofs(book, ledger))
        try:
            self._judge_sections(evidence)
        finally:
            self._recall.keep(self._judged - self._unindexed, self._suspects, self._explanations)
        self._confirm(evidence, self._all_suspects())
        self._confirm(evidence, loose_ends(book, ledger))

    def found(self) -> list[tuple[Suspect, Ruling]]:
        """One finding to a sentence, and one to a pair of sentences, in reading order."""
        found: dict[tuple[bool, Line], tuple[Suspect, Ruling]] = {}
        for suspect in (*self._all_suspects(), *(suspect for suspect in self._rulings if suspect.is_remark)):
            ruling, mirrored = self._rulings.get(suspect), found.get((False, suspect.against))
            if ruling and ruling.verdict != "no" and not (mirrored and mirrored[0].against == suspect.line):
                found.setdefault((suspect.is_remark, suspect.line), (suspect, ruling))
        return sorted(found.values(), key=lambda pair: pair[0])

    def unjudged(self) -> set[int]:
        """The units of the text for which there is no clean bill."""
        book, unjudged = self._book, self._unjudged_units()
        if self._proved is None or any(unit < book.start for unit in unjudged):
            return set(book.checked)
        unconfirmed = {suspect.line.unit for suspect in self._all_suspects() if suspect not in self._rulings}
        return {*unjudged, *self._unindexed, *unconfirmed}

    def _unjudged_units(self) -> list[int]:
        return [unit for unit in range(len(self._book.units)) if unit not in self._judged]

    def _all_suspects(self) -> list[Suspect]:
        return _distinct((*self._suspects, *(self._proved or ())))

    def _sections(self, units: Iterable[int]) -> list[Sequence[int]]:
        return self._book.sections(sorted(units), min(SECTION, self._window // 4))

    def _room(self, section: Sequence[int]) -> int:
        size = self._book.size(section)
        spare = (self._window - REPLY_TOKENS - INSTRUCTIONS) / (1.1 * NUMBERED) - size
        return int(max(min(max(WHOLE, EVIDENCE * size), spare), 0))

    def _enter_known(self, ledger: Ledger) -> None:
        """Every sentence, and the facts that the world or an earlier check has."""
        book, recall = self._book, self._recall
        for settled in (True, False):
            units = [unit for unit in range(len(book.units)) if (unit in recall.settled) == settled]
            noted = (book.units[unit].jottings if unit < book.start else recall.jottings(unit) for unit in units)
            facts = (fact_entries(unit, some or (), self._names) for unit, some in zip(units, noted, strict=True))
            ledger.add(chain(sentence_entries(book, units), chain.from_iterable(facts)), settled)

    def _index(self, ledger: Ledger) -> None:
        sections = self._sections(self._unindexed)
        for done, noted in enumerate(self._each(partial(self._judge.jot, self._book), sections), 1):
            for unit, jottings in noted.items():
                self._recall.keep_jottings(unit, jottings)
                ledger.add(fact_entries(unit, jottings, self._names), unit in self._recall.settled)
                self._unindexed.remove(unit)
            self._listen(PartRead(f"Indexed {self._name(list(noted))}", done, len(sections)))

    def _judge_sections(self, evidence: Evidence) -> None:
        def judge(section: Sequence[int]) -> tuple[Sequence[int], Judgement]:
            return section, self._judge.slips(self._book, section, *evidence.for_section(section, self._room(section)))

        sections = self._sections(self._unjudged_units())
        for done, (section, judgement) in enumerate(self._each(judge, sections), 1):
            self._judged.update(section)
            self._suspects = _distinct((*self._suspects, *judgement.suspects))
            self._explanations.update(dict.fromkeys(section, judgement.explained_by))
            self._listen(PartRead(f"Judged {self._name(section)}", done, len(sections)))

    def _confirm(self, evidence: Evidence, suspects: Iterable[Suspect]) -> None:
        book, everything = self._book, range(len(self._book.units))
        whole = book.size(everything) <= min(WHOLE, self._window // 2)
        waiting: list[tuple[Suspect, Glossed]] = []
        for suspect in sorted(suspects):
            shown = dict.fromkeys(book.lines(everything), "") if whole else evidence.for_suspect(suspect)
            if ruling := self._recall.ruling(suspect, shown):
                self._rulings[suspect] = ruling
            else:
                waiting.append((suspect, shown))

        def rule(batch: Sequence[tuple[Suspect, Glossed]]) -> dict[Suspect, Ruling]:
            together = {line: gloss for _, shown in batch for line, gloss in shown.items()}
            rulings = self._judge.rule(book, [suspect for suspect, _ in batch], together, whole)
            for (suspect, shown), ruling in zip(batch, rulings, strict=True):
                self._recall.keep_ruling(suspect, shown, ruling)
            return {suspect: ruling for (suspect, _), ruling in zip(batch, rulings, strict=True)}

        most = min(QUERIES, max(self._window // 2 // QUERY_TOKENS, 1))
        for rulings in self._each(rule, [waiting[start : start + most] for start in range(0, len(waiting), most)]):
            self._rulings.update(rulings)

    def _each(self, ask: Callable[[Q], T], questions: Sequence[Q]) -> Iterator[T]:
        """A question that gets no usable answer is passed over, which leaves its part unjudged."""

        def answered(question: Q) -> T | None:
            try:
                return ask(question)
            except NoUsableReplyError as error:
                self._listen(Notice(error.message))
                return None

        return filter(None, self._judge.asker.each(answered, questions))

    def _name(self, section: Sequence[int]) -> str:
        first, last = (self._book.units[unit] for unit in (section[0], section[-1]))
        if first.role != "checked":
            return "what is new in the world"
        return " to ".join(dict.fromkeys(filter(None, (first.heading, last.heading)))) or "a part"


def _distinct(suspects: Iterable[Suspect]) -> list[Suspect]:
    """Of several about the same two sentences, the first."""
    first: dict[tuple[Line, Line], Suspect] = {}
    for suspect in suspects:
        first.setdefault((suspect.line, suspect.against), suspect)
    return list(first.values())
