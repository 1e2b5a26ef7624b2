"""The loop: focus and stage, brief, write, read, admit, commit."""

from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from untold.engine.briefing.brief import Briefing, brief_for
from untold.engine.focus.beats import stage_beat
from untold.engine.focus.outlook import Outlook, look
from untold.engine.focus.pacing import pace
from untold.engine.focus.staging import closing, stage
from untold.engine.plot.rehearsal import situations_of
from untold.engine.store.view import View
from untold.engine.store.world import StoredWorld
from untold.engine.story.canon import GroundMovedError, commit_scene
from untold.engine.story.choosing import choose
from untold.engine.story.complications import complicate
from untold.engine.story.crew import Crew
from untold.engine.story.drafting import compose
from untold.engine.text.screenplay import prose_of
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


@dataclass
class Loop:
    world: StoredWorld
    story: str
    crew: Crew
    note: str = ""
    again: bool = False  # It rewrites one scene, so nothing else may be committed.
    drafts: list[Path] = field(default_factory=list)

    def run(self, scenes: int | None = None) -> None:
        """Write until the story ends, or for so many scenes. A closing comes with the scene that it follows."""
        target = self.world.read(lambda view: view.story(self.story).target)
        for written in count(1):
            scene = self.step()
            closing_due = scene.number >= target or scene.fulfils
            if scene.ends or (scenes and written >= scenes and (self.again or not closing_due)):
                return

    def step(self) -> Scene:
        """Write one scene and commit it."""
        resting: list[str] = []
        for attempt in range(STAGINGS + RESTAGINGS):
            ready = self._ready(resting)
            story, staging = ready.outlook.story, ready.staging
            heading = "Closing" if staging.role == "closing" else f"Scene {staging.number} of {story.target}"
            self.crew.listen(Staged(heading, staging.why))
            earlier = [prose_of(scene.text, story.form) for scene in ready.outlook.recent]
            seed = story.seed + ready.outlook.world.tick * 100 + attempt * 10
            draft = compose(self.crew, ready.briefing, _passage(ready), earlier, story.invent, seed)
            if draft.trouble:
                self._keep(draft.text, f"{self.story}-{staging.number}")
                resting.append(staging.focus)
                if len(resting) == STAGINGS:
                    raise StuckError(f"{heading} was staged twice, and no draft could be admitted: {draft.trouble}.")
                continue
            try:
                return commit_scene(self.world, ready.outlook, staging, ready.briefing, draft, self.crew)
            except GroundMovedError:
                self.crew.say("The world moved while this was being written, so the scene is staged again.")
                self._keep(draft.text, f"{self.story}-{staging.number}")
        raise StuckError("Other writers keep changing what this scene rests on.")

    def _ready(self, resting: list[str]) -> Ready:
        """The next beat or a worthwhile thread; else a complication; else whatever is left."""
        floor = self.crew.rules.worthwhile
        for _ in range(COMPLICATIONS):
            outlook, ready = self._staged(floor, resting)
            if ready:
                return ready
            if (
                self.again
                or not outlook.story.invent
                or not complicate(self.world, outlook, self.crew, not pace(outlook, floor))
            ):
                break
        if ready := self._staged(0.0, resting)[1]:
            return ready
        raise StuckError("Nothing is left to tell in this world. Give someone a secret with `untold import`.")

    def _staged(self, floor: float, resting: list[str]) -> tuple[Outlook, Ready | None]:
        outlook, candidates, ready = self.world.read(lambda view: self._look(view, floor, resting, 0))
        if len(candidates) > 1 and (best := choose(self.crew, outlook, candidates)):
            outlook, _, ready = self.world.read(lambda view: self._look(view, floor, resting, best))
        return outlook, ready

    def _look(
        self, view: View, floor: float, resting: list[str], pick: int
    ) -> tuple[Outlook, list[Staging], Ready | None]:
        story, rules = view.story(self.story), self.crew.rules
        plot = view.plot(story.id)
        outlook = look(view, story, rules, self.note, tuple(situations_of(plot)), everything=not floor)
        last = outlook.recent[-1] if outlook.recent else None
        if last and not last.ends and ((last.fulfils and story.condition) or last.number >= story.target):
            candidates = list(filter(None, [closing(outlook)]))
        elif plot.ahead and (planned := stage_beat(outlook, plot.ahead[0])):
            candidates = [planned]
        else:
            candidates = stage(outlook, floor, resting, CANDIDATES if story.choose else 1)
        if not candidates:
            return outlook, [], None
        staging = candidates[min(pick, len(candidates) - 1)]
        briefing = brief_for(view, story, staging, outlook.recent, rules, self.note, tuple(outlook.world.situations))
        return outlook, candidates, Ready(outlook, staging, briefing)

    def _keep(self, text: str, name: str) -> None:
        if text:
            self.drafts.append(path := self.crew.keep(name, text))
            self.crew.say(f"The draft is kept outside canon, in {path}.")


def _passage(ready: Ready) -> Passage:
    """The reader is shown what the scene was for, what the writer was shown, and the secrets most at risk."""
    staging, world = ready.staging, ready.briefing.world
    stakes = [id for id in (*(step.situation for step in staging.steps), staging.focus) if id in world.situations]
    rivals = [rival.id for id in stakes for rival in world.rivals(id)[:2]]
    threads = [thread.id for thread in ready.outlook.threads[:2]]
    ids = [
        id for id in dict.fromkeys((*stakes, *rivals, *threads, *ready.briefing.brief.shown)) if id in world.situations
    ]
    condition = "" if staging.role == "closing" else ready.outlook.story.condition
    return Passage("", staging.present, staging.viewpoint, staging.steps, tuple(ids[:STATEMENTS]), condition)
