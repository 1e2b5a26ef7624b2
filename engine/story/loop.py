"""The loop: focus and stage, brief, write, read, admit, commit."""

from dataclasses import dataclass, field, replace
from functools import partial
from itertools import count
from pathlib import Path

from untold.engine.context import Context
from untold.engine.planning.check import situations_of
from untold.engine.planning.focus.beats import stage_beat
from untold.engine.planning.focus.outlook import Outlook, look
from untold.engine.planning.focus.pacing import pace
from untold.engine.planning.focus.staging import closing, stage
from untold.engine.sight.brief import Briefing, brief_for
from untold.engine.store.stored import StoredWorld
from untold.engine.store.view import View
from untold.engine.story.canon import GroundMovedError, commit_scene
from untold.engine.story.choosing import choose
from untold.engine.story.complications import complicate
from untold.engine.story.drafting import Draft, compose
from untold.engine.world.text.screenplay import prose_of
from untold.schema.errors import StuckError
from untold.schema.progress import Staged
from untold.schema.readings import Passage
from untold.schema.records import Scene
from untold.schema.staging import Staging

STAGINGS = 2
RESTAGINGS = 8
COMPLICATIONS = 2
CANDIDATES = 3
STATEMENTS = 12


@dataclass(frozen=True)
class Ready:
    outlook: Outlook
    staging: Staging
    briefing: Briefing

    @property
    def passage(self) -> Passage:
        """The reader is shown what the scene was for, what the writer was shown, and the secrets most at risk."""
        staging, store = self.staging, self.briefing.snapshot
        stakes = [id for id in (*(step.situation for step in staging.steps), staging.focus) if id in store.situations]
        rivals = [rival.id for id in stakes for rival in store.rivals(id)[:2]]
        threads = [thread.id for thread in self.outlook.threads[:2]]
        wanted = dict.fromkeys((*stakes, *rivals, *threads, *self.briefing.brief.shown))
        situations = tuple(id for id in wanted if id in store.situations)[:STATEMENTS]
        condition = "" if staging.role == "closing" else self.outlook.story.condition
        return Passage("", staging.present, staging.viewpoint, staging.steps, situations, condition)


@dataclass
class Loop:
    store: StoredWorld
    story: str
    context: Context
    note: str = ""
    again: bool = False  # It rewrites one scene, so nothing else may be committed.
    drafts: list[Path] = field(default_factory=list)

    def run(self, scenes: int | None = None) -> None:
        """Write until the story ends, or for so many scenes. A closing comes with the scene that it follows."""
        target = self.store.read(lambda view: view.story(self.story).target)
        for written in count(1):
            scene = self.step()
            closing_due = scene.number >= target or scene.fulfils
            if scene.ends or (scenes and written >= scenes and (self.again or not closing_due)):
                return

    def step(self) -> Scene:
        """Write one scene and commit it. A focus whose drafts all fail rests, and the scene is staged anew."""
        resting: list[str] = []
        for attempt in range(STAGINGS + RESTAGINGS):
            ready = self._ready(resting)
            outlook, staging = ready.outlook, ready.staging
            heading = "Closing" if staging.role == "closing" else f"Scene {staging.number} of {outlook.story.target}"
            self.context.listen(Staged(heading, staging.why))
            draft = self.draft(ready, outlook.story.seed + outlook.snapshot.tick * 100 + attempt * 10)
            if draft.trouble:
                resting.append(staging.focus)
            else:
                try:
                    return commit_scene(self.store, outlook, staging, ready.briefing, draft, self.context)
                except GroundMovedError:
                    self.context.say("The world moved while this was being written, so the scene is staged again.")
            self._keep(draft.text, f"{self.story}-{staging.number}")
            if len(resting) == STAGINGS:
                raise StuckError(f"{heading} was staged twice, and no draft could be admitted: {draft.trouble}.")
        raise StuckError("Other writers keep changing what this scene rests on.")

    def candidates(self, view: View, outlook: Outlook, floor: float, resting: list[str]) -> list[Staging]:
        """Focus and stage: the closing if it is due, else the plan's next beat, else the heaviest threads."""
        story, last = outlook.story, outlook.recent[-1] if outlook.recent else None
        if last and not last.ends and ((last.fulfils and story.condition) or last.number >= story.target):
            return list(filter(None, [closing(outlook)]))
        if outlook.beat and (planned := stage_beat(outlook, outlook.beat)):
            return [planned]
        return stage(outlook, floor, resting, CANDIDATES if story.choose else 1)

    def brief(self, view: View, outlook: Outlook, staging: Staging) -> Briefing:
        withheld = tuple(outlook.snapshot.situations)
        return brief_for(view, outlook.story, staging, outlook.recent, self.context.rules, self.note, withheld)

    def draft(self, ready: Ready, seed: int) -> Draft:
        """Write, read and admit."""
        story = ready.outlook.story
        earlier = [prose_of(scene.text, story.form) for scene in ready.outlook.recent]
        return compose(self.context, ready.briefing, ready.passage, earlier, story.invent, seed)

    def _ready(self, resting: list[str]) -> Ready:
        """The next beat or a worthwhile thread; else a complication; else whatever is left."""
        floor = self.context.rules.worthwhile
        for _ in range(COMPLICATIONS):
            outlook, ready = self._staged(floor, resting)
            if ready:
                return ready
            if (
                self.again
                or not outlook.story.invent
                or not complicate(self.store, outlook, self.context, not pace(outlook, floor))
            ):
                break
        if ready := self._staged(0.0, resting)[1]:
            return ready
        raise StuckError("Nothing is left to tell in this world. Give someone a secret with `untold import`.")

    def _staged(self, floor: float, resting: list[str]) -> tuple[Outlook, Ready | None]:
        """A staging and its brief come from one moment. So if the model is to choose, the world is looked at twice."""

        def options(view: View) -> tuple[Outlook, list[Staging]]:
            story = view.story(self.story)
            plot = view.plot(story.id)
            outlook = look(view, story, self.context.rules, self.note, tuple(situations_of(plot)), everything=not floor)
            outlook = replace(outlook, beat=next(iter(plot.ahead), None))
            return outlook, self.candidates(view, outlook, floor, resting)

        def briefed(view: View, pick: int | None = None) -> tuple[Outlook, list[Staging], Ready | None]:
            outlook, found = options(view)
            if not found or (found[1:] and pick is None):
                return outlook, found, None
            staging = found[min(pick or 0, len(found) - 1)]
            return outlook, found, Ready(outlook, staging, self.brief(view, outlook, staging))

        outlook, found, ready = self.store.read(briefed)
        if found[1:]:
            outlook, _, ready = self.store.read(partial(briefed, pick=choose(self.context, outlook, found)))
        return outlook, ready

    def _keep(self, text: str, name: str) -> None:
        if text:
            self.drafts.append(path := self.context.keep(name, text))
            self.context.say(f"The draft is kept outside canon, in {path}.")
