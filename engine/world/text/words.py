"""The content words of a text, and how far two texts say the same thing. Stop words are English."""

import re
from collections.abc import Iterable
from functools import lru_cache
from importlib.resources import files
from typing import NamedTuple

from untold.schema.names import fold

_STOP = frozenset(files(__package__).joinpath("stopwords.txt").read_text(encoding="utf-8").split())
# Scripts that are written without spaces count a character at a time.
_UNSPACED = r"\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[{_UNSPACED}]|[^\W_{_UNSPACED}]+")
_WITH_ACCENTS = re.compile(rf"[{_UNSPACED}]|(?:[^\W_{_UNSPACED}][\u0300-\u036f]*)+")
_NEGATION = re.compile(r"\b(?:not|never|nobody|nothing|no(?![,.!]))\b|n't\b")


class Word(NamedTuple):
    text: str  # Folded.
    start: int
    end: int


def words(text: str) -> list[str]:
    return _WORD.findall(fold(text))


def located_words(text: str) -> list[Word]:
    return [Word(word, *found.span()) for found in _WITH_ACCENTS.finditer(text) for word in words(found[0])]


def is_stop_word(word: str) -> bool:
    return word in _STOP


def plain_words(text: str) -> list[str]:
    return [word for word in words(text) if word not in _STOP]


@lru_cache(maxsize=20_000)
def stem(word: str) -> str:
    import snowballstemmer  # It loads every language, which a command that reads no prose shouldn't wait for.

    language = "russian" if "а" <= word[0] <= "я" else "english"
    return str(snowballstemmer.stemmer(language).stemWord(word))


@lru_cache(maxsize=8192)
def _stems(text: str) -> frozenset[str]:
    return frozenset(map(stem, plain_words(text)))


def content(*texts: str) -> frozenset[str]:
    return frozenset().union(*map(_stems, texts))


def coverage(statement: str, text: str, ignoring: Iterable[str] = ()) -> float:
    """The share of a statement's content words that a text has. Names are ignored, since people say 'I' and 'you'."""
    wanted = content(statement) - content(*ignoring) or content(statement)
    return len(wanted & content(text)) / len(wanted) if wanted else 0.0


def alike(one: str, other: str) -> bool:
    """As "grey" and "pale grey" are, or "Rusk" and "Captain Rusk"."""
    first, second = (content(text) or {fold(text)} for text in (one, other))
    return first <= second or second <= first


def negated(text: str) -> bool:
    return bool(_NEGATION.search(fold(text)))


def has_phrase(text: str, phrase: str) -> bool:
    """Whether a text has these words in a row. Whom it names is for `Names` to say."""
    return bool(_padded(phrase).strip()) and _padded(phrase) in _padded(text)


def one_line(text: str, most: int = 600) -> str:
    """A model's value as one printable line, without quotation marks around it."""
    line = " ".join("".join(char if char.isprintable() else " " for char in text).split())[:most].strip(" ,;")
    return re.sub(r"""^(['"])(.*)\1[.,]?$""", r"\2", line)


@lru_cache(maxsize=8192)
def _padded(text: str) -> str:
    return f" {' '.join(words(text))} "


def runs(text: str, size: int) -> set[tuple[str, ...]]:
    """Its runs of so many words."""
    every = words(text)
    return set(zip(*(every[start:] for start in range(size)), strict=False))


def likeness(text: str, other: str, size: int = 4) -> float:
    """The share of a text's runs of words that another text has too."""
    own = runs(text, size)
    return len(own & runs(other, size)) / len(own) if own else 0.0


def tokens(text: str) -> int:
    """An estimate that needs no tokenizer."""
    return len(text.encode()) // 4 + 1
