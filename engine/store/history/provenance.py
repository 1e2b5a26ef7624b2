"""Traces a belief from mouth to mouth, back to its origin."""

from collections.abc import Iterator

from untold.engine.world.beliefs.stances import knowing_better
from untold.engine.world.snapshot import Snapshot
from untold.schema.records import Disclosure, Ids, Scene, Situation, Stance, as_typed
from untold.schema.results import Link, Provenance


def why(snapshot: Snapshot, character: str, situation: Situation) -> Provenance:
    stance = snapshot.stance(character, situation.id)
    return Provenance(
        character=snapshot.name(character),
        id=situation.id,
        statement=situation.statement,
        stance=stance.stance if stance else None,
        public=situation.common,
        knows_better=(character, situation.id) in knowing_better(snapshot, [situation.id]),
        links=links_to(snapshot, stance) if stance and not situation.common else (),
    )


def links_to(snapshot: Snapshot, stance: Stance) -> tuple[Link, ...]:
    return tuple(_trace(snapshot, stance.character, stance.situation, stance.via, stance.origins, 0, set()))


def _trace(
    snapshot: Snapshot, character: str, situation: str, via: Ids, origins: Ids, depth: int, seen: set[tuple[str, str]]
) -> Iterator[Link]:
    records = (snapshot.records.get(f"disclosure:{id}") for id in via)
    disclosures = [record for record in records if isinstance(record, Disclosure)]
    if not disclosures or character in origins:
        yield Link(
            character=snapshot.name(character),
            statement=snapshot.situations[situation].statement,
            how=None,
            depth=depth,
        )
    for disclosure in disclosures:
        speaker, scene = disclosure.speaker, snapshot.records.get(f"scene:{disclosure.scene}")
        yield Link(
            character=snapshot.name(character),
            statement=snapshot.situations[disclosure.situation].statement,
            speaker=snapshot.name(speaker) if speaker else None,
            overheard=character in (*disclosure.unseen, *disclosure.staged_for),
            scene=as_typed(disclosure.scene) if disclosure.scene else "",
            chapter=scene.title if isinstance(scene, Scene) else "",
            depth=depth,
            **disclosure.model_dump(include={"how", "denial", "proof", "lie", "tick", "quote"}),
        )
        if speaker and not disclosure.lie and not disclosure.unfounded and (disclosure.id, speaker) not in seen:
            seen.add((disclosure.id, speaker))
            yield from _trace(snapshot, speaker, disclosure.situation, disclosure.sources, (), depth + 1, seen)
