"""A scene that is ready to be written: its staging, its brief, and what its drafts are read against."""

from dataclasses import dataclass, replace

from untold.engine.context import Context
from untold.engine.continuity.draft import faults_in_draft
from untold.engine.continuity.evidence import WHOLE
from untold.engine.continuity.judge import Judge
from untold.engine.planning.focus.outlook import Outlook
from untold.engine.sight import texts
from untold.engine.sight.brief import Briefer, Briefing
from untold.engine.sight.memory import MOST_SCENES
from untold.engine.store.catalogue import Catalogue
from untold.engine.store.stored import StoredWorld
from untold.engine.story.drafting import Task
from untold.engine.world.text.words import tokens
from untold.engine.world.time.order import Timing
from untold.schema.errors import NoUsableReplyError
from untold.schema.readings import Fault, Passage
from untold.schema.records import Beat, scene_id
from untold.schema.staging import Staging

SMALL = 0.5
EVIDENCE = 1 / 6  # The share of the writer's memory that a draft's judge is shown.


def timing_of(beat: Beat | None) -> Timing | None:
    if not beat or not (beat.date or beat.part[0] > 1):
        return None
    return Timing(date=beat.date or None, continues=beat.part[0] > 1)


@dataclass(frozen=True)
class Ready:
    """All as of one moment."""

    outlook: Outlook
    staging: Staging
    briefer: Briefer

    def brief(self, store: StoredWorld, context: Context) -> Briefing:
        """Its texts are screened first if need be, and the author is told what was left out."""
        briefer, outlook, beat = self.briefer, self.outlook, self.staging.beat
        briefing = briefer.briefing()
        if not (viewpoint := briefing.brief.viewpoint):
            return briefing
        needed = [*briefing.sight.asked, briefer.note, *([texts.card(beat)] if beat and beat.dictated else [])]
        # The small things that scenes have thrown up, and that the viewpoint was there for.
        small = (secret for secret in briefer.secrets.hidden if secret.invented and secret.importance <= SMALL)
        spared = {secret.id for secret in small if briefing.sight.may_see(secret.id)}
        if context.screen(store, briefer.secrets, needed, outlook.story, outlook.beats, spared):
            briefing = briefer.briefing()
        context.report_withheld(viewpoint, briefing.sight.withheld, in_story=True)
        for _, spoiler in briefing.sight.spoilers(briefer.note):
            if spoiler.reason != "unscreened":
                secret = " ".join(spoiler.situations)
                context.say_once(
                    f"Your note goes to the writer whole, though it tells what {viewpoint} lacks: {secret}"
                )
        for _, speaker, found in briefer.unknowable(beat) if beat and beat.dictated else ():
            name = briefing.snapshot.name(speaker)
            context.say_once(f"Your scene seems to need {name} to know what they don't: {' '.join(found.situations)}")
        return briefing

    def checked(self, task: Task, briefing: Briefing, store: StoredWorld, context: Context) -> Task:
        """With the checks of `check`. A model judges a draft only if its writer wasn't shown every earlier page.

        Nor does it in a short story, whose budget has no call to spare.
        """
        story, staging = self.outlook.story, self.staging
        id = scene_id(story.id, staging.number, staging.role == "closing")

        def continuity(text: str) -> list[Fault]:
            earlier = [scene for scene in store.read(lambda view: view.scenes(story.id, MOST_SCENES)) if scene.id < id]
            is_shown = {scene.text for scene in earlier} <= {page.text for page in briefing.brief.pages}
            is_short = sum(tokens(scene.text) for scene in earlier) <= min(WHOLE, context.memory_tokens)
            room = 0 if is_shown or is_short else int(context.memory_tokens * EVIDENCE)
            try:
                judge, catalogue = Judge(context.reader.asker), Catalogue(store.connection)
                return faults_in_draft(text, story.form, earlier, room, judge, catalogue)
            except NoUsableReplyError:
                context.say("This scene couldn't be checked against the earlier pages.")
                return []

        return replace(task, continuity=continuity)

    def task(self, briefing: Briefing) -> Task:
        """The reader is shown what the scene was for and the secrets most at risk, and then what else it may touch."""
        story, staging, snapshot, beat = self.outlook.story, self.staging, briefing.snapshot, self.staging.beat
        meant = (*(step.situation for step in staging.steps), staging.focus)
        stakes = [id for id in meant if id and id in snapshot.situations]
        rivals = [rival.id for id in stakes for rival in snapshot.rivals(id)[:2]]
        threads = [thread.id for thread in self.outlook.threads[:2]]
        passage = Passage(
            text="",
            present=staging.present,
            viewpoint=staging.viewpoint,
            planned=staging.steps,
            situations=(*stakes, *rivals, *threads),
            condition="" if staging.role == "closing" else story.condition,
            once_held=self.briefer.once_held(),
            outcome=beat.outcome if beat else "",
            form=story.form,
            invent=story.invent,
        )
        others = (*briefing.shown, *snapshot.situations) if beat else briefing.shown
        earlier = [scene.text for scene in self.outlook.recent]
        return Task(passage, snapshot, others, earlier, self.briefer.given_away(beat) if beat and beat.dictated else ())
