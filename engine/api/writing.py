"""One sitting with a story."""

import math
from collections.abc import Callable
from functools import cached_property

from untold.engine.api.models import ModelPool, Models
from untold.engine.api.stopping import Stop, stopped_by
from untold.engine.api.wiring import Wiring
from untold.engine.context import Context
from untold.engine.planning import planner
from untold.engine.store.history.rewinding import refuse_if_authored, take_back
from untold.engine.store.stored import Sketch, StoredWorld, Supposed
from untold.engine.story.creating import check, create_story, extend
from untold.engine.story.loop import Loop
from untold.engine.story.openings import adopt_opening
from untold.schema.errors import BudgetError, InputError, UntoldError
from untold.schema.options import MOST_SCENE_WORDS, StoryOptions
from untold.schema.plots import PlanOptions
from untold.schema.progress import Committed, Progress
from untold.schema.records import Scene
from untold.schema.results import Run


class StoryRunner:
    def __init__(self, wiring: Wiring, models: Models | None, label: str | None = None) -> None:
        self._wiring = wiring
        self._pool = ModelPool(wiring.services, models)
        self._label = label or ""
        self._scenes: list[Scene] = []
        self._loop: Loop | None = None

    @cached_property
    def context(self) -> Context:
        context = self._pool.context(self._heard, self._wiring.files.keep, self._label)
        writer, reader = context.writer.model.name, context.reader.name
        context.say(f"Model: {writer}" if reader == writer else f"Model: {writer}, read by {reader}")
        return context

    def write(self, store: StoredWorld | None, world_name: str | None, options: StoryOptions, prose: bool) -> Run:
        """Create a story, and with no store its world too. Plan it if asked, and with `prose` write it."""
        if store:
            store.read(lambda view: check(view, options))
        scenes_to_write = options.target - 1 if options.opening else options.target
        if options.plan and scenes_to_write < 2:
            raise InputError("A plan needs at least two scenes.")
        if options.words and options.words // options.target > MOST_SCENE_WORDS:
            enough = math.ceil(options.words / MOST_SCENE_WORDS)
            self.context.say(
                f"A scene has at most about {MOST_SCENE_WORDS:,} words, so this story will fall short. "
                f"{options.words:,} words need {enough:,} scenes."
            )
        is_new_world = store is None
        try:
            store, story = create_story(self._wiring.catalogue, store, world_name or "", options, self.context)
        except BudgetError as error:
            return self._run(None, None, error)
        if is_new_world:
            self._wiring.choose(store.name)
        self.context.say(f'Story "{story.id}", in the world "{store.name}".')
        loop = Loop(store, story.id, self.context)

        def work() -> None:
            if options.opening:
                adopt_opening(store, story, options.opening, self.context)
            if options.plan:
                scenes = scenes_to_write if options.scenes or options.words else None
                planner.make(store, story.id, scenes, options.plan, self.context)
            if prose:
                loop.run()

        return self._work(loop, work)

    def plan(self, store: StoredWorld, story: str, scenes: int | None, options: PlanOptions) -> Run:
        loop = Loop(store, store.read(lambda view: view.story(story).id), self.context)
        return self._work(loop, lambda: planner.make(store, loop.story, scenes, options, self.context))

    def revise_plan(self, store: StoredWorld, story: str, rounds: int) -> Run:
        loop = Loop(store, store.read(lambda view: view.plot(view.story(story).id, required=True).story), self.context)
        return self._work(loop, lambda: planner.improve(store, loop.story, rounds, self.context))

    def resume(self, store: StoredWorld, story: str, scenes: int | None, note: str, draft: bool) -> Run:
        story = store.read(lambda view: view.story(story).id)
        context = self.context  # A model that can't be had is found before the story is extended.
        if draft:
            store, scenes = Sketch(store), scenes or 1
        store.commit(lambda editor: extend(editor, story, scenes, self._label))
        loop = Loop(store, story, context, note)
        return self._work(loop, lambda: loop.run(scenes))

    def rewrite(self, store: StoredWorld, story: str, note: str, agreed: bool) -> Run:
        """The old scene goes only in the commit that brings the new one."""
        story, old = store.read(lambda view: (view.story(story).id, take_back(view, story)))
        if not agreed:
            store.read(lambda view: refuse_if_authored(view, story))
        without = Supposed(store, lambda view: take_back(view, story, old.scene))
        loop = Loop(without, story, self.context, note, again=True)
        return self._work(loop, lambda: loop.run(1))

    def _work(self, loop: Loop, work: Callable[[], None]) -> Run:
        self._loop = loop
        try:
            work()
        except (UntoldError, KeyboardInterrupt) as error:
            return self._run(loop.store.name, loop.story, error)
        return self._run(loop.store.name, loop.story)

    def _heard(self, progress: Progress) -> None:
        if isinstance(progress, Committed):
            self._scenes.append(progress.scene)
        self._wiring.listen(progress)

    def _run(self, world_name: str | None, story: str | None, stop: Stop | None = None) -> Run:
        run = Run(
            world=world_name,
            story=story,
            model=self.context.writer.model.name,
            scenes=tuple(self._scenes),
            finished=any(scene.ends for scene in self._scenes),
            drafts=tuple(self._loop.drafts if self._loop else ()),
            usage=self._pool.meter.usage,
        )
        return stopped_by(run, stop)
