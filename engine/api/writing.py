"""One sitting with a model: who writes, what it may spend, and how it ended."""

from dataclasses import dataclass
from functools import cached_property

from untold.engine.api.wiring import Wiring
from untold.engine.llm.asking import Asker
from untold.engine.llm.model import Meter, Model
from untold.engine.reading.reader import Reader
from untold.engine.store.world import Sketch, StoredWorld, Supposed
from untold.engine.story.crew import Crew
from untold.engine.story.founding import check, extend, found
from untold.engine.story.loop import Loop
from untold.engine.story.revising import take_back
from untold.schema.errors import BudgetError, UntoldError
from untold.schema.options import StoryOptions
from untold.schema.progress import Committed, Notice, Progress
from untold.schema.records import Scene
from untold.schema.results import Run


@dataclass(frozen=True)
class Models:
    """Each is a name on the OpenAI-compatible server of the settings, or a `Model` of your own."""

    writer: str | Model = ""
    reader: str | Model = ""
    max_tokens: int | None = None


class Sitting:
    def __init__(self, wiring: Wiring, models: Models | None, label: str = "") -> None:
        self._wiring = wiring
        self._models = models or Models()
        self._label = label
        self._scenes: list[Scene] = []
        self._loop: Loop | None = None
        self.meter = Meter(self._models.max_tokens)

    @cached_property
    def crew(self) -> Crew:
        wiring, settings = self._wiring, self._wiring.settings

        def asker(model: str | Model) -> Asker:
            model = wiring.services.model(model) if isinstance(model, str) else model
            return Asker(model, self.meter, settings.untold_home / "prompts", wiring.listen)

        writer = asker(self._models.writer or settings.untold_model)
        other = self._models.reader or settings.untold_reader_model
        reader = asker(other) if other else writer
        wiring.listen(Notice(f"Model: {writer.model.name}{f', read by {reader.model.name}' if other else ''}"))
        return Crew(writer, Reader(reader, wiring.listen), settings.rules, self._heard, wiring.files.keep, self._label)

    def write(self, world: StoredWorld | None, name: str, options: StoryOptions) -> Run:
        if world:
            world.read(lambda view: check(view, options))
        try:
            stored, story = found(self._wiring.catalogue, world, name, options, self.crew)
        except BudgetError as error:
            return self._run("", "", error)
        if not world:
            self._wiring.choose(stored.name)
        self.crew.say(f'Story "{story.id}", in the world "{stored.name}".')
        return self._write(Loop(stored, story.id, self.crew))

    def resume(self, world: StoredWorld, story: str, scenes: int | None, note: str, draft: bool) -> Run:
        story = world.read(lambda view: view.story(story).id)
        crew, scenes = self.crew, scenes or (1 if draft else None)
        world = Sketch(world) if draft else world
        world.commit(lambda view: extend(view, story, scenes, self._label))
        return self._write(Loop(world, story, crew, note), scenes)

    def rewrite(self, world: StoredWorld, story: str, note: str) -> Run:
        """The old scene goes only in the commit that brings the new one."""
        story, old = world.read(lambda view: (view.story(story).id, take_back(view, story)))
        without = Supposed(world, lambda view: [take_back(view, story, old.scene)])
        return self._write(Loop(without, story, self.crew, note, again=True), 1)

    def _write(self, loop: Loop, scenes: int | None = None) -> Run:
        self._loop = loop
        try:
            loop.run(scenes)
        except (UntoldError, KeyboardInterrupt) as error:
            return self._run(loop.world.name, loop.story, error)
        return self._run(loop.world.name, loop.story)

    def _heard(self, progress: Progress) -> None:
        if isinstance(progress, Committed):
            self._scenes.append(progress.scene)
        self._wiring.listen(progress)

    def _run(self, world: str, story: str, error: BaseException | None = None) -> Run:
        interrupted = isinstance(error, KeyboardInterrupt)
        return Run(
            world=world,
            story=story,
            model=self.crew.writer.model.name,
            scenes=tuple(self._scenes),
            finished=any(scene.ends for scene in self._scenes),
            stopped="Interrupted." if interrupted else str(error or ""),
            cause=None
            if not error
            else "interrupt"
            if interrupted
            else "budget"
            if isinstance(error, BudgetError)
            else "failure",
            drafts=tuple(self._loop.drafts if self._loop else ()),
            usage=self.meter.usage,
        )
