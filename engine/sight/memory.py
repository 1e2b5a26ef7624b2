"""The story so far, through one pair of eyes: word for word while it fits, and before that in short accounts.

It grows only at its end, so that a server's prefix cache serves it. When it is full, a block of scenes goes at once.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from untold.engine.sight import texts
from untold.engine.sight.people import EARLIER_SCENES, recap
from untold.engine.sight.rule import Sight, worded
from untold.engine.sight.texts import Provenance, Text
from untold.engine.store.view import View
from untold.engine.world.text.sentences import excerpt, sentences
from untold.engine.world.text.words import plain_words, tokens
from untold.schema.records import Account, Scene, Story
from untold.schema.sight import NOTHING, Page, Seen

Attended = tuple[Scene, Account | None]

MOST_SCENES = 300
PAGES, ACCOUNTS, RECALLED = 0.7, 0.2, 0.1  # The shares of a budget that the story has outgrown.
ENDING_CHARACTERS = 400


@dataclass(frozen=True)
class Remembered:
    earlier: tuple[Seen, ...] = ()
    pages: tuple[Page, ...] = ()
    recalled: tuple[Seen, ...] = ()
    ending: Seen = NOTHING

    @property
    def complete(self) -> bool:
        """Whether it is the whole story so far, word for word."""
        return bool(self.pages) and not self.earlier and all(page.whole for page in self.pages)


@dataclass(frozen=True)
class Memory:
    """The scenes that a viewpoint was in, in reading order. With no viewpoint, they are all of the story's."""

    story: Story
    viewpoint: str | None
    scenes: Sequence[Attended]
    budget: int
    moment: str  # Where the scene to be written stands in story time.

    @classmethod
    def of(
        cls, view: View, story: Story, viewpoint: str | None, budget: int, moment: str, before: str | None = None
    ) -> "Memory":
        """`before` is the id of a scene that is to be written again."""
        scenes = view.attended(viewpoint, story.id, MOST_SCENES if budget else EARLIER_SCENES, before)
        return cls(story, viewpoint, scenes, budget, moment)

    def through(self, sight: Sight, cue: str) -> Remembered:
        """`cue` is what the scene to be written is about."""
        if not self.budget:
            return Remembered(tuple(self._account(sight, *scene) for scene in self.scenes), ending=self._ending(sight))
        pages = self._pages(sight, self.scenes, self.budget)
        if len(pages) == len(self.scenes):
            return Remembered(pages=pages)
        pages = self._whole_blocks(self._pages(sight, self.scenes, int(self.budget * PAGES))) or self._last_page(sight)
        older = self.scenes[: -len(pages)]
        return Remembered(self._accounts(sight, older), pages, self._recalled(sight, older, cue))

    def _is_own(self, scene: Scene) -> bool:
        """Then its words came from their brief, or from the author."""
        return self.viewpoint in (None, scene.viewpoint)

    def _page(self, sight: Sight, scene: Scene, account: Account | None) -> Page:
        later, told = scene.sequence > self.moment, Text(scene.text, Provenance.READ, scene.heading.lower())
        if self._is_own(scene):
            return Page(text=sight.show(texts.direct(scene.text)), whole=True, later=later)
        if scene.source and not scene.viewpoint and told.key in sight.secrets.screenings:  # An author's narrator.
            return Page(text=sight.in_guises(sight.show(told)), whole=True, later=later)
        return Page(text=self._account(sight, scene, account), whole=False, later=later)

    def _pages(self, sight: Sight, scenes: Sequence[Attended], room: int) -> tuple[Page, ...]:
        """The last ones that fit."""
        pages: list[Page] = []
        for scene in reversed(scenes):
            page = self._page(sight, *scene)
            if (room := room - tokens(page.text)) < 0:
                break
            pages.insert(0, page)
        return tuple(pages)

    def _whole_blocks(self, pages: tuple[Page, ...]) -> tuple[Page, ...]:
        """They begin where a block does, so that the beginning stays put for the next few scenes."""
        size = max(int(self.budget * PAGES / (3 * self.story.scene_words[1])), 1)
        blocks = [(scene.number - 1) // size for scene, _ in self.scenes[-len(pages) - 1 :]]
        return pages[blocks[1:].count(blocks[0]) :] or pages

    def _last_page(self, sight: Sight) -> tuple[Page, ...]:
        """The end of a scene that is too long by itself."""
        scene, account = self.scenes[-1]
        if not self._is_own(scene):
            return (Page(text=self._account(sight, scene, account), whole=False),)
        end = scene.text.encode()[-int(self.budget * PAGES) * 4 :].decode(errors="ignore")
        return (Page(text=sight.show(texts.direct(f"…{end}")), whole=True, later=scene.sequence > self.moment),)

    def _account(self, sight: Sight, scene: Scene, account: Account | None) -> Seen:
        if self.viewpoint:
            told = recap(sight, self.viewpoint, scene, account)
        else:
            there = worded("{}.", list(map(sight.name, scene.present)))
            told = sight.show(Text(scene.summary, Provenance.READ)) or there
        return worded("(Not yet happened.) {}", told) if scene.sequence > self.moment else told

    def _accounts(self, sight: Sight, older: Sequence[Attended]) -> tuple[Seen, ...]:
        accounts, room = list[Seen](), int(self.budget * ACCOUNTS)
        for scene in reversed(older):
            account = self._account(sight, *scene)
            if (room := room - tokens(account)) < 0:
                break
            accounts.insert(0, account)
        return tuple(accounts)

    def _recalled(self, sight: Sight, older: Sequence[Attended], cue: str) -> tuple[Seen, ...]:
        """The paragraphs that have most of the cue's rarer words, in reading order."""
        own = [scene.text for scene, _ in older if self._is_own(scene) and scene.sequence <= self.moment]
        paragraphs = [line for text in own for line in text.splitlines() if len(line) > 80]
        lowered, scores = [line.lower() for line in paragraphs], [0.0] * len(paragraphs)
        for word in set(plain_words(cue)):
            having = [index for index, line in enumerate(lowered) if word in line]
            for index in having:
                scores[index] += 1 / len(having)
        chosen, room = [], int(self.budget * RECALLED)
        for index in sorted(range(len(scores)), key=lambda index: -scores[index])[:8]:
            if scores[index] >= 0.5 and tokens(paragraphs[index]) <= room:
                chosen.append(index)
                room -= tokens(paragraphs[index])
        return tuple(sight.show(texts.direct(paragraphs[index])) for index in sorted(chosen))

    def _ending(self, sight: Sight) -> Seen:
        own = [scene.text for scene, _ in self.scenes if self._is_own(scene) and scene.sequence <= self.moment]
        ending = excerpt(own[-1], sentences(own[-1], self.story.form)[-2:]) if own else ""
        return sight.show(texts.direct(" ".join(ending[-ENDING_CHARACTERS:].split())))
