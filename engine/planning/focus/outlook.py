"""All that the choice of a scene depends on, read at one tick."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from untold.engine.store.view import View
from untold.engine.world.snapshot import Snapshot
from untold.schema.records import Beat, Ids, Scene, Story
from untold.schema.results import Thread
from untold.schema.settings import Rules

THREADS = 10
RECENT = 12


@dataclass(frozen=True)
class Outlook:
    story: Story
    rules: Rules
    snapshot: Snapshot
    threads: tuple[Thread, ...]
    recent: tuple[Scene, ...]
    staged: tuple[Scene, ...]  # Every earlier scene on one of the threads.
    note: str = ""
    behind: bool = False  # Its story is behind the world's latest moment, so the world was wound back for it.
    beats: tuple[Beat, ...] = ()  # Those of the story's plan that are still to be written.

    @property
    def last(self) -> Scene | None:
        return self.recent[-1] if self.recent else None

    @property
    def number(self) -> int:
        return self.last.number + 1 if self.last else 1

    @cached_property
    def actors(self) -> Ids:
        """The cast that the engine may move: not players, and not those whom a scene only named."""
        cast = self.story.cast or self.snapshot.living()
        people = [self.snapshot.entities[id] for id in cast if id in self.snapshot.entities]
        return tuple(person.id for person in people if person.living and not person.player and not person.extra)

    def thread(self, id: str | None) -> Thread | None:
        return next((thread for thread in self.threads if thread.id == id), None)


def look(
    view: View,
    story: Story,
    rules: Rules,
    recent: Sequence[Scene] = (),
    note: str = "",
    also: Ids = (),
    everything: bool = False,
) -> Outlook:
    """The heaviest threads, and those that the story is committed to however light they have become.

    Threads that only bystanders lack are weighed only with `everything`.
    """
    threads = view.threads(rules, story.cast, THREADS, unsettled=not everything)
    mains = set(also)
    if recent:
        mains |= {id for id in (recent[-1].main, recent[-1].arc_main) if id}
    missing = sorted(mains - {thread.id for thread in threads})
    if missing:
        threads += view.threads(rules, story.cast, only=missing)
    ids = mains | {thread.id for thread in threads}
    snapshot = view.snapshot(ids, story.cast or None)
    return Outlook(story, rules, snapshot, tuple(threads), tuple(recent), tuple(view.stagings(story.id, ids)), note)
