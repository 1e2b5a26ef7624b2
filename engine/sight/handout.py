"""A world as one character has it, or all of a group."""

from collections.abc import Iterator

from untold.engine.sight import texts
from untold.engine.sight.past import over_the_past, shared_by
from untold.engine.sight.people import figure, recap
from untold.engine.sight.rule import Sight, worded
from untold.engine.sight.secrets import Secrets
from untold.engine.sight.texts import Provenance, Text
from untold.engine.store.view import View
from untold.engine.world.snapshot import Snapshot
from untold.engine.world.text.words import has_phrase
from untold.schema.errors import InputError
from untold.schema.records import (
    Account,
    Disclosure,
    Entity,
    EntityKind,
    Scene,
    Situation,
    Story,
    Trust,
    account_id,
)
from untold.schema.settings import Rules
from untold.schema.sight import Certainty, Figure, Handout, Memory, Seen, Thought, Withheld


def owner_of(snapshot: Snapshot, name: str, groups: bool = True) -> Entity:
    """An empty name, as from a variable that isn't set, must never be taken for the author."""
    if not name.strip():
        raise InputError("The name of whoever is to see this is empty.")
    return snapshot.entity(name, "character", "group") if groups else snapshot.entity(name, "character")


def handout(
    view: View, name: str, tick: int, story: str | None = None, over_time: Rules | None = None
) -> tuple[Handout, tuple[Withheld, ...]]:
    """Also what was left out of its texts, for the author. With rules to go by `over_time`, it has its moments."""
    snapshot = view.whole(tick)
    owner = owner_of(snapshot, name)
    if not (eyes := snapshot.people([owner.id])):
        raise InputError(f"{owner.name} has no living members.")
    sight = Sight(Secrets.of(view, snapshot), {id: view.familiar(id, tick) for id in eyes})
    shared = {id: shared_by(eyes, id, snapshot) for id in snapshot.situations}
    held = {id: certainty for id, certainty in shared.items() if certainty}
    ids = sorted(held, key=sight.statement)
    met = set.intersection(*(acquaintances(snapshot, id) for id in eyes)) - set(eyes)
    kinds: tuple[EntityKind, ...] = ("location", "object", "concept", "group")
    named = {thing for id in ids for thing in snapshot.names.named(sight.statement(id), *kinds)}
    members = {id: figure(sight, snapshot.entities[id]) for id in eyes if id != owner.id}
    people = {id: figure(sight, snapshot.entities[id]) for id in sorted(met)}
    things = {id: _thing(sight, snapshot.entities[id]) for id in sorted(named)}
    figures = members | people | things
    memories = dict(_memories(sight, owner.id, story))
    made = Handout(
        world=sight.show(texts.title(view.world_name)),
        name=sight.name(owner.id),
        goal=sight.show(texts.inner(owner, "goal")),
        thoughts=tuple(_thought(snapshot, sight.statement(id), held[id], figures) for id in ids),
        members=_by_name(members),
        people=_by_name(people),
        things=_by_name(things),
        memories=tuple(memories.values()),
    )
    if over_time:
        moments, once = over_the_past(sight, owner.id, ids, list(memories), over_time)
        dropped = tuple(_thought(snapshot, sight.statement(id), certainty, figures) for id, certainty in once.items())
        made = made.model_copy(update={"moments": moments, "dropped": dropped})
    return made, tuple(dict.fromkeys(sight.withheld))


def acquaintances(snapshot: Snapshot, character: str) -> set[str]:
    """Those they have openly been with, or have a tie to. Being at one place isn't enough, since one may be hiding."""
    groups, records = set(snapshot.entities[character].groups), snapshot.records.values()
    met = {other.id for other in snapshot.of_kind("character") if groups & set(other.groups)}
    hidden = {(record.scene, id) for record in records if isinstance(record, Disclosure) for id in record.unseen}
    for record in records:
        match record:
            case Scene() if character in record.present:
                account = snapshot.records.get(f"account:{account_id(record.id, character)}")
                hiding = record.viewpoint if record.move == "overhear" else None
                in_view = [id for id in record.present if id != hiding and (record.id, id) not in hidden]
                met.update(account.noticed if isinstance(account, Account) else in_view)
            case Disclosure() if character in (record.speaker, *record.perceivers, *record.unseen):
                met.update(filter(None, (record.speaker, *record.perceivers)))
            case Trust() if record.character == character:
                met.add(record.other)
            case Situation() if character in (record.who, record.of) and snapshot.holds(character, record.id):
                met.update(filter(None, (record.who, record.of)))
    return {id for id in met if id in snapshot.entities and snapshot.entities[id].kind == "character"}


def _thought(snapshot: Snapshot, statement: Seen, certainty: Certainty, figures: dict[str, Figure]) -> Thought:
    """It is about someone only by the name under which they are listed, or it would join a guise to its wearer."""
    about = [
        named.name
        for mention in snapshot.names.mentions(statement)
        if (named := figures.get(mention.entity)) and has_phrase(named.name, statement[mention.start : mention.end])
    ]
    return Thought(statement=statement, certainty=certainty, about=tuple(dict.fromkeys(about)))


def _by_name(figures: dict[str, Figure]) -> tuple[Figure, ...]:
    return tuple(sorted((found for found in figures.values() if found.name), key=lambda found: found.name))


def _thing(sight: Sight, thing: Entity) -> Figure:
    described = sight.show(texts.description(thing, sight.snapshot)) or sight.show(texts.atmosphere(thing))
    return Figure(name=sight.show(texts.name_of(thing)), description=described)


def _memories(sight: Sight, character: str, story: str | None) -> Iterator[tuple[str, Memory]]:
    """By scene. One of their own is given less each sentence that says too much, and any other by its account."""
    records = sight.snapshot.records
    scenes = [record for record in records.values() if isinstance(record, Scene) and story in (None, record.story)]
    for scene in sorted(scenes, key=lambda scene: scene.id):
        told, account = records[f"story:{scene.story}"], records.get(f"account:{account_id(scene.id, character)}")
        own = scene.viewpoint == character
        if own:
            text = sight.show(Text(scene.text, Provenance.READ, scene.heading.lower(), carries=scene.shown))
        elif isinstance(account, Account):
            text = recap(sight, character, scene, account)
        else:
            continue
        if text and isinstance(told, Story):
            yield (
                scene.id,
                Memory(
                    story=sight.show(texts.title(told.title)),
                    chapter=sight.show(texts.title(scene.title)),
                    heading=worded("Closing") if scene.role == "closing" else worded("Scene {}", scene.number),
                    text=text,
                    form=told.form if own else "prose",
                    own=own,
                ),
            )
