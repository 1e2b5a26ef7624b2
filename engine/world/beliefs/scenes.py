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
    """A copy with these entities added. An entity that the world already has only gains the new aliases."""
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
    if scene.location:
        for character in scene.present:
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
    record = snapshot.situations[situation]
    if record.truth != "open":
        return
    decided = {
        "truth": "true" if true else "false",
        "public": record.public and true,
        "involves": tuple(dict.fromkeys((*record.involves, *record.by))),
    }
    snapshot.put(record.model_copy(update=decided))
    if true:
        for rival in snapshot.rivals(situation):
            settle(snapshot, rival.id, False)
        for doer in record.by:
            if not record.public and snapshot.entities[doer].living:
                snapshot.put(Stance.unsourced(doer, situation, "knows", 1.0))
    else:
        for stance in snapshot.stances_on(situation):
            if stance.stance == "knows":
                snapshot.put(stance.model_copy(update={"stance": "believes"}))


def _follow(snapshot: Snapshot, reader: str, character: str, situation: str) -> None:
    """The reader takes on the character's stance, unless they already know better."""
    offered, current = snapshot.stance(character, situation), snapshot.stance(reader, situation)
    rivals = snapshot.held_rivals(reader, situation)
    if not offered or snapshot.situations[situation].common:
        return
    if current and current.stance == "knows":
        return
    if current and current.confidence >= offered.confidence and offered.stance != "knows":
        return
    if offered.holds and any(rival.stance == "knows" for rival in rivals):
        return
    if offered.stance in ("knows", "believes"):
        for rival in rivals:
            snapshot.drop(rival)
    snapshot.put(offered.model_copy(update={"character": reader}))
