"""Makes an admitted draft a scene of its story."""

from dataclasses import replace

from untold.engine.context import Context
from untold.engine.llm.asking import Asker
from untold.engine.llm.prose import SceneInputs
from untold.engine.planning.focus.outlook import Outlook
from untold.engine.planning.following import mend_rest
from untold.engine.reading.path import Admitted, GroundMovedError, commit_text
from untold.engine.sight.brief import Briefing
from untold.engine.store.stored import Editor, StoredWorld
from untold.engine.store.view import View
from untold.engine.story.drafting import Draft
from untold.engine.story.ready import Ready, timing_of
from untold.engine.world.snapshot import Snapshot
from untold.schema.progress import Committed
from untold.schema.records import Ids, Prompt, Scene, scene_id
from untold.schema.sight import NOTHING, Brief
from untold.schema.staging import Staging
from untold.schema.steps import Disclosing


def commit_scene(store: StoredWorld, ready: Ready, briefing: Briefing, draft: Draft, context: Context) -> Admitted:
    """Gives what was committed, with the scene as it was placed."""
    outlook, staging = ready.outlook, ready.staging
    story, verdict, briefed, last = outlook.story, draft.verdict, briefing.snapshot, outlook.last
    scene = _scene(outlook, staging, briefing, draft, context.writer)
    disclosed = [step.situation for step in verdict.steps if isinstance(step, Disclosing)]
    rests_on = tuple(id for id in dict.fromkeys((staging.focus, *scene.shown, *disclosed)) if id in briefed.situations)

    def refuse_if_moved(view: View, snapshot: Snapshot) -> None:
        if (outlook.behind or view.tick != briefed.tick) and (
            view.last_scene(story.id) != last
            or view.story(story.id) != story
            or (staging.beat and staging.beat not in view.plot(story.id).ahead[:1])
            or _ground(snapshot, rests_on, scene.present) != _ground(briefed, rests_on, scene.present)
        ):
            raise GroundMovedError("The world moved while this was being written.")

    def mend_plan(editor: Editor) -> list[str]:
        return mend_rest(editor, story, context.rules, scene.id) if staging.beat else []

    relied = frozenset([story.key, f"plan:{story.id}", *([last.key] if last else [])])
    summary = f'{scene.heading} of "{story.title}"'
    text = Admitted(
        verdict,
        briefed.tick,
        "scene",
        summary,
        context.label,
        scene,
        rests_on,
        relied,
        story.cast or None,
        timing_of(staging.beat),
    )
    outcome = commit_text(store, text, context.rules, refuse_if_moved, mend_plan)
    scene = outcome.scene or scene
    context.report(verdict.dropped)
    context.report_breaks(outcome.breaks)
    if not verdict.happened:
        context.say("What this scene was for didn't happen. It stands, and the world records only what did.")
    context.listen(Committed(story.title, scene, outcome.learned))
    for mend in outcome.notes:
        context.say(f"The story left its plan, so that is mended at {mend}")
    return replace(text, scene=scene)


def _ground(snapshot: Snapshot, situations: Ids, present: Ids) -> list[object] | None:
    """What must not have moved: those situations, what those present hold about them, and who is alive."""
    if any(id not in snapshot.situations for id in situations) or any(id not in snapshot.entities for id in present):
        return None
    stances = [snapshot.stance(character, id) for id in situations for character in present]
    return [
        *(snapshot.situations[id] for id in situations),
        *(stance and stance.stance for stance in stances),
        *(snapshot.entities[id].status for id in present),
    ]


def _scene(outlook: Outlook, staging: Staging, briefing: Briefing, draft: Draft, writer: Asker) -> Scene:
    story, verdict, closing = outlook.story, draft.verdict, staging.role == "closing"
    climaxed = staging.pacing.climaxed or (staging.role == "climax" and verdict.happened)
    beat, last = staging.beat, outlook.last
    settled = verdict.happened or story.leave_open or bool(beat and beat.outcome)
    ends = (staging.ends and settled) or (verdict.fulfils and story.leave_open)
    title = last.title if last and last.chapter == staging.pacing.chapter else ""
    return Scene(
        **{**staging.pacing.model_dump(), "climaxed": climaxed},
        **staging.model_dump(include={"number", "role", "move", "focus", "why", "viewpoint", "present", "location"}),
        id=scene_id(story.id, staging.number, closing),
        story=story.id,
        text=draft.text,
        summary=verdict.summary,
        happened=verdict.happened,
        shown=briefing.shown,
        fulfils=verdict.fulfils or (closing and outlook.recent[-1].fulfils),
        ends=closing or ends,
        model=writer.model.name,
        prompt=kept_prompt(writer, briefing.brief),
        note=outlook.note,
        title=(beat and beat.title) or title,
        departs=bool(beat and (beat.part[0] == beat.part[1] if beat.dictated else not verdict.as_planned)),
        continues=bool(beat and beat.part[0] > 1),
    )


def kept_prompt(writer: Asker, brief: Brief) -> Prompt:
    """With only the last of its pages, or every scene would store the whole story again."""
    shorter = {"pages": brief.pages[-1:], "earlier": brief.earlier[-4:], "recalled": (), "old": NOTHING}
    return writer.prompt(SceneInputs(brief=brief.model_copy(update=shorter)))
