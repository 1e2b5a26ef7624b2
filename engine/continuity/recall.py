"""What earlier checks have paid for, so that an edit costs only what it touches.

A section is judged against the text before it, and against any text after it that an earlier check has settled. So
each pair of units meets once, and a unit is judged again only if it is new, has moved, or has lost an explanation.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from difflib import SequenceMatcher
from functools import cached_property
from uuid import uuid4

from untold.engine.continuity.book import Book, digest
from untold.engine.continuity.evidence import Glossed
from untold.engine.continuity.suspects import Suspect
from untold.engine.llm.memory import Memory
from untold.schema.continuity import Jotting, Kind, Line, ProposedJottings, RemarkKind, Ruling
from untold.schema.records import Frozen, Ids

Anchor = tuple[str, str]  # The digests of a unit and of one of its sentences.


class _Check(Frozen):
    """What one check settled."""

    given: Ids = ()
    checked: Ids = ()
    suspects: tuple[tuple[Anchor, Anchor, Kind | RemarkKind, str], ...] = ()
    explanations: tuple[tuple[str, Anchor], ...] = ()  # Each with the unit that it explains.


class _Ruled(Frozen):
    ruling: Ruling
    shown: tuple[Anchor, ...]


class Recall:
    """`identity` is the model and its prompts, and `world` the name of what the book is checked against."""

    def __init__(self, memory: Memory, identity: Sequence[str], book: Book, world: str) -> None:
        self._memory, self._book, self._world = memory, book, world
        self._identity = digest(" ".join(identity))
        self._units = {unit.id: index for index, unit in enumerate(book.units)}
        last = self._last_check()
        self._seen = {*last.given, *last.checked}
        self.suspects = [
            Suspect(line, against, kind, why)
            for one, other, kind, why in last.suspects
            if (line := self._line(one)) and (against := self._line(other)) and line.unit >= book.start
        ]
        self.settled, self.explanations = self._still_settled(last)

    def jottings(self, unit: int) -> Sequence[Jotting] | None:
        kept = self._memory.recall(self._of_sentences("jottings", self._book.lines([unit])))
        return ProposedJottings.model_validate_json(kept).notes if kept else None

    def keep_jottings(self, unit: int, jottings: Iterable[Jotting]) -> None:
        answer = ProposedJottings(notes=tuple(jottings)).model_dump_json(exclude_defaults=True)
        self._memory.keep(self._of_sentences("jottings", self._book.lines([unit])), answer)

    def ruling(self, suspect: Suspect, evidence: Glossed) -> Ruling | None:
        """It stands while all that it was shown is still there, and nothing new bears on it."""
        if not (answer := self._memory.recall(self._of_suspect(suspect))):
            return None
        kept = _Ruled.model_validate_json(answer)
        words = {sentence for _, sentence in kept.shown}
        is_known = (self._book.units[line.unit].id in self._seen or self._anchor(line)[1] in words for line in evidence)
        stands = all(map(self._line, kept.shown)) and all(is_known)
        return kept.ruling if stands else None

    def keep_ruling(self, suspect: Suspect, evidence: Glossed, ruling: Ruling) -> None:
        kept = _Ruled(ruling=ruling, shown=tuple(map(self._anchor, evidence)))
        self._memory.keep(self._of_suspect(suspect), kept.model_dump_json())

    def keep(
        self, settled: Collection[int], suspects: Iterable[Suspect], explanations: Mapping[int, Iterable[Line]]
    ) -> None:
        book, name = self._book, uuid4().hex
        check = _Check(
            given=tuple(book.units[unit].id for unit in sorted(settled) if unit < book.start),
            checked=tuple(book.units[unit].id for unit in sorted(settled) if unit >= book.start),
            suspects=tuple((self._anchor(one.line), self._anchor(one.against), one.kind, one.why) for one in suspects),
            explanations=tuple(
                (book.units[unit].id, self._anchor(line)) for unit, lines in explanations.items() for line in lines
            ),
        )
        self._memory.keep(("check", name), check.model_dump_json())
        for id in check.checked:
            self._memory.keep(("last check", self._identity, self._world, id), name)

    def _last_check(self) -> _Check:
        """The one that last saw most of this text, under whatever file name."""
        ids = (self._book.units[unit].id for unit in self._book.checked)
        names = Counter(
            filter(None, (self._memory.recall(("last check", self._identity, self._world, id)) for id in ids))
        )
        kept = self._memory.recall(("check", names.most_common(1)[0][0])) if names else None
        return _Check.model_validate_json(kept) if kept else _Check()

    def _still_settled(self, last: _Check) -> tuple[set[int], dict[int, list[Line]]]:
        book = self._book
        now = [book.units[unit].id for unit in book.checked]
        blocks = SequenceMatcher(None, last.checked, now, autojunk=False).get_matching_blocks()
        settled = {book.start + start + offset for _, start, size in blocks for offset in range(size)}
        explanations: dict[int, list[Line]] = {}
        for id, anchor in last.explanations:
            if (unit := self._units.get(id)) is not None and (line := self._line(anchor)):
                explanations.setdefault(unit, []).append(line)
            elif unit is not None:
                settled.discard(unit)
        # With none of the text settled, all of it is about to meet all that is given.
        given = set(last.given)
        return settled | {
            unit for unit in range(book.start) if not settled or book.units[unit].id in given
        }, explanations

    def _anchor(self, line: Line) -> Anchor:
        return self._book.units[line.unit].id, digest(self._book.sentence(line).text)

    def _line(self, anchor: Anchor) -> Line | None:
        """A sentence outlasts an edit to the rest of its unit."""
        if anchor[0] not in self._units:
            return self._new_lines.get(anchor[1])
        lines = self._book.lines([self._units[anchor[0]]])
        return next((line for line in lines if self._anchor(line) == anchor), None)

    @cached_property
    def _new_lines(self) -> dict[str, Line]:
        new = (index for index, unit in enumerate(self._book.units) if unit.id not in self._seen)
        return {self._anchor(line)[1]: line for line in self._book.lines(new)}

    def _of_sentences(self, what: str, lines: Iterable[Line]) -> list[str]:
        return [what, self._identity, *(self._anchor(line)[1] for line in lines)]

    def _of_suspect(self, suspect: Suspect) -> list[str]:
        return self._of_sentences(f"ruling {suspect.why}", (suspect.line, suspect.against))
