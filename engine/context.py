"""Who and what a story is written with."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from untold.engine.llm.asking import Asker
from untold.engine.reading.reader import Reader
from untold.schema.progress import Listener, Notice
from untold.schema.settings import Rules


@dataclass(frozen=True)
class Context:
    writer: Asker
    reader: Reader
    rules: Rules
    listen: Listener
    keep: Callable[[str, str], Path]  # Saves a named draft outside canon.
    label: str = ""

    def say(self, text: str) -> None:
        self.listen(Notice(text))

    def report(self, dropped: tuple[str, ...]) -> None:
        for reason in dropped:
            self.say(f"Dropped {reason}.")
