"""What an admitted scene does to a world."""

from itertools import combinations

from untold.engine.world.beliefs.events import Events
from untold.engine.world.snapshot import Snapshot
from untold.schema.readings import Verdict
from untold.schema.records import Scene, Stance
from untold.schema.settings import Rules


def after_scene(snapshot: Snapshot, scene: Scene, verdict: Verdict, reader: str, rules: Rules) -> Snapshot:
    """A copy of the world with the scene in it. Its `take` gives the change."""
    changed = snapshot.copy()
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


def add_new(snapshot: Snapshot, verdict: Verdict) -> None:
    """What a text brings into the world, or settles in it, before its steps are played."""
    for record in verdict.new:
        if record.key not in snapshot.records:
            snapshot.put(record)
    for situation, true in verdict.settled:
        settle(snapshot, situation, true)


def settle(snapshot: Snapshot, situation: str, true: bool) -> None:
    """Decide what was open. If it is true its doers know it, and its open rivals are false."""
    own = snapshot.situations[situation]
    if own.truth != "open":
        return
    decided = {"truth": "true" if true else "false", "public": own.public and true}
    snapshot.put(own.model_copy(update={**decided, "involves": tuple(dict.fromkeys((*own.involves, *own.by)))}))
    for rival in snapshot.rivals(situation) if true else ():
        settle(snapshot, rival.id, False)
    for id in (id for id in own.by if true and not own.public and snapshot.entities[id].living):
        snapshot.put(Stance.unsourced(id, situation, "knows", 1.0))
    for stance in (each for each in snapshot.stances_on(situation) if each.stance == "knows" and not true):
        snapshot.put(stance.model_copy(update={"stance": "believes"}))


def _follow(snapshot: Snapshot, reader: str, character: str, situation: str) -> None:
    """The reader takes on the view that the text gives, unless they already know better."""
    view, own = snapshot.stance(character, situation), snapshot.stance(reader, situation)
    rivals = snapshot.held_rivals(reader, situation)
    if not view or snapshot.situations[situation].common:
        return
    if (own and own.confidence >= view.confidence and view.stance != "knows") or (own and own.stance == "knows"):
        return
    if view.holds and any(rival.stance == "knows" for rival in rivals):
        return
    for rival in rivals if view.holds and view.stance != "suspects" else ():
        snapshot.drop(rival)
    snapshot.put(view.model_copy(update={"character": reader}))
