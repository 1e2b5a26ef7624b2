"""One sitting with a story."""

from collections.abc import Callable
from functools import cached_property

from untold.engine.api.models import Models, Troupe, stop_of
from untold.engine.api.wiring import Wiring
from untold.engine.history.rewinding import take_back
from untold.engine.planning import planner
from untold.engine.store.world import Sketch, StoredWorld, Supposed
from untold.engine.story.crew import Crew
from untold.engine.story.founding import check, extend, found
from untold.engine.story.loop import Loop
from untold.engine.story.openings import adopt_opening
from untold.schema.errors import BudgetError, InputError, UntoldError
from untold.schema.options import StoryOptions
from untold.schema.plots import PlanOptions
from untold.schema.progress import Committed, Notice, Progress
from untold.schema.records import Scene
from untold.schema.results import Run


class Sitting:
    def __init__(self, wiring: Wiring, models: Models | None, label: str = "") -> None:
        self._wiring = wiring
        self._troupe = Troupe(wiring.services, models)
        self._label = label
        self._scenes: list[Scene] = []
        self._loop: Loop | None = None

    @cached_property
    def crew(self) -> Crew:
        wiring, writer, reader = self._wiring, self._troupe.writer, self._troupe.reader()
        name = writer.model.name
        wiring.listen(Notice(f"Model: {name}{f', read by {reader.name}' if reader.name != name else ''}"))
        return Crew(writer, reader, wiring.settings.rules, self._heard, wiring.files.keep, self._label)

    def write(self, world: StoredWorld | None, name: str, options: StoryOptions, prose: bool = True) -> Run:
        """Found a story, plan it if asked, and write it unless only the plan is wanted."""
        if world:
            world.read(lambda view: check(view, options))
        if options.plan and options.target - bool(options.opening) < 2:
            raise InputError("A plan needs at least two scenes.")
        try:
            stored, story = found(self._wiring.catalogue, world, name, options, self.crew)
        except BudgetError as error:
            return self._run("", "", error)
        if not world:
            self._wiring.choose(stored.name)
        self.crew.say(f'Story "{story.id}", in the world "{stored.name}".')
        loop = Loop(stored, story.id, self.crew)

        def work() -> None:
            if options.opening:
                adopt_opening(stored, story, options.opening, self.crew)
            if options.plan:
                scenes = options.target - bool(options.opening) if options.scenes or options.words else None
                planner.make(stored, story.id, scenes, options.plan, self.crew)
            if prose:
                loop.run()

        return self._work(loop, work)

    def plan(self, world: StoredWorld, story: str, scenes: int | None, options: PlanOptions) -> Run:
        loop = Loop(world, world.read(lambda view: view.story(story).id), self.crew)
        return self._work(loop, lambda: planner.make(world, loop.story, scenes, options, self.crew))

    def revise_plan(self, world: StoredWorld, story: str, rounds: int) -> Run:
        loop = Loop(world, world.read(lambda view: view.plot(view.story(story).id, required=True).story), self.crew)
        return self._work(loop, lambda: planner.improve(world, loop.story, rounds, self.crew))

    def resume(self, world: StoredWorld, story: str, scenes: int | None, note: str, draft: bool) -> Run:
        story = world.read(lambda view: view.story(story).id)
        crew, scenes = self.crew, scenes or (1 if draft else None)
        world = Sketch(world) if draft else world
        world.commit(lambda view: extend(view, story, scenes, self._label))
        loop = Loop(world, story, crew, note)
        return self._work(loop, lambda: loop.run(scenes))

    def rewrite(self, world: StoredWorld, story: str, note: str) -> Run:
        """The old scene goes only in the commit that brings the new one."""
        story, old = world.read(lambda view: (view.story(story).id, take_back(view, story)))
        without = Supposed(world, lambda view: [take_back(view, story, old.scene)])
        loop = Loop(without, story, self.crew, note, again=True)
        return self._work(loop, lambda: loop.run(1))

    def _work(self, loop: Loop, work: Callable[[], None]) -> Run:
        self._loop = loop
        try:
            work()
        except (UntoldError, KeyboardInterrupt) as error:
            return self._run(loop.world.name, loop.story, error)
        return self._run(loop.world.name, loop.story)

    def _heard(self, progress: Progress) -> None:
        if isinstance(progress, Committed):
            self._scenes.append(progress.scene)
        self._wiring.listen(progress)

    def _run(self, world: str, story: str, error: BaseException | None = None) -> Run:
        return Run(
            world=world,
            story=story,
            model=self.crew.writer.model.name,
            scenes=tuple(self._scenes),
            finished=any(scene.ends for scene in self._scenes),
            drafts=tuple(self._loop.drafts if self._loop else ()),
            usage=self._troupe.meter.usage,
            **stop_of(error),
        )
