"""Whether one line has the shape of a heading, and its number. Whether it is one is for the whole document to say."""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from untold.engine.world.text.words import words
from untold.schema.names import fold

LONGEST = 120
SEPARATORS = " .:,，、：．)）]】—–-"

# A division is a volume, a book, a part or an act. "named" has no number, "word" an unknown word before its number,
# "titled" a title after it, and "bare" only the number.
Family = Literal["division", "chapter", "scene", "named", "word", "titled", "bare"]

_WORDS: dict[Family, str] = {
    "division": "volume vol book part act tome livre partie acte libro parte acto atto livro ato tomo volumen band "
    "buch teil akt boek deel bok del księga część том книга часть действие акт 卷 巻 部 篇 幕 부 권",
    "chapter": "letter chapter ch chap session episode chapitre épisode capítulo capitulo capitolo capítol sesión "
    "sessione sessão episodio kapitel sitzung hoofdstuk kapittel luku rozdział kapitola fejezet capitolul bölüm bab "
    "chương глава розділ сессия κεφάλαιο الفصل فصل פרק अध्याय บทที่ 章 回 話 话 集 장 화",
    "scene": "scene scène escena scena cena szene сцена явление 节 節 场 場",
}
_FAMILIES = {fold(word): family for family, listed in _WORDS.items() for word in listed.split()}
OPENINGS = "prologue|prolog|prólogo|prologo|proloog|пролог|楔子|序章|序幕|引子|プロローグ|프롤로그"
CLOSINGS = "[eé]pilogue|epilog|ep[ií]logo|epiloog|эпилог|尾声|尾聲|终章|終章|エピローグ|에필로그|最終[話章]"
_ASIDES = "chapter the last|interlude|interludio|intermezzo|zwischenspiel|интерлюдия|番外篇?|幕間|閑話|间章|외전"
_NO_HEADINGS = ("figure", "fig", "table", "plate", "page", "p", "illustration", "note", "step", "no", "room")

_CARDINALS = (
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen "
    "eighteen nineteen"
)
_ORDINALS = (
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth "
    "fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_SPELLED = {word: value for listed in (_CARDINALS, _ORDINALS) for value, word in enumerate(listed.split(), 1)}
_SPELLED |= {word: 10 * value for value, word in enumerate(_TENS.split(), 2)} | {"zero": 0}
_ROMAN = {"i": 1, "v": 5, "x": 10, "l": 50, "c": 100}

_HAN = "[〇零一二两兩三四五六七八九十百千]+"
_IN_WORDS = "|".join(sorted(_SPELLED, key=len, reverse=True))
_NUMBER = rf"(?P<number>\d{{1,4}}(?!\d)|(?:[ivxlc]{{1,8}}|(?:the )?(?:{_IN_WORDS})(?:[- ](?:{_IN_WORDS}))?)\b|{_HAN})"
_KNOWN = "|".join(sorted(_FAMILIES, key=len, reverse=True))
_TITLE = r"(?P<title>[\s.:,，、：．)）\]】—–-].*|)"

_SHAPES: list[tuple[Family | None, re.Pattern[str]]] = [
    (None, re.compile(rf"[第제]\s*{_NUMBER}\s*(?P<word>{_KNOWN})(?P<title>.*)", re.I)),
    (None, re.compile(rf"{_NUMBER}(?P<word>[화장권부話章]){_TITLE}")),
    (None, re.compile(rf"(?P<word>{_KNOWN})\.?\s*(?:[#№]|no\.)?\s*(?:(?<![a-z])|(?=\d)){_NUMBER}{_TITLE}", re.I)),
    (None, re.compile(rf"{_NUMBER}\.? (?P<word>{_KNOWN})(?P<title>\s*[.:—–-].*|)", re.I)),
    # A number spelled out in another language, as in "Глава первая" and "Erstes Kapitel".
    (None, re.compile(rf"(?P<word>{_KNOWN})(?: [\w-]+){{1,3}}?(?P<title>\s*[.:/|—–].*| - .*|)", re.I)),
    (None, re.compile(rf"[\w-]+ (?P<word>{_KNOWN})(?P<title>\s*[.:—–].*|)", re.I)),
    ("named", re.compile(rf"(?P<word>{OPENINGS}|{CLOSINGS}|{_ASIDES})\s*{_NUMBER}?{_TITLE}", re.I)),
    ("bare", re.compile(rf"[(（§—–-]?\s*{_NUMBER}\s*[.)）、—–-]?(?P<title>)", re.I)),
    ("titled", re.compile(rf"{_NUMBER}(?P<title>\s*[.:)、．—–-]\s*\D.*)", re.I)),
    ("word", re.compile(rf"(?P<word>[^\W\d]+)\.? {_NUMBER}{_TITLE}", re.I)),
]
# After an English word, only a number that is counted here will do. Two others are English words too.
_ENGLISH = re.compile("volume|vol|book|part|act|letter|chapter|ch|chap|session|episode|scene|band|del")
_SENTENCE_END = re.compile(r"""[.!?…,;:。！？，；—-]["”’'»」]*$""")


@dataclass(frozen=True)
class Numbering:
    family: Family
    word: str  # Folded. Lines with one family and word are of one pattern.
    number: int | None  # None if it has none, or it is spelled in a language that isn't counted here.
    title: str
    doubtful: bool  # It could as well be a sentence.


def unmarked(line: str) -> str:
    return " ".join(line.strip().strip("*_").split())


def spelled(text: str) -> str:
    """Its words, with no spaces where each is one sign, as in "P R E F A C E" or in Chinese."""
    every = words(text)
    return ("" if all(len(word) == 1 for word in every) else " ").join(every)


def is_sentence(line: str) -> bool:
    return bool(_SENTENCE_END.search(unmarked(line))) and not line.isupper()


def numbering(line: str) -> Numbering | None:
    return _numbering(unmarked(line)) if len(line.strip()) <= LONGEST else None


@lru_cache(maxsize=4096)
def _numbering(line: str) -> Numbering | None:
    for given, shape in _SHAPES:
        if not (found := shape.fullmatch(line.lstrip("【["))):
            continue
        parts = found.groupdict()
        word, title, number = fold(parts.get("word") or ""), parts["title"], parts.get("number")
        family = given or _FAMILIES.get(word)
        joined = title[:1].isalpha()  # As in 第一回合, "the first round".
        small = title.lstrip(SEPARATORS)[:1].islower()
        runs_on = (small and title[:1] in " ,") or (joined and is_sentence(line))
        if not family or runs_on or word in _NO_HEADINGS or (not given and not number and _ENGLISH.fullmatch(word)):
            continue
        title = title if title.strip(SEPARATORS) else ""
        doubtful = joined or small or (is_sentence(line) and (bool(title) or not number))
        if family in ("bare", "titled"):
            word = _numerals(number or "")
        return Numbering(family, word, _value(number) if number else None, title, doubtful)
    return None


def _numerals(number: str) -> str:
    if number.isdecimal():
        return "digits"
    return "roman" if set(number.lower()) <= set(_ROMAN) else "spelled"


def _value(number: str) -> int:
    if number.isdecimal():
        return int(number)
    if re.fullmatch(_HAN, number):
        return _han(number)
    if _numerals(number) == "spelled":
        return sum(_SPELLED.get(word, 0) for word in re.split("[- ]", number.lower()))
    values = [_ROMAN[letter] for letter in number.lower()]
    return sum(-value if value < after else value for value, after in zip(values, [*values[1:], 0], strict=True))


def _han(number: str) -> int:
    total = digits = 0
    for char in number:
        value = int(unicodedata.numeric(char, 2))  # Only 两 has no value of its own.
        if value >= 10:
            total, digits = total + (digits or 1) * value, 0
        else:
            digits = digits * 10 + value
    return total + digits
