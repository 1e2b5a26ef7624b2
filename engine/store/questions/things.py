"""Who holds a situation, where a thing is, and what has happened in what order."""

from untold.engine.store.history.timeline import Timeline
from untold.engine.store.view import View
from untold.engine.world.beliefs.nested import thinks
from untold.engine.world.beliefs.stances import knowing_better
from untold.engine.world.phrases import happened
from untold.engine.world.snapshot import Snapshot
from untold.engine.world.things import named_situation, whereabouts
from untold.engine.world.time.cells import situations_in, taking_part
from untold.schema.errors import InputError
from untold.schema.happenings import happening_of
from untold.schema.records import Entity, StoredStep, story_of
from untold.schema.results import Happened, Holding, Located
from untold.schema.settings import Rules

_ORDER = ("knows", "believes", "suspects", "disbelieves")


def who(view: View, name: str, tick: int, seen_by: str | None, rules: Rules) -> list[Holding]:
    """The living who have a stance on it, surest first. With `seen_by`, as that character thinks it is."""
    id = named_situation(view.situations(), name).id
    snapshot = _then(view, [id], tick)
    if id not in snapshot.situations:
        return []
    eyes = snapshot.entity(_given(seen_by), "character").id if seen_by is not None else None
    found, better = [], knowing_better(snapshot, [id])
    for character in snapshot.living():
        stance = snapshot.stance(character, id)
        if eyes not in (None, character) and not snapshot.situations[id].common:
            assert eyes
            stance = next(
                (thought for thought in thinks(snapshot, [eyes, character], rules) if thought.situation == id), None
            )
        if stance:
            # To tell knowing from believing is to tell what is true.
            kind = (
                "believes"
                if eyes and stance.stance == "knows" and not snapshot.situations[id].common
                else stance.stance
            )
            found.append(Holding(name=snapshot.name(character), stance=kind, confidence=stance.confidence))
        elif not eyes and (character, id) in better:
            found.append(Holding(name=snapshot.name(character), stance="disbelieves", confidence=1.0, given_up=True))
    return sorted(found, key=lambda holding: (_ORDER.index(holding.stance), -holding.confidence, holding.name))


def where(view: View, name: str, tick: int, seen_by: str | None) -> Located:
    """A thing is also where its holder is. With `seen_by`, it is where that character or group would look."""
    thing = view.snapshot().entity(name, "object", "concept", "character")
    snapshot = _then(view, view.about([thing.id]), tick)
    eyes = snapshot.people([_given(seen_by)]) if seen_by is not None else None
    if thing.id not in snapshot.entities:
        return Located(name=thing.name)
    if thing.kind == "character":
        return _person(snapshot.entities[thing.id], snapshot, eyes)
    found, stance = [known for known in whereabouts(snapshot, thing.id) if known.situation.true], None
    if eyes is not None:
        held = [
            (stance, known)
            for known in whereabouts(snapshot, thing.id)
            for id in eyes
            if (stance := snapshot.stance(id, known.situation.id)) and stance.holds
        ]
        stance, surest = max(held, key=lambda pair: pair[0].confidence, default=(None, None))
        found = [surest] if surest else []
    if not found:
        return Located(name=thing.name)
    situation, holder, place = found[0]
    place = place or (snapshot.entities[holder].at if holder and eyes is None else None)
    return Located(
        name=thing.name,
        holder=snapshot.name(holder) if holder else None,
        place=snapshot.name(place) if place else situation.value,
        statement=situation.statement,
        stance=("believes" if stance.stance == "knows" else stance.stance) if stance else None,
    )


def _person(person: Entity, snapshot: Snapshot, eyes: tuple[str, ...] | None) -> Located:
    """Nobody has a stance on where people are, so others can tell only by being there too."""
    together = eyes is None or any(snapshot.entities[id].at == person.at for id in eyes)
    if not person.at or not together:
        return Located(name=person.name)
    place, is_there = snapshot.name(person.at), "is" if person.living or eyes else "is dead, and was last"
    return Located(name=person.name, place=place, statement=f"{person.name} {is_there} at {place}.")


def timeline(view: View, tick: int, story: str | None, about: str | None) -> list[Happened]:
    snapshot = view.whole(tick)
    steps = sorted(snapshot.every(StoredStep), key=lambda step: step.sequence)
    if story is not None:
        told = view.story(story).id
        steps = [step for step in steps if step.scene and story_of(step.scene) == told]
    if about is not None:
        if snapshot.names.candidates(_given(about)):
            entity = snapshot.entity(about)
            ids = {entity.id, *(snapshot.people([entity.id]) if entity.kind == "group" else ())}
            facts = {fact.id for fact in snapshot.situations.values() if fact.about == entity.id}
        else:
            ids, facts = set(), {named_situation(snapshot.situations, about).id}
        steps = [step for step in steps if _is_about(step, ids, facts)]
    labels = Timeline(view).labels()
    return [happened(step, snapshot, labels.get(step.tick)) for step in steps]


def _is_about(step: StoredStep, entities: set[str], situations: set[str]) -> bool:
    happening = happening_of(step)
    named = {*taking_part(happening), *(getattr(happening, field, None) for field in ("set", "dies", "at", "location"))}
    return bool(named & entities or situations & {*situations_in(happening), step.situation})


def _then(view: View, situations: list[str], tick: int) -> Snapshot:
    """Every entity, and these situations with their rivals, stances and disclosures, as they were at a tick."""
    today = view.snapshot(situations)
    subjects = [record.key for record in (*today.entities.values(), *today.situations.values())]
    return Snapshot((version.record for version in view.versions(subjects, tick)), tick)


def _given(name: str) -> str:
    if not name.strip():
        raise InputError("That name is empty.")
    return name
