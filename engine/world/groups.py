"""Whom "the party" means."""

from collections.abc import Collection

from untold.engine.world.snapshot import Snapshot
from untold.engine.world.text.words import has_phrase
from untold.schema.records import Ids


def parties(snapshot: Snapshot) -> dict[str, Ids]:
    """Each group of which most living members are players, with those members."""
    members = {group.id: snapshot.people([group.id]) for group in snapshot.of_kind("group")}
    return {
        group: ids for group, ids in members.items() if 2 * sum(snapshot.entities[id].player for id in ids) > len(ids)
    }


def party_in(text: str, snapshot: Snapshot, earlier: Collection[str] = ()) -> Ids:
    """Of several, it is the one whose members the text names, or else who were in the scene before.

    Empty if the text has no party in it, or if nothing says which.
    """
    found = parties(snapshot)
    named = set(snapshot.names.named(text, "group")) & found.keys()
    if not has_phrase(text, "the party"):
        members = tuple(dict.fromkeys(id for group in sorted(named) for id in found[group]))
        others = {id for ids in found.values() for id in ids} - set(members)
        return members if others.isdisjoint(snapshot.names.people_in(text)) else ()  # Else they are only spoken of.
    if not found:
        group = snapshot.names.find("the party", "group")
        return (
            snapshot.people([group.id])
            if group
            else tuple(id for id in snapshot.living() if snapshot.entities[id].player)
        )
    for clue in (snapshot.names.people_in(text), earlier):
        shared = sorted(((len(set(ids).intersection(clue)), group) for group, ids in found.items()), reverse=True)
        if shared[0][0] and (len(shared) == 1 or shared[0][0] > shared[1][0]):
            return found[shared[0][1]]
    by_name = [group for group in named if group not in ("party", "the party")] or list(found)
    return found[by_name[0]] if len(by_name) == 1 else ()
