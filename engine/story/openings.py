"""Takes a writer's own opening as a story's first scene."""

from untold.engine.context import Context
from untold.engine.reading.gate.admission import admit
from untold.engine.store.stored import StoredWorld
from untold.engine.store.view import View
from untold.engine.world.beliefs.scenes import after_scene
from untold.engine.world.text.people import people_in
from untold.schema.changes import Pending
from untold.schema.progress import Committed
from untold.schema.readings import Passage
from untold.schema.records import Scene, Story, scene_id


def adopt_opening(store: StoredWorld, story: Story, text: str, context: Context) -> None:
    """It goes through the same reading step and gate as any scene, but is never refused."""
    threads = tuple(each.id for each in store.read(lambda view: view.threads(context.rules, story.cast, 10)))
    state = store.read(lambda view: view.snapshot(threads, None))
    named = people_in(text, (story.lead,) if story.lead else (), state)
    present = tuple(id for id in named if state.entities[id].living)[: context.rules.scene_cast]
    passage = Passage(text, present, story.lead, situations=threads, authored=True)
    verdict = admit(passage, context.reader.read(passage, state, story.seed), state, context.rules, story.invent)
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

    def decide(view: View) -> list[Pending]:
        changed = after_scene(view.snapshot(threads, None), scene, verdict, story.reader, context.rules)
        return [
            Pending(
                "scene", f'Scene 1 of "{story.title}"', changed.take(), context.label, scene.id, frozenset([story.key])
            )
        ]

    store.commit(decide)
    context.report(verdict.dropped)
    context.listen(Committed(story.title, scene, ()))
