"""What an admitted scene does to a world."""

from itertools import combinations

from untold.engine.beliefs.events import Events
from untold.schema.readings import Verdict
from untold.schema.records import Scene
from untold.schema.settings import Rules
from untold.schema.snapshot import Snapshot


def after_scene(world: Snapshot, scene: Scene, verdict: Verdict, reader: str, rules: Rules) -> Snapshot:
    """A copy of the world with the scene in it. Its `take` gives the change."""
    changed = world.copy()
    for record in (scene, *verdict.new):
        if record.key not in changed.records:
            changed.put(record)
    for character in scene.present if scene.location else ():
        changed.put(changed.entities[character].model_copy(update={"at": scene.location}))
    for one, other in combinations(scene.present, 2):
        met = changed.meeting(one, other)
        changed.put(met.model_copy(update={"scenes": met.scenes + 1}))
    Events(changed, rules, scene.id).play(verdict.steps)
    for situation, character in verdict.aired:
        _follow(changed, reader, character, situation)
    return changed


def _follow(world: Snapshot, reader: str, character: str, situation: str) -> None:
    """The reader takes on the view that the text gives, unless they already know better."""
    view, own = world.stance(character, situation), world.stance(reader, situation)
    rivals = world.held_rivals(reader, situation)
    if not view or world.situations[situation].common:
        return
    if (own and own.confidence >= view.confidence and view.stance != "knows") or (own and own.stance == "knows"):
        return
    if view.holds and any(rival.stance == "knows" for rival in rivals):
        return
    for rival in rivals if view.holds and view.stance != "suspects" else ():
        world.drop(rival)
    world.put(view.model_copy(update={"character": reader}))
