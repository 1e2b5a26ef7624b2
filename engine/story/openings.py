"""Takes a writer's own opening as a story's first scene."""

from untold.engine.context import Context
from untold.engine.reading.path import Admitted, commit_text
from untold.engine.store.stored import StoredWorld
from untold.schema.progress import Committed
from untold.schema.readings import Passage
from untold.schema.records import Scene, Story, scene_id


def adopt_opening(store: StoredWorld, story: Story, text: str, context: Context) -> None:
    """It goes through the same reading step and gate as any scene, but is never refused."""
    threads = tuple(thread.id for thread in store.read(lambda view: view.threads(context.rules, story.cast, 10)))
    snapshot = store.read(lambda view: view.snapshot(threads, None))
    named = snapshot.names.people_in(text, (story.lead,) if story.lead else ())
    present = tuple(id for id in named if snapshot.entities[id].living)[: context.rules.scene_cast]
    passage = Passage(
        text, present, story.lead, situations=threads, form=story.form, authored=True, invent=story.invent
    )
    verdict = context.read(passage, snapshot, story.seed)
    scene = Scene(
        id=scene_id(story.id, 1),
        story=story.id,
        number=1,
        text=text,
        summary="" if verdict.faults else verdict.summary,
        role="hook",
        move="conceal",
        happened=True,
        why="The writer's own opening.",
        viewpoint=story.lead,
        present=present,
    )
    summary, relied = f'Scene 1 of "{story.title}"', frozenset([story.key])
    admitted = Admitted(verdict, snapshot.tick, "scene", summary, context.label, scene, relied=relied)
    outcome = commit_text(store, admitted, context.rules)
    context.report(verdict.dropped)
    context.listen(Committed(story.title, outcome.scene or scene, outcome.learned))
