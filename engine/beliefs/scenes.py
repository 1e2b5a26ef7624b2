"""What an admitted scene does to a world."""

from itertools import combinations

from untold.engine.beliefs.events import Events
from untold.schema.readings import Verdict
from untold.schema.records import Scene, Stance
from untold.schema.settings import Rules
from untold.schema.snapshot import Snapshot


def after_scene(world: Snapshot, scene: Scene, verdict: Verdict, reader: str, rules: Rules) -> Snapshot:
    """A copy of the world with the scene in it. Its `take` gives the change."""
    changed = world.copy()
    if scene.key not in changed.records:
        changed.put(scene)
    add_new(changed, verdict)
    for character in scene.present if scene.location else ():
        changed.put(changed.entities[character].model_copy(update={"at": scene.location}))
    for one, other in combinations(scene.present, 2):
        met = changed.meeting(one, other)
        changed.put(met.model_copy(update={"scenes": met.scenes + 1}))
    Events(changed, rules, scene.id).play(verdict.steps)
    for situation, character in verdict.aired:
        _follow(changed, reader, character, situation)
    return changed


def add_new(world: Snapshot, verdict: Verdict) -> None:
    """What a text brings into the world, or settles in it, before its steps are played."""
    for record in verdict.new:
        if record.key not in world.records:
            world.put(record)
    for situation, true in verdict.settled:
        settle(world, situation, true)


def settle(world: Snapshot, situation: str, true: bool) -> None:
    """Decide what was open. If it is true its doers know it, and its open rivals are false."""
    own = world.situations[situation]
    if own.truth != "open":
        return
    decided = {"truth": "true" if true else "false", "public": own.public and true}
    world.put(own.model_copy(update={**decided, "involves": tuple(dict.fromkeys((*own.involves, *own.by)))}))
    for rival in world.rivals(situation) if true else ():
        settle(world, rival.id, False)
    for id in (id for id in own.by if true and not own.public and world.entities[id].living):
        world.put(Stance.unsourced(id, situation, "knows", 1.0))
    for stance in (each for each in world.stances_on(situation) if each.stance == "knows" and not true):
        world.put(stance.model_copy(update={"stance": "believes"}))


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
