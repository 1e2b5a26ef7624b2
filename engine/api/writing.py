"""One sitting with a story."""

from collections.abc import Callable
from functools import cached_property

from untold.engine.api.models import ModelPool, Models, stop_of
from untold.engine.api.wiring import Wiring
from untold.engine.context import Context
from untold.engine.planning import planner
from untold.engine.store.history.rewinding import take_back
from untold.engine.store.stored import Sketch, StoredWorld, Supposed
from untold.engine.story.creating import check, create_story, extend
from untold.engine.story.loop import Loop
from untold.engine.story.openings import adopt_opening
from untold.schema.errors import BudgetError, InputError, UntoldError
from untold.schema.options import StoryOptions
from untold.schema.plots import PlanOptions
from untold.schema.progress import Committed, Progress
from untold.schema.records import Scene
from untold.schema.results import Run


class StoryRunner:
    def __init__(self, wiring: Wiring, models: Models | None, label: str = "") -> None:
        self._wiring = wiring
        self._pool = ModelPool(wiring.services, models)
        self._label = label
        self._scenes: list[Scene] = []
        self._loop: Loop | None = None

    @cached_property
    def context(self) -> Context:
        context = self._pool.context(self._heard, self._wiring.files.keep, self._label)
        writer, reader = context.writer.model.name, context.reader.name
        context.say(f"Model: {writer}" if reader == writer else f"Model: {writer}, read by {reader}")
        return context

    def write(self, store: StoredWorld | None, name: str, options: StoryOptions, prose: bool = True) -> Run:
        """Found a story, plan it if asked, and write it unless only the plan is wanted."""
        if store:
            store.read(lambda view: check(view, options))
        if options.plan and options.target - bool(options.opening) < 2:
            raise InputError("A plan needs at least two scenes.")
        try:
            stored, story = create_story(self._wiring.catalogue, store, name, options, self.context)
        except BudgetError as error:
            return self._run("", "", error)
        if not store:
            self._wiring.choose(stored.name)
        self.context.say(f'Story "{story.id}", in the world "{stored.name}".')
        loop = Loop(stored, story.id, self.context)

        def work() -> None:
            if options.opening:
                adopt_opening(stored, story, options.opening, self.context)
            if options.plan:
                scenes = options.target - bool(options.opening) if options.scenes or options.words else None
                planner.make(stored, story.id, scenes, options.plan, self.context)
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
        context, scenes = self.context, scenes or (1 if draft else None)
        store = Sketch(store) if draft else store
        store.commit(lambda editor: extend(editor, story, scenes, self._label))
        loop = Loop(store, story, context, note)
        return self._work(loop, lambda: loop.run(scenes))

    def rewrite(self, store: StoredWorld, story: str, note: str) -> Run:
        """The old scene goes only in the commit that brings the new one."""
        story, old = store.read(lambda view: (view.story(story).id, take_back(view, story)))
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

    def _run(self, store: str, story: str, error: BaseException | None = None) -> Run:
        return Run(
            world=store,
            story=story,
            model=self.context.writer.model.name,
            scenes=tuple(self._scenes),
            finished=any(scene.ends for scene in self._scenes),
            drafts=tuple(self._loop.drafts if self._loop else ()),
            usage=self._pool.meter.usage,
            **stop_of(error),
        )
