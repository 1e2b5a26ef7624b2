"""The loop: plan, stage, brief, write, read, admit, commit."""

from dataclasses import dataclass, field, replace
from functools import cache, partial
from itertools import count
from pathlib import Path

from untold.engine.context import Context
from untold.engine.planning import planner
from untold.engine.planning.check import situations_of
from untold.engine.planning.focus.beats import stage_beat
from untold.engine.planning.focus.outlook import RECENT, Outlook, look
from untold.engine.planning.focus.pacing import pace
from untold.engine.planning.focus.staging import closing, stage
from untold.engine.reading.path import Admitted, GroundMovedError
from untold.engine.sight.brief import Briefer, Briefing, Steering
from untold.engine.sight.memory import Memory
from untold.engine.store.history.moments import Moments
from untold.engine.store.stored import Editor, StoredWorld
from untold.engine.store.view import View
from untold.engine.story.canon import commit_scene
from untold.engine.story.choosing import choose
from untold.engine.story.complications import complicate
from untold.engine.story.drafting import Draft, compose
from untold.engine.story.ready import Ready, timing_of
from untold.engine.world.text.words import words
from untold.schema.errors import NoUsableReplyError, StuckError
from untold.schema.progress import Staged, Tally
from untold.schema.records import Scene
from untold.schema.staging import Staging

STAGINGS = 2
RESTAGINGS = 8
COMPLICATIONS = 2
CANDIDATES = 3


@dataclass
class Loop:
    store: StoredWorld
    story: str
    context: Context
    note: str = ""
    plans: bool = True  # Otherwise it follows any cards that there are, and makes none.
    drafts: list[Path] = field(default_factory=list)
    admitted: list[Admitted] = field(default_factory=list)
    _target: int = 0
    _words: int = 0

    def run(self, scenes: int | None = None) -> None:
        """Write until the story ends, or for so many scenes. A closing comes with the scene that it follows."""
        for written in count(1):
            scene = self.step()
            closing_due = scene.number >= self._target or scene.fulfils
            if scene.ends or (scenes and written >= scenes and not closing_due):
                return

    def plan(self, room: int = 0) -> None:
        """The planner hears the note once in a sitting. If it can't plan, it isn't asked again."""
        try:
            if self.plans:
                planner.prepare(self.store, self.story, self.context, "" if self.admitted else self.note, room)
        except NoUsableReplyError as error:
            self.plans = False
            self.context.say(f"{error} The plain loop goes on with no plan.")

    def step(self) -> Scene:
        """Write one scene and commit it. A focus whose drafts all fail rests, and the scene is staged anew."""
        self.plan()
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
                    return self._commit(ready, briefing, draft)
                except GroundMovedError:
                    self.context.say("The world moved while this was being written, so the scene is staged again.")
            self.keep(draft.text, staging.number)
            if need := ready.task(briefing).required_leak(draft):
                raise StuckError(f"Your scene needs {need}", "record_first")
            if len(resting) == STAGINGS:
                raise StuckError(f"{heading} was staged twice, and no draft could be admitted: {draft.trouble}.")
        raise StuckError("Other writers keep changing what this scene rests on.")

    def candidates(self, view: View, outlook: Outlook, floor: float, resting: list[str | None]) -> list[Staging]:
        """Focus and stage: the closing if it is due, else the plan's next beat, else the heaviest threads."""
        story, last, beat = outlook.story, outlook.last, next(iter(outlook.beats), None)
        due = last and not last.ends and ((last.fulfils and story.condition) or last.number >= story.target)
        if due and not (beat and beat.dictated):
            return list(filter(None, [closing(outlook)]))
        if beat and (planned := stage_beat(outlook, beat)):
            return [planned]
        return stage(outlook, floor, resting, CANDIDATES if story.choose else 1)

    def brief(self, ready: Ready) -> Briefing:
        return ready.brief(self.store, self.context)

    def draft(self, ready: Ready, briefing: Briefing, seed: int) -> Draft:
        """Write, read and admit."""
        task = ready.checked(ready.task(briefing), briefing, self.store, self.context)
        return compose(self.context, briefing, task, seed)

    def keep(self, text: str, number: int) -> None:
        if text:
            self.drafts.append(path := self.context.keep(f"{self.story}-{number}", text))
            self.context.say(f"The draft is kept outside canon, in {path}.")

    def _commit(self, ready: Ready, briefing: Briefing, draft: Draft) -> Scene:
        self.admitted.append(text := commit_scene(self.store, ready, briefing, draft, self.context))
        assert text.scene, "What the loop commits is a scene."
        self._target, self._words = ready.outlook.story.target, self._words + len(words(draft.text))
        self.context.listen(Tally(text.scene.number, self._target, self._words, self.context.writer.meter.usage))
        return text.scene

    def _ready(self, resting: list[str | None]) -> Ready:
        """The next beat or a worthwhile thread; else a complication; else whatever is left."""
        floor = self.context.rules.worthwhile
        for _ in range(COMPLICATIONS):
            outlook, ready = self._staged(floor, resting)
            if ready:
                return ready
            if not outlook.story.invent or not complicate(self.store, outlook, self.context, not pace(outlook, floor)):
                break
        if ready := self._staged(0.0, resting)[1]:
            return ready
        raise StuckError("Nothing is left to tell in this world.", "add_secret")

    def _staged(self, floor: float, resting: list[str | None]) -> tuple[Outlook, Ready | None]:
        """A staging and its brief come from one moment. So if the model is to choose, the world is looked at twice."""
        rules, budget = self.context.rules, self.context.memory_tokens

        def briefed(view: Editor, pick: int | None = None) -> tuple[Outlook, list[Staging], Ready | None]:
            story, plot, recent = view.story(self.story), view.plot(self.story), view.scenes(self.story, RECENT)
            beat, moments = next(iter(plot.ahead), None), Moments(view, rules, self.context.say)
            moment = moments.order.for_scene(story.id, timing_of(beat)).start(view.tick + 1)

            @cache
            def memory(viewpoint: str | None) -> Memory:
                return Memory.of(view, story, viewpoint, budget, moment)

            if beat and timing_of(beat):  # In a flashback, the story's later scenes are about to be wound away.
                memory(beat.viewpoint)
            # Another story may have gone on ahead of this one, and nobody here knows yet what happens there.
            behind = moments.wind_to(view, moment)
            outlook = look(view, story, rules, recent, self.note, tuple(situations_of(plot)), everything=not floor)
            outlook = replace(outlook, beats=plot.ahead, behind=behind)
            found = self.candidates(view, outlook, floor, resting)
            if not found or (len(found) > 1 and pick is None):
                return outlook, found, None
            staging, at_risk = found[min(pick or 0, len(found) - 1)], tuple(outlook.snapshot.situations)
            briefer = Briefer(view, staging, memory(staging.viewpoint), plot, rules, Steering(self.note), at_risk)
            return outlook, found, Ready(outlook, staging, briefer)

        outlook, found, ready = self.store.suppose(briefed)
        if len(found) > 1:
            outlook, _, ready = self.store.suppose(partial(briefed, pick=choose(self.context, outlook, found)))
        return outlook, ready
