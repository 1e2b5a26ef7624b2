"""The content words of a text, and how far two texts say the same thing. Stems and stop words are English."""

import re
from collections.abc import Iterable
from functools import lru_cache
from importlib.resources import files

from untold.schema.names import fold

_STOP = frozenset(files(__package__).joinpath("stopwords.txt").read_text(encoding="utf-8").split())
# Scripts that are written without spaces count a character at a time.
_UNSPACED = r"\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[{_UNSPACED}]|[^\W_{_UNSPACED}]+")
_NEGATION = re.compile(r"\b(?:not|never|nobody|nothing|no(?![,.!]))\b|n't\b")


def words(text: str) -> list[str]:
    return _WORD.findall(fold(text))


def plain_words(text: str) -> list[str]:
    return [word for word in words(text) if word not in _STOP]


@lru_cache(maxsize=20_000)
def _stem(word: str) -> str:
    import snowballstemmer  # It loads every language, which a command that reads no prose shouldn't wait for.

    return str(snowballstemmer.stemmer("english").stemWord(word))


@lru_cache(maxsize=8192)
def _stems(text: str) -> frozenset[str]:
    return frozenset(map(_stem, plain_words(text)))


def content(*texts: str) -> frozenset[str]:
    return frozenset().union(*map(_stems, texts))


def coverage(statement: str, text: str, ignoring: Iterable[str] = ()) -> float:
    """The share of a statement's content words that a text has. Names are ignored, since people say 'I' and 'you'."""
    wanted = content(statement) - content(*ignoring) or content(statement)
    return len(wanted & content(text)) / len(wanted) if wanted else 0.0


def negated(text: str) -> bool:
    return bool(_NEGATION.search(fold(text)))


def mentions(text: str, names: Iterable[str]) -> bool:
    return any(_padded(name).strip() and _padded(name) in _padded(text) for name in names)


@lru_cache(maxsize=8192)
def _padded(text: str) -> str:
    return f" {' '.join(words(text))} "


def betrays(text: str, secrets: Iterable[str], safe: Iterable[str], tolerance: int = 1) -> bool:
    """Whether a text shares more than `tolerance` words with one secret, safe words aside.

    One shared word is often chance, but not a name or a number that only the secret has. Those count three times.
    """
    harmless = content(*safe)
    said = content(text) - harmless
    for secret in secrets if said else ():
        if shared := said & _stems(secret):
            marked = content(*(word for word in _WORD.findall(secret)[1:] if not word.islower()))
            if len(shared) + 2 * len(shared & marked) > min(tolerance, len(_stems(secret) - harmless) - 1):
                return True
    return False


def likeness(text: str, other: str, size: int = 4) -> float:
    """The share of a text's runs of words that another text has too."""

    def runs(whole: str) -> set[tuple[str, ...]]:
        each = words(whole)
        return set(zip(*(each[start:] for start in range(size)), strict=False))

    own = runs(text)
    return len(own & runs(other)) / len(own) if own else 0.0


def tokens(text: str) -> int:
    """An estimate that needs no tokenizer."""
    return len(text.encode()) // 4 + 1
