"""One sitting with a story."""

import math
from collections.abc import Callable
from functools import cached_property

from untold.engine.api.models import ModelPool, Models
from untold.engine.api.stopping import Stop, stopped_by
from untold.engine.api.wiring import Wiring
from untold.engine.context import Context
from untold.engine.planning import planner
from untold.engine.store.history.rewinding import refuse_if_authored
from untold.engine.store.stored import Sketch, StoredWorld, Supposed
from untold.engine.store.view import View
from untold.engine.story import drafts
from untold.engine.story.creating import check, create_story, extend
from untold.engine.story.dictation import Dictation
from untold.engine.story.editing import Replaceable
from untold.engine.story.loop import Loop
from untold.engine.story.openings import adopt_opening
from untold.engine.story.rewriting import rewrite
from untold.schema.errors import BudgetError, InputError, UntoldError
from untold.schema.options import SceneOptions, StoryOptions
from untold.schema.plots import MOST_SCENE_WORDS, PlanOptions
from untold.schema.progress import Committed, Progress
from untold.schema.records import Scene, as_typed
from untold.schema.results import Break, Run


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
        writer, others = context.writer.model.name, {"planned": context.planner.model.name, "read": context.reader.name}
        helpers = "".join(f", {job} by {name}" for job, name in others.items() if name != writer)
        context.say(f"Model: {writer}{helpers}")
        return context

    def write(self, store: StoredWorld | None, world_name: str | None, options: StoryOptions, prose: bool) -> Run:
        """Create a story, and with no store its world too. Plan it, and with `prose` write it."""
        if store:
            store.read(lambda view: check(view, options))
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
        # A model that has just failed to conceive it isn't asked again.
        plans = self.context.weak_planner or store.read(lambda view: view.plot(story.id).asked)
        loop = Loop(store, story.id, self.context, plans=plans)

        def work() -> None:
            if options.opening:
                adopt_opening(store, story, options.opening, self.context)
            room = 0 if options.scenes or options.words else planner.FREE_ROOM
            if prose:
                loop.plan(room)
                loop.run()
            else:
                planner.prepare(store, story.id, self.context, room=room)

        return self._work(loop, work)

    def plan(self, store: StoredWorld, story: str, scenes: int | None, options: PlanOptions) -> Run:
        loop = Loop(store, store.read(lambda view: view.story(story).id), self.context)
        return self._work(loop, lambda: planner.make(store, loop.story, scenes, options, self.context))

    def revise_plan(self, store: StoredWorld, story: str, rounds: int) -> Run:
        loop = Loop(store, store.read(lambda view: view.plot(view.story(story).id, required=True).story), self.context)
        return self._work(loop, lambda: planner.improve(store, loop.story, rounds, self.context))

    def resume(
        self,
        store: StoredWorld,
        story: str,
        scenes: int | None,
        note: str,
        draft: bool,
        scene: SceneOptions | None,
        plans: bool,
    ) -> Run:
        def gather(view: View) -> tuple[str, int, Dictation | None]:
            told = view.story(story)
            return told.id, view.tick, Dictation.of(view, told, scene) if scene else None

        story, tick, dictation = store.read(gather)
        context = self.context  # A model that can't be had is found before the story is extended.
        sketch = Sketch(store) if draft else None
        written_in = sketch or store
        if dictation:
            for remark in dictation.remarks:
                context.say(remark)
            written_in, scenes = Supposed(written_in, dictation.change), dictation.passages
        else:
            scenes = scenes or (1 if draft else None)
            written_in.commit(lambda editor: extend(editor, story, scenes, self._label))
        loop = Loop(written_in, story, context, note, plans and not dictation)
        run = self._work(loop, lambda: loop.run(scenes))
        if sketch and loop.admitted:
            return run.model_copy(update={"saved": drafts.save(store, sketch, story, tick, loop.admitted)})
        return run

    def rewrite(self, store: StoredWorld, story: str, scene: int | str | None, note: str, agreed: bool) -> Run:
        def gather(view: View) -> Replaceable:
            if not (last := view.last_scene(id := view.story(story).id)):
                raise InputError(f'"{id}" has no scene to rewrite yet.', "continue_story", story=id)
            number = as_typed(last.id).rpartition(":")[2] if scene is None else scene
            found = Replaceable.of(view, id, number, self._wiring.settings.rules)
            if not agreed:
                refuse_if_authored(view, found.scene)
            return found

        old, breaks = store.read(gather), list[Break]()
        loop = Loop(store, old.story.id, self.context, note)
        run = self._work(loop, lambda: breaks.extend(rewrite(loop, old)))
        return run.model_copy(update={"breaks": tuple(breaks)})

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
