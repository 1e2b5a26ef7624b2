"""The one resolver of names: whom a typed name means, and whom a text mentions."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from slugify import slugify

from untold.engine.world.text.words import located_words, words
from untold.schema.errors import AmbiguousNameError
from untold.schema.names import fold, listed, unknown
from untold.schema.records import Entity, EntityKind, Ids, Situation

# These begin or end many a name, and stand for nobody by themselves.
_NO_NAMES = frozenset({"the", "old", "young", "mrs", "miss", "sir", "lord", "lady"})
# "Will you go?" names nobody.
_ASKS = re.compile(r" (?:I|you|he|she|it|we|they|there)\b")

Phrase = tuple[str, ...]


@dataclass(frozen=True)
class Mention:
    start: int
    end: int
    entity: str
    guise: bool  # It is by the name of a guise.


class Names:
    """An index of a world's names. Its snapshot keeps it up to date."""

    def __init__(self, entities: Mapping[str, Entity], guises: Mapping[str, Situation]) -> None:
        self._entities = entities
        self._guises = guises
        self._by_name: dict[str, set[str]] = defaultdict(set)
        self._by_part: dict[str, set[str]] = defaultdict(set)
        self._phrases: dict[str, list[tuple[Phrase, dict[str, str]]]] | None = None
        for entity in entities.values():
            self.add(entity)

    def add(self, entity: Entity) -> None:
        for name in (entity.name, *entity.aliases, *entity.formerly):
            self._by_name[fold(name)].add(entity.id)
        for part in _parts(entity):
            self._by_part[fold(part)].add(entity.id)
        self.changed()

    def remove(self, entity: Entity) -> None:
        for name in (entity.name, *entity.aliases, *entity.formerly):
            self._by_name[fold(name)].discard(entity.id)
        for part in _parts(entity):
            self._by_part[fold(part)].discard(entity.id)
        self.changed()

    def changed(self) -> None:
        self._phrases = None

    def guises(self, character: str) -> list[Situation]:
        return [guise for guise in self._guises.values() if guise.true and character in guise.by]

    def of(self, entity: str) -> list[str]:
        """Every name that it goes by, secret ones included."""
        own = self._entities[entity]
        return [own.name, *own.aliases, *own.formerly, *(guise.guise for guise in self.guises(entity) if guise.guise)]

    def spellings(self, entity: str) -> list[str]:
        """How prose might name it: by those names, or a person by a first or last name that is theirs alone."""
        names = self.of(entity)
        for part in _parts(self._entities[entity]):
            usable = len(part.strip(".")) > 2 and fold(part).strip(".") not in _NO_NAMES
            if usable and self._by_part[fold(part)] == {entity} and not self._by_name.get(fold(part)):
                names.append(part)
        return names

    def candidates(self, name: str, *kinds: EntityKind) -> list[Entity]:
        """What a name could mean, in any letter case: by name, else by alias or guise, else by first or last name.

        A thing's name may come with "the" or without.
        """
        wanted = fold(name)
        if (exact := self._entities.get(wanted)) and (not kinds or exact.kind in kinds):
            return [exact]
        other_form = wanted.removeprefix("the ") if wanted.startswith("the ") else f"the {wanted}"

        def going_by(form: str) -> set[str]:
            disguised = {id for guise in self._guises.values() if fold(guise.guise or "") == form for id in guise.by}
            return self._by_name.get(form, set()) | disguised

        for ids in (
            going_by(wanted),
            self._by_part.get(wanted, set()),
            going_by(other_form),
        ):
            if found := [entity for id in sorted(ids) if _is_of(entity := self._entities.get(id), kinds) and entity]:
                return found
        if kinds and "object" not in kinds:
            return []
        # "The knife" will do for the boning knife.
        ending = f" {wanted.removeprefix('the ')}"
        return [
            thing for thing in self._entities.values() if thing.kind == "object" and fold(thing.name).endswith(ending)
        ]

    def id_for(self, name: str) -> str:
        """The id of whatever has or had this for its own name, or else the id that it would get."""
        wanted = fold(name)
        for id in sorted(self._by_name.get(wanted, ())) if wanted not in self._entities else ():
            if wanted in map(fold, (self._entities[id].name, *self._entities[id].formerly)):
                return id
        return wanted

    def find(self, name: str, *kinds: EntityKind) -> Entity | None:
        """What a name means, if that is one thing."""
        found = self.candidates(name, *kinds)
        return found[0] if len(found) == 1 else None

    def resolve(self, name: str, *kinds: EntityKind) -> Entity:
        found = self.candidates(name, *kinds)
        if len(found) > 1:
            names = [entity.name for entity in found]
            message = f'"{name}" could be {listed(names)}. Use the full name.'
            raise AmbiguousNameError(message, name=name, candidates=names)
        if not found:
            pool = [entity for entity in self._entities.values() if _is_of(entity, kinds)]
            known = [spelling for entity in pool for spelling in (entity.name, *entity.aliases)]
            raise unknown(kinds[0] if kinds else "entity", name, known)
        return found[0]

    def mentions(self, text: str, *kinds: EntityKind, any_case: bool = False) -> Iterator[Mention]:
        """In the order in which they come. Of "Mrs Quill" and "Quill", the longer name wins.

        A person's one-word name needs its capital, so "Ada will go" doesn't mention Will, unless the text has none.
        """
        found, after = located_words(text), 0
        any_case = any_case or text.islower()
        for at, first in enumerate(found):
            for phrase, owners in self._starting_with(first.text) if at >= after else ():
                if phrase != tuple(word.text for word in found[at : at + len(phrase)]):
                    continue
                start, end = first.start, found[at + len(phrase) - 1].end
                for id, spelling in owners.items():
                    as_name = any_case or len(phrase) > 1 or self._stands_as_name(id, spelling, text, start, end)
                    if as_name and _is_of(self._entities[id], kinds):
                        after = at + len(phrase)
                        yield Mention(start, end, id, any(guise.guise == spelling for guise in self.guises(id)))
                if after > at:
                    break

    def named(self, text: str, *kinds: EntityKind) -> Ids:
        """The ids of what a text mentions, each once."""
        return tuple(dict.fromkeys(mention.entity for mention in self.mentions(text, *kinds)))

    def people_in(self, text: str, present: Ids = ()) -> Ids:
        """Those known to be present, then every other character whom it names."""
        return tuple(dict.fromkeys((*present, *self.named(text, "character"))))

    def opening(self, text: str) -> str | None:
        """The character whose name a text starts with, or has after one word."""
        for mention in self.mentions(text, "character"):
            return mention.entity if len(words(text[: mention.start])) <= 1 else None
        return None

    def _stands_as_name(self, entity: str, spelling: str, text: str, start: int, end: int) -> bool:
        if self._entities[entity].kind != "character" or not spelling[:1].isupper():
            return True
        opens_question = not text[:start].rstrip()[-1:].isalnum() and _ASKS.match(text, end) and "?" in text[end:]
        return not text[start].islower() and not opens_question

    def _starting_with(self, word: str) -> list[tuple[Phrase, dict[str, str]]]:
        """The names that begin so, longest first, each with its owners and how they spell it."""
        if self._phrases is None:
            owners: dict[Phrase, dict[str, str]] = defaultdict(dict)
            for entity in self._entities.values():
                for spelling in filter(words, self.spellings(entity.id)):
                    phrase = tuple(words(spelling))
                    owners[phrase].setdefault(entity.id, spelling)
                    if entity.kind != "character" and len(phrase) > 1 and phrase[0] == "the":
                        owners[phrase[1:]].setdefault(entity.id, spelling)
            self._phrases = defaultdict(list)
            for phrase in sorted(owners, key=len, reverse=True):
                self._phrases[phrase[0]].append((phrase, owners[phrase]))
        return self._phrases.get(word, [])


def slug(title: str) -> str:
    """The id of a story, or the name of a world, with this title. A sign such as an emoji goes in by its name."""
    kinds = ("So",) if slugify(title, allow_unicode=True) else ("S", "P")
    spelled = (
        f" {unicodedata.name(char, '')} " if unicodedata.category(char).startswith(kinds) else char for char in title
    )
    return slugify("".join(spelled), max_length=48, word_boundary=True, allow_unicode=True) or "story"


def _parts(entity: Entity) -> list[str]:
    """A character's first and last name."""
    parts = entity.name.split()
    return [parts[0], parts[-1]] if entity.kind == "character" and len(parts) > 1 else []


def _is_of(entity: Entity | None, kinds: tuple[EntityKind, ...]) -> bool:
    return entity is not None and (entity.kind in kinds if kinds else entity.kind != "reader")
