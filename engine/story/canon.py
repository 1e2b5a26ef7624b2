"""Makes an admitted draft a scene of its story."""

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
from untold.engine.world.snapshot import Snapshot
from untold.schema.progress import Committed
from untold.schema.records import Ids, Scene, scene_id
from untold.schema.staging import Staging
from untold.schema.steps import Disclosing


def commit_scene(
    store: StoredWorld, outlook: Outlook, staging: Staging, briefing: Briefing, draft: Draft, context: Context
) -> Scene:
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
    text = Admitted(verdict, briefed.tick, "scene", summary, context.label, scene, rests_on, relied, story.cast or None)
    outcome = commit_text(store, text, context.rules, refuse_if_moved, mend_plan)
    scene = outcome.scene or scene
    context.report(verdict.dropped)
    context.report_breaks(outcome.breaks)
    if not verdict.happened:
        context.say("What this scene was for didn't happen. It stands, and the world records only what did.")
    context.listen(Committed(story.title, scene, outcome.learned))
    for mend in outcome.notes:
        context.say(f"The story left its plan, so that is mended at {mend}")
    return scene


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
    ends = (staging.ends and (verdict.happened or story.leave_open)) or (verdict.fulfils and story.leave_open)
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
        prompt=writer.prompt(SceneInputs(brief=briefing.brief)),
    )
