"""The one rule for who may see what.

Someone may see a situation that is public, that they have or once had a stance on, or that a scene shows them.
Every other text goes through `Sight.show`, where its provenance decides. Nothing else makes a `Seen`.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property
from typing import LiteralString

from untold.engine.sight import texts
from untold.engine.sight.floor import restatements
from untold.engine.sight.secrets import Secrets
from untold.engine.sight.texts import Provenance, Text
from untold.engine.world import things
from untold.engine.world.text.sentences import Sentence, keeping, sentences
from untold.schema.names import fold, listed
from untold.schema.records import Situation
from untold.schema.screening import Tag
from untold.schema.sight import NOTHING, Reason, Seen, Withheld


class Sight:
    """What some eyes may all be shown. `eyes` has the situations that each is familiar with.

    With none it is an omniscient narrator's, from whom no situation is kept. `guarded` are secrets that they hold
    but won't let out, which whoever plays them is therefore not given.
    """

    def __init__(
        self,
        secrets: Secrets,
        eyes: Mapping[str, Collection[str]],
        shown: Collection[str] = (),
        guarded: Collection[str] = (),
    ) -> None:
        self.secrets = secrets
        self.snapshot = secrets.snapshot
        self.eyes = eyes
        self._shown = shown
        self._guarded = guarded
        self.asked: list[Text] = []  # Every text that it has been asked to show.
        self.withheld: list[Withheld] = []

    def may_see(self, id: str) -> bool:
        if id in self._guarded or id not in self.secrets.situations:
            return False
        if id in self._shown or self.secrets.situations[id].common:
            return True
        loaded = id in self.snapshot.situations
        return all(id in known or (loaded and self.snapshot.stance(who, id)) for who, known in self.eyes.items())

    def statement(self, id: str) -> Seen:
        if not self.may_see(id):
            raise LookupError(f'"{id}" is out of sight.')
        return Seen(self.secrets.situations[id].statement)

    def name(self, character: str) -> Seen:
        """Someone in a guise goes by it, until these eyes see through it."""
        for guise in self.snapshot.names.guises(character):
            seen_through = all(who == character or self.snapshot.holds(who, guise.id) for who in self.eyes)
            if guise.guise and (guise.id in self._guarded or not seen_through):
                return Seen(guise.guise)
        return Seen(self.snapshot.name(character))

    def is_disguised(self, character: str) -> bool:
        return self.name(character) != self.snapshot.name(character)

    def show(self, text: Text, without: Mapping[Sentence, Withheld] | None = None) -> Seen:
        """As much of a text as these eyes may see, less any sentences `without`. What is left out is in `withheld`."""
        if not text.written:
            return NOTHING
        if text.provenance is Provenance.DIRECT:
            return Seen(text.written)
        if text.provenance is Provenance.INNER and not set(self.eyes) <= {text.about}:
            return NOTHING
        self.asked.append(text)
        screening = self.secrets.screenings.get(text.key)
        if text.provenance is Provenance.IMPORTED:
            self.withhold(text.source, text.written, "imported")
            return self.show(texts.drawn(text, screening.description or "")) if screening else NOTHING
        if text.provenance is Provenance.PREMISE and self._misses_a_secret and not (screening and screening.against):
            self.withhold(text.source, text.written, "unscreened")
            return NOTHING
        for part in text.marked.private:
            self.withhold(text.source, part, "private")
        spoilers = {**dict(self.spoilers(text)), **(without or {})}
        self.withheld += spoilers.values()
        if not spoilers:
            return Seen(text.words.strip())
        return Seen(keeping(text.words, [line for line in sentences(text.words) if line not in spoilers]))

    def spoilers(self, text: Text) -> Iterator[tuple[Sentence, Withheld]]:
        """Each sentence that gives away what these eyes may not see: by a mark, by the floor, or by a model's word."""
        screening, lines = self.secrets.screenings.get(text.key), sentences(text.words)
        unseen = [secret for secret in self.secrets.sharing_a_word(text.words) if not self.may_see(secret.id)]
        doubted = screening.failed if screening else text.carries
        tags: dict[Reason, Sequence[Tag]] = {
            "restated": list(restatements(text.words, text.about, unseen, self.snapshot.names)),
            "screened": screening.tags if screening else (),
            "unscreened": [Tag(0, len(text.words), id) for id in doubted],
        }
        for line in lines:
            following = lines[line.number].start if line is not lines[-1] else len(text.written)
            marks = [mark for mark in text.marked.marks if line.start < (mark.at or 1) <= following]
            marked = [self._marked(mark.situation) for mark in marks if not mark.safe]
            if not all(situation and self.may_see(situation.id) for situation in marked):
                yield line, _withheld(text, line, "marked", list(filter(None, marked)))
            elif not any(mark.safe for mark in marks):
                for reason, found in tags.items():
                    ids = dict.fromkeys(tag.situation for tag in found if tag.start < line.end and line.start < tag.end)
                    known = list(filter(None, map(self.secrets.tagged, ids)))
                    if unseen := [situation for situation in known if not self.may_see(situation.id)]:
                        yield line, _withheld(text, line, reason, unseen)
                        break

    def withhold(self, source: str, text: str, reason: Reason) -> None:
        self.withheld.append(Withheld(source=source, text=text, reason=reason))

    def in_guises(self, text: Seen) -> Seen:
        """A text about a scene, with each person under the name that they go by. Its writer used the real ones."""
        masked = str(text)
        for mention in reversed(list(self.snapshot.names.mentions(text, "character"))):
            if self.is_disguised(mention.entity):
                masked = f"{masked[: mention.start]}{self.name(mention.entity)}{masked[mention.end :]}"
        return Seen(masked)

    @cached_property
    def _misses_a_secret(self) -> bool:
        return any(not self.may_see(secret.id) for secret in self.secrets.hidden)

    def _marked(self, name: str | None) -> Situation | None:
        """A mark that names no situation keeps its sentence from everyone."""
        named = (situation for situation in self.secrets.situations.values() if fold(situation.id) == fold(name or ""))
        return self.secrets.tagged(name) or next(named, None) if name else None


def worded(template: LiteralString, *parts: Seen | list[Seen] | int) -> Seen:
    """Untold's own words around what may be seen."""
    return Seen(template.format(*(listed(part) if isinstance(part, list) else part for part in parts)))


def mid_sentence(name: Seen) -> Seen:
    """'The log book' as 'the log book'."""
    return Seen(things.mid_sentence(name))


def _withheld(text: Text, line: Sentence, reason: Reason, situations: list[Situation]) -> Withheld:
    statements = tuple(situation.statement for situation in situations)
    return Withheld(source=text.source, text=line.text, reason=reason, situations=statements)
