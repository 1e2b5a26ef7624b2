"""Takes a writer's own opening as a story's first scene."""

from untold.engine.beliefs.scenes import after_scene
from untold.engine.gate.admission import admit
from untold.engine.store.view import View
from untold.engine.store.world import StoredWorld
from untold.engine.story.crew import Crew
from untold.engine.text.people import people_in
from untold.schema.changes import Pending
from untold.schema.progress import Committed
from untold.schema.readings import Passage
from untold.schema.records import Scene, Story, scene_id


def adopt_opening(world: StoredWorld, story: Story, text: str, crew: Crew) -> None:
    """It goes through the same reading step and gate as any scene, but is never refused."""
    threads = tuple(each.id for each in world.read(lambda view: view.threads(crew.rules, story.cast, 10)))
    state = world.read(lambda view: view.snapshot(threads, None))
    named = people_in(text, (story.lead,) if story.lead else (), state)
    present = tuple(id for id in named if state.entities[id].living)[: crew.rules.scene_cast]
    passage = Passage(text, present, story.lead, situations=threads, authored=True)
    verdict = admit(passage, crew.reader.read(passage, state, story.seed), state, crew.rules, story.invent)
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
        changed = after_scene(view.snapshot(threads, None), scene, verdict, story.reader, crew.rules)
        return [
            Pending(
                "scene", f'Scene 1 of "{story.title}"', changed.take(), crew.label, scene.id, frozenset([story.key])
            )
        ]

    world.commit(decide)
    crew.report(verdict.dropped)
    crew.listen(Committed(story.title, scene, ()))
