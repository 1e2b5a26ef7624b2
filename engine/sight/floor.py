"""The floor under screening: code that finds where a text restates a secret, in any script and letter case.

It looks for the statement itself: word for word, or all of its terms close together. Sharing some words is never
enough, so a harmless text passes, and so does a paraphrase. That is for a model to find.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from importlib.resources import files

from untold.engine.world.names import Names
from untold.engine.world.text.sentences import Sentence, sentences
from untold.engine.world.text.words import Word, is_stop_word, located_words, negated, stem, words
from untold.schema.records import Situation
from untold.schema.screening import Tag

# Those of other languages than English.
_FUNCTION_WORDS = frozenset(files(__package__).joinpath("function_words.txt").read_text(encoding="utf-8").split())
# What follows one of these is a circumstance. "Bob poisoned Lord Grey" is the secret, with the arsenic or without.
_CIRCUMSTANCE = frozenset(
    [
        "with",
        "for",
        "on",
        "in",
        "at",
        "to",
        "from",
        "by",
        "during",
        "because",
        "last",
        "when",
        "after",
        "before",
        "while",
        "con",
        "para",
        "durante",
        "avec",
        "pour",
        "pendant",
        "com",
        "в",
        "на",
        "во",
        "после",
    ]
)
_BECOMING = ("going", "getting", "becoming", "growing")  # To be going blind is one secret with being blind.
_MANNER = ("slowly", "quietly", "nearly", "almost", "already", "still", "quite", "truly", "fact", "truth")
_CLAUSE = re.compile(r"[,;:()—–，；：、]|\b(?:and|but|who|that|because|though)\b", re.I)
_GRAVE = frozenset(
    map(
        stem,
        [
            "killed",
            "murdered",
            "poisoned",
            "drowned",
            "stabbed",
            "shot",
            "strangled",
            "robbed",
            "betrayed",
            "blackmailed",
            "framed",
        ],
    )
)
SHORT = 6  # A statement of no more terms may have only one that isn't a name.
LONG = 3  # A statement of so many terms is told by them alone, whatever its people are called.


@lru_cache(maxsize=50_000)
def _term(word: str) -> str | None:
    if is_stop_word(word) or word in _FUNCTION_WORDS or word in _BECOMING:
        return None
    return "".join(char for char in unicodedata.normalize("NFD", stem(word)) if not "\u0300" <= char <= "\u036f")


@lru_cache(maxsize=200_000)
def terms_of(text: str) -> frozenset[str]:
    return frozenset(term for word in words(text) if (term := _term(word)))


@dataclass(frozen=True)
class _Claim:
    """One sentence of a statement, or the core of one."""

    people: frozenset[str]
    words: tuple[str, ...]  # Those that are terms, in order.
    negated: bool
    core: bool


@dataclass(frozen=True)
class _Line:
    sentence: Sentence
    words: list[tuple[str, bool]]  # Those that are terms, each with whether it is part of a name.
    predicates: frozenset[str]  # The first such word of each clause, or after a name.
    named: frozenset[str]
    meant: frozenset[str]  # Also whom it describes, and whom "she" may go back to.


def restatements(text: str, about: str | None, secrets: Iterable[Situation], names: Names) -> Iterator[Tag]:
    """`about` is whom the text describes."""
    said, located, lines = terms_of(text), located_words(text), _lines(text, about, names)
    beyond_names = {_term(word) for line in lines for word, is_name in line.words if not is_name}
    for secret in secrets:
        if secret.hidden and secret.about and secret.value:  # Its value, said of its owner, is all there is to it.
            value = terms_of(secret.value)
            yield from (
                Tag(line.sentence.start, line.sentence.end, secret.id)
                for line in (lines if value and value <= said else ())
                if value <= terms_of(line.sentence.text) and secret.about in (about, *names.named(line.sentence.text))
            )
        wanted = terms_of(secret.statement)
        if wanted <= said:
            yield from (Tag(start, end, secret.id) for start, end in _verbatim(secret.statement, located))
        if not wanted.isdisjoint(beyond_names) and (len(wanted & said) > 1 or len(wanted) <= SHORT):
            claims = [claim for claim in _claims(secret.statement, names) if said.issuperset(map(_term, claim.words))]
            for line in lines:
                if any(_makes(line, claim, bool(secret.guise)) for claim in claims):
                    yield Tag(line.sentence.start, line.sentence.end, secret.id)


def _verbatim(statement: str, text: list[Word]) -> Iterator[tuple[int, int]]:
    wanted, found = words(statement), [word.text for word in text]
    for at in range(len(found)) if wanted else ():
        if found[at] == wanted[0] and found[at : at + len(wanted)] == wanted:
            yield text[at].start, text[at + len(wanted) - 1].end


def _people(text: str, names: Names) -> dict[int, str]:
    """Whose name each character of a text is part of. A guise's name is a word like any other."""
    mentions = [mention for mention in names.mentions(text, "character") if not mention.guise]
    return {place: mention.entity for mention in mentions for place in range(mention.start, mention.end)}


def _claims(statement: str, names: Names) -> Iterator[_Claim]:
    parts = sentences(statement)
    for part in parts:
        owners, located = _people(part.text, names), located_words(part.text)
        people: set[str] = set()
        kept: list[str] = []
        cored = not located or located[0].start not in owners
        for word in located:
            if word.start in owners:
                people.add(owners[word.start])
            elif word.text in _CIRCUMSTANCE and not cored and _is_deed(kept, people):
                cored = True
                yield _Claim(frozenset(people), tuple(kept), negated(part.text), core=True)
            if word.start not in owners and _term(word.text):
                kept.append(word.text)
        if len(kept) > (len(parts) > 1):
            yield _Claim(frozenset(people), tuple(kept), negated(part.text), core=False)


def _is_deed(kept: list[str], people: set[str]) -> bool:
    """Whether these first words say enough by themselves. "Keeps the key" doesn't: the secret is where."""
    if not kept:
        return False
    grave = stem(kept[0]) in _GRAVE and len(people) > 1
    return grave or len(kept) >= LONG or (len(kept) == 2 and not kept[0].endswith("s"))


def _lines(text: str, about: str | None, names: Names) -> list[_Line]:
    lines: list[_Line] = []
    for sentence in sentences(text):
        owners = _people(sentence.text, names)
        terms = [(word.text, word.start in owners) for word in located_words(sentence.text) if _term(word.text)]
        loosely = {
            found.entity for found in names.mentions(sentence.text, "character", any_case=True) if not found.guise
        }
        meant = loosely | ({about} if about else set()) | (lines[-1].named if lines else set())
        lines.append(
            _Line(sentence, terms, _predicates(sentence.text, owners), frozenset(owners.values()), frozenset(meant))
        )
    return lines


def _predicates(sentence: str, owners: dict[int, str]) -> frozenset[str]:
    clauses = _CLAUSE.split("".join("," if place in owners else char for place, char in enumerate(sentence)))
    firsts = (next((word for word in words(clause) if _term(word) and word not in _MANNER), None) for clause in clauses)
    return frozenset(filter(None, firsts))


def _makes(line: _Line, claim: _Claim, is_guise: bool) -> bool:
    if claim.negated and not negated(line.sentence.text):
        return False
    told_by_terms = len(claim.words) >= LONG and not claim.core and line.named <= claim.people
    if not claim.people <= line.meant and not told_by_terms:
        return False
    if len(claim.words) == 1 and not claim.core and not is_guise:  # To fear a vampire is not to be one.
        return claim.words[0] in line.predicates
    wanted = [_term(word) for word in claim.words]
    found = [_term(word) for word, is_name in line.words if not is_name or _term(word) in wanted]
    if claim.core:
        return any(found[at : at + len(wanted)] == wanted for at in range(len(found)))
    window = len(wanted) + (max(LONG, len(wanted) // 2) if len(wanted) >= LONG else 0)
    return any(set(wanted) <= set(found[at : at + window]) for at in range(len(found)))
