"""Writes any scene again, from the world as it stood just before it."""

from dataclasses import replace

from untold.engine.planning.focus.outlook import RECENT, look
from untold.engine.sight.brief import Briefer, Steering
from untold.engine.sight.memory import Memory
from untold.engine.store.history.moments import Moments
from untold.engine.store.stored import Editor
from untold.engine.story.canon import kept_prompt
from untold.engine.story.drafting import compose
from untold.engine.story.editing import Replaceable
from untold.engine.story.loop import Loop
from untold.engine.story.ready import Ready
from untold.schema.errors import StuckError, UntoldError
from untold.schema.plots import Plot
from untold.schema.progress import Committed, Staged
from untold.schema.results import Break
from untold.schema.staging import Staging
from untold.schema.steps import Speech


def rewrite(loop: Loop, old: Replaceable) -> tuple[Break, ...]:
    """The old text goes only in the commit that brings the new one. Gives the later scenes that no longer fit."""
    store, context, was = loop.store, loop.context, old.scene
    ready = store.suppose(lambda editor: _ready(editor, loop, old))
    context.listen(Staged(f"{was.heading}, again", was.why))
    briefing = ready.brief(store, context)
    task = replace(ready.task(briefing), snapshot=old.before)
    task = replace(task, passage=replace(task.passage, condition=""), others=(*task.others, *was.shown))
    draft = compose(
        context, briefing, ready.checked(task, briefing, store, context), old.story.seed + old.today.tick * 100
    )
    update = {
        "text": draft.text,
        "summary": draft.verdict.summary,
        "happened": draft.verdict.happened,
        "shown": briefing.shown,
        "model": context.writer.model.name,
        "prompt": kept_prompt(context.writer, briefing.brief),
        "note": " ".join(filter(None, (was.note, loop.note))),
    }
    try:
        if draft.trouble:
            raise StuckError(f"No new draft of {was.heading} could be admitted: {draft.trouble}.")
        outcome = old.swap(store, scene := was.model_copy(update=update), draft.verdict, "rewrite", context)
    except UntoldError:
        loop.keep(draft.text, was.number)
        raise
    context.listen(Committed(old.story.title, outcome.scene or scene, outcome.learned))
    context.report_breaks(outcome.breaks)
    return outcome.breaks


def _ready(editor: Editor, loop: Loop, old: Replaceable) -> Ready:
    story, scene, context = old.story, old.scene, loop.context
    plot = editor.plot(story.id).model_copy(update={"written": scene.number - 1})
    recent = [earlier for earlier in editor.scenes(story.id) if earlier.id < scene.id][-RECENT:]
    memory = Memory.of(editor, story, scene.viewpoint, context.memory_tokens, old.moment, scene.id)
    Moments(editor, context.rules, context.say).wind_to(editor, old.moment)
    outlook = look(editor, story, context.rules, recent, loop.note)
    staging = _staging(old, plot)
    at_risk = tuple(outlook.snapshot.situations)
    briefer = Briefer(editor, staging, memory, plot, context.rules, Steering(loop.note, scene), at_risk)
    return Ready(outlook, staging, briefer)


def _staging(old: Replaceable, plot: Plot) -> Staging:
    """As the scene really went. Those of a book's scenes that have nobody in them are seen by its lead."""
    scene, steps = old.scene, old.disclosures
    present = scene.present or tuple(filter(None, [old.story.lead])) or tuple(old.before.living()[:1])
    seeker = scene.viewpoint or present[0]
    speakers = [step.speaker for step in steps if isinstance(step, Speech)]
    beat = next((beat for beat in plot.beats if beat.number == scene.number and scene.role != "closing"), None)
    return Staging(
        **scene.model_dump(include={"number", "role", "move", "viewpoint", "location", "ends", "why"}),
        focus=scene.focus if scene.focus in old.before.situations else None,
        pacing=scene.pacing,
        present=present,
        seeker=seeker,
        keeper=next((id for id in (*speakers, *present) if id != seeker), None),
        steps=steps,
        beat=beat,
    )
