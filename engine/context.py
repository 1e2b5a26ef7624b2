"""Who and what a story is written with."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from untold.engine.llm.asking import Asker
from untold.engine.reading.path import read_text
from untold.engine.reading.reader import Reader
from untold.engine.sight import texts
from untold.engine.sight.screening import Screener
from untold.engine.sight.secrets import Secrets
from untold.engine.sight.texts import Text
from untold.engine.store.stored import StoredWorld
from untold.engine.world.snapshot import Snapshot
from untold.schema.progress import Listener, Notice, Withholding
from untold.schema.readings import Passage, Verdict
from untold.schema.records import Beat, Entity, Story
from untold.schema.results import Break
from untold.schema.settings import Rules
from untold.schema.sight import Withheld

BRIEF_TOKENS = 1500  # About what a brief takes, besides the story so far.
PLANNING_WINDOW = 12_000
NOTES_AHEAD = 40  # Imported notes that are fetched to fill a screening up.


@dataclass(frozen=True)
class Context:
    writer: Asker
    planner: Asker
    reader: Reader
    screener: Screener
    rules: Rules
    listen: Listener
    keep: Callable[[str, str], Path]  # Saves a named draft outside canon.
    label: str = ""
    local_writer: bool = False
    _reported: set[object] = field(default_factory=set)

    @property
    def weak_writer(self) -> bool:
        """Untold's own small model, or one that has shown itself too weak to read."""
        return self.local_writer or (self.reader.given_up and self.reader.name == self.writer.model.name)

    @property
    def weak_planner(self) -> bool:
        """A weak writer that plans for itself, or any model whose window won't hold a plan and its revision."""
        if self.weak_writer and self.planner is self.writer:
            return True
        return (self.planner.window or PLANNING_WINDOW) < PLANNING_WINDOW

    @property
    def memory_tokens(self) -> int:
        """How much of the story so far the writer is shown. A weak one would copy it, and gets only short accounts."""
        if self.weak_writer:
            return 0
        window = self.writer.window
        return min(self.rules.memory_tokens, max(window // 2 - BRIEF_TOKENS, 0)) if window else self.rules.memory_tokens

    def read(self, passage: Passage, snapshot: Snapshot, seed: int) -> Verdict:
        """Read and admit a text. Any screening that is waiting rides along."""
        verdict = read_text(replace(passage, screening=self.screener.rider), snapshot, self.reader, self.rules, seed)
        if verdict.judged:
            self.screener.take_answer(verdict.screened)
        return verdict

    def screen(
        self,
        store: StoredWorld,
        secrets: Secrets,
        needed: list[Text],
        story: Story,
        beats: Sequence[Beat],
        spared: Collection[str] = (),
    ) -> bool:
        """Screen texts that are about to be shown, and with them all that the rest of the story may show.

        The secrets that are `spared` aren't worth riding on a reading.
        """
        snapshot = secrets.snapshot
        cast = [snapshot.entities[id] for id in story.cast or snapshot.living() if id in snapshot.entities]
        things = [entity for kind in ("location", "object") for entity in snapshot.of_kind(kind)]

        def ahead() -> Iterator[Text]:
            yield from texts.of_story(story, beats)
            yield from texts.of_entities((*cast, *things), snapshot)

        def ahead_with_notes() -> Iterator[Text]:
            _load_notes(store, snapshot, [*cast, *snapshot.of_kind("location")])
            return ahead()

        asked = self.screener.screen(store, secrets, needed, ahead_with_notes)
        self.screener.ride(store, secrets.without(spared) if spared else secrets, needed, ahead())
        return asked

    def say(self, text: str) -> None:
        self.listen(Notice(text))

    def say_once(self, text: str) -> None:
        if text not in self._reported:
            self._reported.add(text)
            self.say(text)

    def report(self, dropped: tuple[str, ...]) -> None:
        for reason in dropped:
            self.say(f"Dropped {reason}.")

    def report_breaks(self, breaks: Iterable[Break]) -> None:
        for broken in breaks:
            self.say(str(broken))

    def report_withheld(self, character: str, withheld: Iterable[Withheld], in_story: bool = False) -> None:
        """Each thing once in a sitting."""
        new = [item for item in dict.fromkeys(withheld) if (character, item) not in self._reported]
        self._reported.update((character, item) for item in new)
        if new:
            self.listen(Withholding(character, tuple(new), in_story))


def _load_notes(store: StoredWorld, snapshot: Snapshot, entities: list[Entity]) -> None:
    undescribed = [entity.id for entity in entities if not entity.description][:NOTES_AHEAD]
    for note in store.read(lambda view: view.notes(undescribed)):
        snapshot.load(note)
