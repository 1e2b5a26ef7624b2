"""What some eyes are given of people: how they look, what is on their mind, and what they saw before."""

from collections.abc import Iterable

from untold.engine.sight import texts
from untold.engine.sight.rule import Sight, mid_sentence, worded
from untold.engine.sight.texts import Provenance, Text
from untold.engine.world.snapshot import Snapshot
from untold.engine.world.text.words import tokens
from untold.schema.records import Account, Entity, Ids, Scene
from untold.schema.settings import Rules
from untold.schema.sight import NOTHING, Figure, Mindset, Seen, Thought, certainty_of

EARLIER_SCENES = 4


def figure(sight: Sight, entity: Entity) -> Figure:
    """A guise hides its wearer's name, description and traits."""
    description, traits = texts.description(entity, sight.snapshot), texts.traits(entity)
    if sight.is_disguised(entity.id):
        for text in (description, *traits):
            if text.written:
                sight.withhold(text.source, text.written, "guise")
        return Figure(name=sight.name(entity.id))
    return Figure(
        name=sight.name(entity.id),
        pronouns=sight.show(texts.pronouns(entity)),
        description=sight.show(description),
        traits=tuple(filter(None, map(sight.show, traits))),
    )


def recall_limit(rules: Rules) -> int:
    """How many situations are worth recalling for one mind, at about twelve tokens each."""
    return min(rules.brief_situations, rules.brief_tokens // 12)


def thoughts(sight: Sight, character: str, situations: Iterable[str], present: Ids, budget: int) -> dict[str, Thought]:
    """Their stances by id, in order, until the tokens are spent. A false belief reads just as a true one does."""
    snapshot, found = sight.snapshot, dict[str, Thought]()
    for id in dict.fromkeys(situations):
        stance = snapshot.stance(character, id) if id in snapshot.situations and sight.may_see(id) else None
        if stance and (not found or tokens(sight.statement(id)) <= budget):
            unaware = [other for other in present if other != character and _lacks(snapshot, other, id)]
            unknown_to = tuple(map(sight.name, unaware))
            found[id] = Thought(statement=sight.statement(id), certainty=certainty_of(stance), unknown_to=unknown_to)
            budget -= tokens(found[id].statement) + 4 * len(unaware)
    return found


def mindset(sight: Sight, entity: Entity, on_their_mind: Iterable[Thought]) -> Mindset:
    goal, mood = (sight.show(texts.inner(entity, field)) for field in ("goal", "mood"))
    return Mindset(name=sight.name(entity.id), goal=goal, mood=mood, thoughts=tuple(on_their_mind))


def recap(sight: Sight, character: str, scene: Scene, account: Account | None) -> Seen:
    """Where a scene was, whom they noticed there, and what they could see and hear."""
    snapshot = sight.snapshot
    hiding = scene.viewpoint if scene.move == "overhear" else None
    noticed = account.noticed if account else [id for id in scene.present if id != hiding]
    others = [sight.name(id) for id in noticed if id != character and id in snapshot.entities]
    place = (
        sight.show(texts.name_of(snapshot.entities[scene.location])) if scene.location in snapshot.entities else NOTHING
    )
    company = worded("With {}", others) if others else worded("Alone")
    opening = worded("{}, at {}.", company, place) if place else worded("{}.", company)
    source = f"the account of {scene.heading.lower()}"
    if account:
        told = sight.show(Text(account.text, Provenance.READ, source))
    elif scene.viewpoint == character:  # A scene from before format 3 has only its summary.
        told = sight.show(Text(scene.summary, Provenance.READ, source, carries=scene.shown))
    else:
        told = NOTHING
    return worded("{} {}", opening, sight.in_guises(told)) if told else opening


def clue(sight: Sight, situation: str | None) -> Seen:
    """A thing that a situation involves, unless the thing's very name says too much."""
    found = sight.snapshot.situations.get(situation) if situation else None
    things = [sight.snapshot.entities[id] for id in found.involves] if found else []
    names = (sight.show(texts.name_of(thing)) for thing in things if thing.kind in ("object", "concept"))
    return mid_sentence(next(filter(None, names), NOTHING))


def _lacks(snapshot: Snapshot, character: str, situation: str) -> bool:
    """Of a truth, that they don't hold it. Whoever knows better than a falsehood may well have made it up."""
    if snapshot.situations[situation].true:
        return not snapshot.holds(character, situation)
    return not snapshot.stance(character, situation) and not snapshot.held_rivals(character, situation)
