"""Traces a belief from mouth to mouth, back to its origin."""

from collections.abc import Iterator

from untold.engine.world.snapshot import Snapshot
from untold.schema.records import Disclosure, Ids, Situation
from untold.schema.results import Link, Provenance


def why(snapshot: Snapshot, character: str, situation: Situation) -> Provenance:
    stance = snapshot.stance(character, situation.id)
    links = _trace(snapshot, character, situation.id, stance.via, stance.origins, 0, set()) if stance else ()
    return Provenance(
        character=snapshot.name(character),
        id=situation.id,
        statement=situation.statement,
        stance=stance.stance if stance else None,
        public=situation.common,
        links=() if situation.common else tuple(links),
    )


def _trace(
    snapshot: Snapshot, character: str, situation: str, via: Ids, origins: Ids, depth: int, seen: set[tuple[str, str]]
) -> Iterator[Link]:
    disclosures = [each for id in via if isinstance(each := snapshot.records.get(f"disclosure:{id}"), Disclosure)]
    if not disclosures or character in origins:
        yield Link(
            character=snapshot.name(character),
            statement=snapshot.situations[situation].statement,
            how=None,
            depth=depth,
        )
    for each in disclosures:
        story, _, number = (each.scene or "").rpartition(":")
        yield Link(
            character=snapshot.name(character),
            statement=snapshot.situations[each.situation].statement,
            speaker=snapshot.name(each.speaker) if each.speaker else None,
            overheard=character in (*each.unseen, *each.staged_for),
            scene=f"{story}:{'closing' if 'closing' in number else int(number)}" if story else "",
            depth=depth,
            **each.model_dump(include={"how", "denial", "proof", "lie", "tick", "quote"}),
        )
        if each.speaker and not each.lie and not each.unfounded and (each.id, each.speaker) not in seen:
            seen.add((each.id, each.speaker))
            yield from _trace(snapshot, each.speaker, each.situation, each.sources, (), depth + 1, seen)
