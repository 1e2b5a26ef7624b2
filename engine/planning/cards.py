"""Admits a card that a model has proposed. Whatever points at nothing is left out."""

import re
from typing import Any

from untold.engine.planning.board import Board
from untold.engine.planning.inventor import is_free_name
from untold.engine.reading.gate.evidence import items
from untold.engine.world.text.words import one_line
from untold.schema.names import OMNISCIENT, fold
from untold.schema.plots import MOST_SCENE_WORDS, ProposedBeat, ProposedEdit
from untold.schema.records import Beat, Entity, Ids

CARD_CHARACTERS, LEAST_WORDS = 2000, 50
_SECRET_PARTS = ("discloses", "learns", "relies")  # On one card, a secret plays only one of them.

# A planner moves time only forward, and never names a day, which could put a scene before all that the world has.
_LATER = re.compile(r"(?:that|next) (?:morning|afternoon|evening|night)|\d{1,3} (?:hour|day|week|month|year)s? later")


def new_card(board: Board, proposed: ProposedBeat, taken: Ids = ()) -> Beat:
    fields = _fields(board, proposed) | _cast(board, items(board.people, proposed.people) or board.people[:2])
    return board.plot.new_beat(taken, stage="rising", **fields)


def revised_card(board: Board, proposed: ProposedEdit, old: Beat) -> Beat:
    """Whatever is left empty stays as it was, since some servers make a model give every key."""
    fields = _fields(board, proposed)
    moved = {id for key in _SECRET_PARTS for id in fields[key]}
    kept = {key: tuple(id for id in getattr(old, key) if id not in moved) for key in _SECRET_PARTS}
    given = {
        key: value
        for key, value in fields.items()
        if value or (isinstance(value, tuple | bool) and key in proposed.clears)
    }
    people = items(board.people, proposed.people)
    return old.model_copy(update=kept | given | (_cast(board, people) if people else {}))


def _fields(board: Board, proposed: ProposedBeat) -> dict[str, Any]:
    def details(texts: tuple[str, ...]) -> Ids:
        return tuple(dict.fromkeys(filter(None, (one_line(text, 160) for text in texts))))

    discloses = items(board.secrets, proposed.discloses)
    learns = tuple(id for id in items(board.secrets, proposed.learns) if id not in discloses)
    # A lie that is listed beside the truth is being exposed, and not told.
    exposed = {
        rival.id for id in (*discloses, *learns) for rival in board.snapshot.rivals(id) if rival.truth == "false"
    }
    discloses = tuple(id for id in discloses if id not in exposed)
    date = fold(proposed.date).removeprefix("the ")
    return {
        "description": one_line(proposed.what, CARD_CHARACTERS),
        "outcome": one_line(proposed.outcome, 400),
        "when": one_line(proposed.when, 120),
        "date": date if _LATER.fullmatch(date) else "",
        "location": _place(board, one_line(proposed.place, 60).rstrip(".")),
        "feels": one_line(proposed.feels, 80),
        "plants": details(proposed.plants),
        "deadlines": details(proposed.deadlines),
        "pays_off": details(proposed.pays_off),
        "opens": items(board.secrets, proposed.opens),
        "discloses": discloses,
        "learns": learns,
        "relies": tuple(id for id in items(board.secrets, proposed.relies) if id not in (*discloses, *learns)),
        "elements": items(board.plot.elements, proposed.elements),
        "in_summary": proposed.in_summary,
        "words": min(max(proposed.words, LEAST_WORDS), MOST_SCENE_WORDS) if proposed.words > 0 else 0,
    }


def _cast(board: Board, people: Ids) -> dict[str, Any]:
    """A story keeps to its treatment's viewpoints, so one of those comes first."""
    most = board.context.rules.scene_cast if board.context.weak_planner else None  # A weak one lists everybody.
    viewpoints = [id for id in board.plot.viewpoints if id in board.people]
    if not viewpoints or board.story.pov == OMNISCIENT:
        return {"characters": people[:most]}
    viewpoint = next((id for id in people if id in viewpoints), viewpoints[0])
    characters = tuple(dict.fromkeys((viewpoint, *people)))
    return {"characters": characters[:most], "viewpoint": viewpoint}


def _place(board: Board, name: str) -> str | None:
    snapshot = board.snapshot
    if known := snapshot.names.find(name, "location"):
        return known.id
    if not board.story.invent or not is_free_name(name, snapshot):
        return None
    snapshot.put(Entity(id=fold(name), kind="location", name=name, invented=True))
    return fold(name)
