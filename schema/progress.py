"""What the engine tells a listener while it works."""

from collections.abc import Callable
from dataclasses import dataclass

from untold.schema.errors import Remedy
from untold.schema.records import Scene
from untold.schema.results import Learned, Usage
from untold.schema.sight import Withheld


@dataclass(frozen=True)
class Notice:
    text: str
    remedy: Remedy | None = None


@dataclass(frozen=True)
class Downloading:
    what: str
    done: int
    total: int


@dataclass(frozen=True)
class Staged:
    heading: str
    why: str


@dataclass(frozen=True)
class Drafting:
    """The whole draft so far. It is not canon."""

    text: str


@dataclass(frozen=True)
class Committed:
    """Sent once the scene is safely in the world."""

    title: str
    scene: Scene
    learned: tuple[Learned, ...]


@dataclass(frozen=True)
class Tally:
    """Sent after each scene: how far the story has got, and what this sitting has written and spent."""

    scenes: int
    target: int
    words: int
    usage: Usage


@dataclass(frozen=True)
class PartRead:
    """One more part of a writer's text has been read."""

    heading: str
    done: int
    total: int
    learned: tuple[Learned, ...] = ()
    facts: tuple[str, ...] = ()  # The statements that were drawn out of notes.


@dataclass(frozen=True)
class Withholding:
    """What was kept from someone. It holds spoilers, so a front end that a player can see shows only the sources."""

    character: str
    withheld: tuple[Withheld, ...]
    in_story: bool = False  # It is from a scene's brief, which only the author watches being written.


Progress = Notice | Downloading | Staged | Drafting | Committed | Tally | PartRead | Withholding
Listener = Callable[[Progress], None]


def ignore_progress(progress: Progress) -> None:
    """The listener of a caller who gave none."""
