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
from untold.engine.reading.path import GroundMovedError
from untold.engine.sight.brief import Briefer, Briefing
from untold.engine.store.history.moments import Moments
from untold.engine.store.stored import Editor, StoredWorld
from untold.engine.store.view import View
from untold.engine.story.canon import commit_scene
from untold.engine.story.choosing import choose
from untold.engine.story.complications import complicate
from untold.engine.story.drafting import Draft, compose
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
    """A staging, and what its brief is drawn from, as of one moment."""

    outlook: Outlook
    staging: Staging
    briefer: Briefer

    def passage(self, briefing: Briefing) -> Passage:
        """The reader is shown what the scene was for, what the writer was shown, and the secrets most at risk."""
        story, staging, snapshot = self.outlook.story, self.staging, briefing.snapshot
        stakes = [
            id for id in (*(step.situation for step in staging.steps), staging.focus) if id in snapshot.situations
        ]
        rivals = [rival.id for id in stakes for rival in snapshot.rivals(id)[:2]]
        threads = [thread.id for thread in self.outlook.threads[:2]]
        wanted = dict.fromkeys((*stakes, *rivals, *threads, *briefing.shown))
        return Passage(
            text="",
            present=staging.present,
            viewpoint=staging.viewpoint,
            planned=staging.steps,
            situations=tuple(id for id in wanted if id in snapshot.situations)[:STATEMENTS],
            condition="" if staging.role == "closing" else story.condition,
            form=story.form,
            invent=story.invent,
        )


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
        resting: list[str | None] = []
        for attempt in range(STAGINGS + RESTAGINGS):
            ready = self._ready(resting)
            outlook, staging = ready.outlook, ready.staging
            heading = "Closing" if staging.role == "closing" else f"Scene {staging.number} of {outlook.story.target}"
            self.context.listen(Staged(heading, staging.why))
            briefing = self.brief(ready)
            draft = self.draft(ready, briefing, outlook.story.seed + outlook.snapshot.tick * 100 + attempt * 10)
            if draft.trouble:
                resting.append(staging.focus)
            else:
                try:
                    return commit_scene(self.store, outlook, staging, briefing, draft, self.context)
                except GroundMovedError:
                    self.context.say("The world moved while this was being written, so the scene is staged again.")
            self._keep(draft.text, f"{self.story}-{staging.number}")
            if len(resting) == STAGINGS:
                raise StuckError(f"{heading} was staged twice, and no draft could be admitted: {draft.trouble}.")
        raise StuckError("Other writers keep changing what this scene rests on.")

    def candidates(self, view: View, outlook: Outlook, floor: float, resting: list[str | None]) -> list[Staging]:
        """Focus and stage: the closing if it is due, else the plan's next beat, else the heaviest threads."""
        story, last = outlook.story, outlook.last
        if last and not last.ends and ((last.fulfils and story.condition) or last.number >= story.target):
            return list(filter(None, [closing(outlook)]))
        if outlook.beats and (planned := stage_beat(outlook, outlook.beats[0])):
            return [planned]
        return stage(outlook, floor, resting, CANDIDATES if story.choose else 1)

    def brief(self, ready: Ready) -> Briefing:
        """Its texts are screened first if need be, and the author is told what was left out."""
        briefer, outlook, context = ready.briefer, ready.outlook, self.context
        briefing = briefer.briefing()
        if not (viewpoint := briefing.brief.viewpoint):
            return briefing
        needed = [*briefing.sight.asked, briefer.note]
        if context.screen(self.store, briefer.secrets, needed, outlook.story, outlook.beats):
            briefing = briefer.briefing()
        context.report_withheld(viewpoint, briefing.sight.withheld, in_story=True)
        for _, spoiler in briefing.sight.spoilers(briefer.note):
            if spoiler.reason != "unscreened":
                secret = " ".join(spoiler.situations)
                context.say_once(
                    f"Your note goes to the writer whole, though it tells what {viewpoint} lacks: {secret}"
                )
        return briefing

    def draft(self, ready: Ready, briefing: Briefing, seed: int) -> Draft:
        """Write, read and admit."""
        earlier = [scene.text for scene in ready.outlook.recent]
        return compose(self.context, briefing, ready.passage(briefing), earlier, seed)

    def _ready(self, resting: list[str | None]) -> Ready:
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
        raise StuckError("Nothing is left to tell in this world.", "add_secret")

    def _staged(self, floor: float, resting: list[str | None]) -> tuple[Outlook, Ready | None]:
        """A staging and its brief come from one moment. So if the model is to choose, the world is looked at twice."""

        def options(view: View) -> tuple[Outlook, list[Staging]]:
            story = view.story(self.story)
            plot = view.plot(story.id)
            outlook = look(view, story, self.context.rules, self.note, tuple(situations_of(plot)), everything=not floor)
            outlook = replace(outlook, beats=plot.ahead)
            return outlook, self.candidates(view, outlook, floor, resting)

        def briefed(view: Editor, pick: int | None = None) -> tuple[Outlook, list[Staging], Ready | None]:
            moments = Moments(view, self.context.rules, self.context.say)
            # Another story may have gone on ahead of this one, and nobody here knows yet what happens there.
            behind = moments.wind_to(view, moments.order.for_scene(self.story).start(view.tick + 1))
            outlook, found = options(view)
            outlook = replace(outlook, behind=behind)
            if not found or (len(found) > 1 and pick is None):
                return outlook, found, None
            staging = found[min(pick or 0, len(found) - 1)]
            at_risk = tuple(outlook.snapshot.situations)
            briefer = Briefer(view, outlook.story, staging, outlook.recent, self.context.rules, self.note, at_risk)
            return outlook, found, Ready(outlook, staging, briefer)

        outlook, found, ready = self.store.suppose(briefed)
        if len(found) > 1:
            outlook, _, ready = self.store.suppose(partial(briefed, pick=choose(self.context, outlook, found)))
        return outlook, ready

    def _keep(self, text: str, name: str) -> None:
        if text:
            self.drafts.append(path := self.context.keep(name, text))
            self.context.say(f"The draft is kept outside canon, in {path}.")
