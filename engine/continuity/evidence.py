"""Chooses what a model is shown beside the text that it judges."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice, zip_longest

from untold.engine.continuity.book import Book
from untold.engine.continuity.entries import sentence_entries
from untold.engine.continuity.suspects import Suspect
from untold.engine.store.ledger import Entry, Hit, Ledger, Reach
from untold.engine.world.text.words import content, tokens
from untold.schema.continuity import Line

WHOLE = 6000  # Up to so many tokens, the earlier text is shown entire.
LEAD_IN, ACCOUNTING = 300, 450
CLOSENESS = 3  # A match in the closest part counts for so many more.
NUMBERING = 3  # The tokens that a sentence's number and its gap take.

Glossed = dict[Line, str]  # Sentences, each with what was noted from it, or "".


@dataclass(frozen=True)
class Evidence:
    book: Book
    ledger: Ledger
    settled: Collection[int]  # The units that an earlier check has set against each other.

    def for_section(self, section: Sequence[int], room: int) -> tuple[Glossed, bool]:
        """About `room` tokens of the text before it and the settled text after it, and whether that is all of them."""
        book, reach = self.book, Reach(section[0], section[-1] + 1)
        others = [*range(reach.start), *(unit for unit in self.settled if unit >= reach.end)]
        if book.size(others) <= room:
            return dict.fromkeys(book.lines(others), ""), True
        earlier = range(book.start, reach.start)
        if book.size(earlier) <= min(WHOLE, room):
            chosen = dict.fromkeys(book.lines(earlier), "")
            room = max(room - book.size(earlier), room // 4)
        else:
            chosen = {}
        lead_in = [Hit(line, "") for line in book.lines(range(reach.start)[-1:])] if section[0] >= book.start else []
        self._take(chosen, reversed(lead_in), min(LEAD_IN, room // 4))
        self._take(chosen, self._bearing_on(section, reach), room - min(LEAD_IN, room // 4))
        return chosen, False

    def for_suspect(self, suspect: Suspect) -> Glossed:
        """Its sentences in their context, and whatever else may account for it. For a loose end, that comes later."""
        book, lines = self.book, (suspect.line, suspect.against)
        chosen = dict.fromkeys(chain.from_iterable(book.around(line, 3, 2) for line in lines), "")
        facts = [fact for fact in self.ledger.facts(units=[line.unit for line in lines]) if fact.line in lines]
        asked = [Entry(line, sorted(content(book.sentence(line).text, suspect.why))) for line in lines] + facts
        found = self.ledger.search([entry for entry in asked if entry.words], Reach(len(book.units), 0), 40)
        wanted = [[hit for hit in hits if not suspect.is_remark or hit.line > suspect.line] for hits in found]
        self._take(chosen, _in_turn(wanted), ACCOUNTING)
        return chosen

    def _bearing_on(self, section: Sequence[int], reach: Reach) -> Iterator[Hit]:
        """The best match of each of its facts comes first, then the second best, and so on. Matches of its mere
        sentences and topics join in later. Each counts for more if it is in a part that has many of them.
        """
        ledger, facts = self.ledger, self.ledger.facts(units=section)
        by_fact = ledger.search(facts, reach, 40, among="fact")
        in_given = ledger.search(facts, reach, 4, among="given")
        by_sentence = ledger.search(list(sentence_entries(self.book, section)), reach, 6)
        by_topic = ledger.on_topics({topic for fact in facts for topic in fact.topics}, reach)
        closeness = self._closeness([*by_fact, *by_sentence])
        ranked: list[tuple[float, float, Hit]] = []
        for joins_at, lists in ((0, by_fact), (0.5, in_given), (2.5, by_topic), (3, by_sentence)):
            for hits in lists:
                weights = ((hit.score * (1 + CLOSENESS * closeness[hit.line.unit]), hit) for hit in _distinct(hits))
                best_first = sorted(weights, key=lambda pair: -pair[0])
                ranked += [(joins_at + rank, -weight, hit) for rank, (weight, hit) in enumerate(best_first)]
        return (hit for *_, hit in sorted(ranked))

    def _closeness(self, lists: Iterable[Sequence[Hit]]) -> defaultdict[int, float]:
        """From 0 to 1, how thickly the best matches lie in each unit. A thread of a story keeps to its own words."""
        density = defaultdict[int, float](float)
        for hit in (hit for hits in lists for hit in islice(_distinct(hits), 3)):
            density[hit.line.unit] += hit.score / (self.book.units[hit.line.unit].size + 300)
        most = max(density.values(), default=0) or 1
        return defaultdict(float, {unit: value / most for unit, value in density.items()})

    def _take(self, chosen: Glossed, hits: Iterable[Hit], room: int) -> None:
        """Add hits until the room is spent."""
        for hit in hits:
            if hit.line not in chosen:
                gloss = hit.fact if self.book.units[hit.line.unit].role != "bible" else ""
                room -= tokens(self.book.sentence(hit.line).text + gloss) + NUMBERING
                if room < 0:
                    return
                chosen[hit.line] = gloss


def _distinct(hits: Iterable[Hit]) -> Iterable[Hit]:
    """A sentence may be found both by itself and by what was noted from it."""
    best: dict[Line, Hit] = {}
    for hit in hits:
        first = best.setdefault(hit.line, hit)
        best[hit.line] = first._replace(fact=first.fact or hit.fact)
    return best.values()


def _in_turn(lists: Sequence[Sequence[Hit]]) -> Iterator[Hit]:
    return filter(None, chain.from_iterable(zip_longest(*map(_distinct, lists))))
