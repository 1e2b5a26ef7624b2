"""Stories with planted faults, and long books made around them.

A folder of them has NAME.md, which is sound, and NAME.faults.json, a list of edits. Each edit has the text to `find`,
what to `replace` it with, and the quote that the result goes `against`.
"""

import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from untold.engine.world.text.words import has_phrase, is_stop_word, runs
from untold.engine.world.time.dates import DAY_NAMES, MONTH_NAMES

NAMES = ("Averil", "Bertram", "Cosima", "Dunstan", "Elspeth", "Fenwick")
CHAPTER_WORDS = 2500


@dataclass(frozen=True)
class Fault:
    find: str
    replace: str
    against: str

    def is_in(self, sentence: str) -> bool:
        """Whether a sentence has words that only the edit brought."""
        brought = runs(self.replace, 3) - runs(self.find, 3)
        return has_phrase(sentence, self.replace) or bool(brought & runs(sentence, 3))

    def is_shown_by(self, text: str) -> bool:
        """Whether a text has at least half of what the fault goes against, word for word."""
        wanted = runs(self.against, 3)
        return has_phrase(text, self.against) or len(wanted & runs(text, 3)) >= max(len(wanted) / 2, 1)


@dataclass(frozen=True)
class Story:
    name: str
    sound: str
    faults: tuple[Fault, ...]

    @property
    def faulty(self) -> str:
        text = self.sound
        for fault in self.faults:
            assert fault.find in text, fault.find
            text = text.replace(fault.find, fault.replace, 1)
        return text

    def with_common_names(self) -> "Story":
        names = _names(self.sound)
        faults = (Fault(*(_renamed(text, names) for text in vars(fault).values())) for fault in self.faults)
        return Story(self.name, _renamed(self.sound, names), tuple(faults))


def stories(folder: Path) -> Iterator[Story]:
    for path in sorted(folder.glob("*.faults.json")):
        name = path.name.removesuffix(".faults.json")
        faults = (Fault(edit["find"], edit["replace"], edit["against"]) for edit in json.loads(path.read_bytes()))
        yield Story(name, (folder / f"{name}.md").read_text(encoding="utf-8"), tuple(faults))


def chapters(paths: Sequence[Path], count: int) -> list[str]:
    """So many chapters of other prose, in which each text has the common names."""
    texts = (re.sub(r"(?m)^#.*", "", path.read_text(encoding="utf-8")) for path in paths)
    found, size = [""], 0
    for paragraph in (paragraph for text in texts for paragraph in _renamed(text, _names(text)).split("\n\n")):
        found[-1] += f"{paragraph.strip()}\n\n"
        size += len(paragraph.split())
        if size >= len(found) * CHAPTER_WORDS:
            found.append("")
    assert len(found) > count, f"The other prose has only {size:,} words."
    return found[:count]


def _names(text: str) -> dict[str, str]:
    """Its commonest proper names, which are mostly people's. The one that is used most gets the first of NAMES."""
    others = {*re.findall(r"\w+", text), *map(str.lower, (*DAY_NAMES, *MONTH_NAMES))}
    inside_a_sentence = re.findall(r"(?:(?<=[a-z,] )|(?<=Mr\. )|(?<=Mrs\. ))[A-Z][a-z]+", text)
    named = Counter(word for word in inside_a_sentence if word.lower() not in others and not is_stop_word(word.lower()))
    return dict(zip((name for name, _ in named.most_common()), NAMES, strict=False))


def _renamed(text: str, names: dict[str, str]) -> str:
    return re.sub(r"\w+", lambda word: names.get(word[0], word[0]), text)
