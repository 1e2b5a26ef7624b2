"""Commits an admitted scene: prose and updates in one transaction."""

from collections.abc import Iterator

from untold.engine.context import Context
from untold.engine.llm.asking import Asker
from untold.engine.planning.focus.outlook import Outlook
from untold.engine.planning.following import mend_rest
from untold.engine.reading.gate.evidence import Evidence
from untold.engine.sight.brief import Briefing
from untold.engine.store.stored import StoredWorld
from untold.engine.store.view import View
from untold.engine.story.drafting import Draft
from untold.engine.world.beliefs.scenes import after_scene
from untold.engine.world.phrases import learned
from untold.engine.world.snapshot import Snapshot
from untold.engine.world.text.screenplay import as_fountain
from untold.schema.changes import Pending
from untold.schema.errors import ConflictError, InputError
from untold.schema.progress import Committed
from untold.schema.records import Ids, Scene, scene_id
from untold.schema.staging import Staging
from untold.schema.steps import Disclosing


class GroundMovedError(ConflictError):
    """Something that a scene relied on changed while it was being written."""


def commit_scene(
    store: StoredWorld, outlook: Outlook, staging: Staging, briefing: Briefing, draft: Draft, context: Context
) -> Scene:
    story, verdict = outlook.story, draft.verdict
    scene = _scene(outlook, staging, briefing, draft, context.writer)
    disclosed = [step.situation for step in verdict.steps if isinstance(step, Disclosing)]
    relied = tuple(
        id for id in dict.fromkeys((staging.focus, *scene.shown, *disclosed)) if id in briefing.snapshot.situations
    )
    ground = _ground(briefing.snapshot, relied, scene.present)
    news: list[tuple[str, ...]] = []
    mends: list[str] = []

    def decide(view: View) -> Iterator[Pending]:
        # The snapshot is read afresh, with every rival of what was disclosed and every listener's trust.
        state = view.snapshot({*relied, *verdict.situations}, story.cast or None)
        if view.tick != briefing.snapshot.tick:
            moved = view.scenes(story.id, 1) != list(outlook.recent[-1:]) or view.story(story.id) != story
            moved = moved or bool(staging.beat and staging.beat not in view.plot(story.id).ahead[:1])
            if moved or _ground(state, relied, scene.present) != ground:
                raise GroundMovedError
        try:
            changed = after_scene(state, scene, verdict, story.reader, context.rules)
        except (InputError, KeyError) as error:  # Someone or somewhere that it names has died or been undone.
            if view.tick == briefing.snapshot.tick:
                raise
            raise GroundMovedError from error
        news.append(learned(state, changed))
        subjects = {
            story.key,
            f"plan:{story.id}",
            *(f"situation:{id}" for id in relied),
            *(each.key for each in outlook.recent[-1:]),
        }
        summary = f'{scene.heading} of "{story.title}"'
        yield Pending("scene", summary, changed.take(), context.label, scene.id, frozenset(subjects))
        if staging.beat:
            changes, mends[:] = mend_rest(view, story, context.rules, scene.id)
            yield from changes

    store.commit(decide)
    context.report(verdict.dropped)
    if not verdict.happened:
        context.say("What this scene was for didn't happen. It stands, and the world records only what did.")
    context.listen(Committed(story.title, scene, news[-1]))
    for mend in mends:
        context.say(f"The story left its plan, so that is mended at {mend}")
    return scene


def _in_form(draft: Draft, briefing: Briefing, present: Ids) -> str:
    if briefing.brief.form == "prose":
        return draft.text
    evidence = Evidence(draft.text, briefing.snapshot, present)
    return as_fountain(
        draft.text, draft.heading, lambda line: (id := evidence.speaker(line)) and briefing.firewall.name(id)
    )


def _ground(store: Snapshot, situations: Ids, present: Ids) -> list[object]:
    """What must not have moved: those situations, what those present hold about them, and who is alive."""
    if any(id not in store.situations for id in situations) or any(id not in store.entities for id in present):
        return []
    stances = [store.stance(character, id) for id in situations for character in present]
    return [
        *(store.situations[id] for id in situations),
        *(stance and stance.stance for stance in stances),
        *(store.entities[id].status for id in present),
    ]


def _scene(outlook: Outlook, staging: Staging, briefing: Briefing, draft: Draft, writer: Asker) -> Scene:
    story, verdict = outlook.story, draft.verdict
    climaxed = staging.pacing.climaxed or (staging.role == "climax" and verdict.happened)
    return Scene(
        **{**staging.pacing.model_dump(), "climaxed": climaxed},
        **staging.model_dump(include={"number", "role", "move", "focus", "why", "viewpoint", "present", "location"}),
        id=scene_id(story.id, staging.number, staging.role == "closing"),
        story=story.id,
        text=_in_form(draft, briefing, staging.present),
        summary=verdict.summary,
        happened=verdict.happened,
        shown=briefing.brief.shown,
        fulfils=verdict.fulfils or (staging.role == "closing" and outlook.recent[-1].fulfils),
        ends=staging.role == "closing"
        or (staging.ends and (verdict.happened or story.leave_open))
        or (verdict.fulfils and story.leave_open),
        model=writer.model.name,
        prompt=writer.messages("scene", briefing.brief),
    )
