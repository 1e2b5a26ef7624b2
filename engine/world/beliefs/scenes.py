"""What an admitted text does to a world."""

from collections.abc import Iterable
from itertools import combinations

from untold.engine.world.beliefs.events import Events
from untold.engine.world.snapshot import Snapshot
from untold.schema.readings import Verdict
from untold.schema.records import Account, Entity, Scene, Stance, account_id, reader_of
from untold.schema.settings import Rules


def after_text(snapshot: Snapshot, verdict: Verdict, rules: Rules, scene: Scene | None = None) -> Snapshot:
    """A copy of the world in which an admitted text has had its effects. Its `take` gives the change."""
    changed = with_entities(snapshot, verdict.entities)
    add_new(changed, verdict)
    if scene:
        _add_scene(changed, scene, verdict)
    Events(changed, rules, scene.id if scene else None).play(verdict.steps)
    if scene:
        for situation, character in verdict.aired:
            _follow(changed, reader_of(scene.story), character, situation)
    return changed


def with_entities(snapshot: Snapshot, entities: Iterable[Entity]) -> Snapshot:
    """A copy with these entities. One that the world has only gains their new names."""
    changed = snapshot.copy(with_edits=True)
    for entity in entities:
        if known := changed.entities.get(entity.id):
            aliases = tuple(dict.fromkeys((*known.aliases, *entity.aliases)))
            entity = known.model_copy(update={"aliases": aliases, "extra": known.extra and entity.extra})
        changed.put(entity)
    return changed


def _add_scene(snapshot: Snapshot, scene: Scene, verdict: Verdict) -> None:
    snapshot.put(scene)
    for recollection in verdict.recollections:
        snapshot.put(Account(id=account_id(scene.id, recollection.character), scene=scene.id, **vars(recollection)))
    for character in scene.present if scene.location else ():
        snapshot.put(snapshot.entities[character].model_copy(update={"at": scene.location}))
    for one, other in combinations(scene.present, 2):
        met = snapshot.meeting(one, other)
        snapshot.put(met.model_copy(update={"scenes": met.scenes + 1}))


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
