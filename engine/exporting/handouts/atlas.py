"""The data of a player's atlas. A frame is one of their memories, or a moment at which their own mind changed."""

from collections.abc import Iterator, Sequence

from untold.engine.exporting.pages.rendering import Json, paragraphs, runs, title_of
from untold.schema.sight import Certainty, Handout

_CHANGES = {"sure": "Is now sure", "suspects": "Now suspects", "rejects": "Now rejects", None: "Gives up"}


def handout_atlas(handout: Handout) -> Json:
    thoughts = (*handout.thoughts, *handout.dropped)
    kinds = {"member": handout.members, "met": handout.people, "thing": handout.things}
    figures = [(kind, figure) for kind, listed in kinds.items() for figure in listed]
    owner = {"name": handout.name, "goal": runs(enumerate(moment.goal or None for moment in handout.moments))}
    over_time = zip(*(moment.certainties for moment in handout.moments), strict=True)
    return {
        "title": title_of(handout.world),
        "player": True,
        "frames": [_frame(handout, index) for index in range(len(handout.moments))],
        "steps": [
            {"frame": frame, "summary": change}
            for frame in range(1, len(handout.moments))
            for change in _changes(handout, frame)
        ],
        "people": [
            owner,
            *({"name": figure.name, "about": paragraphs(figure.description), "kind": kind} for kind, figure in figures),
        ],
        "facts": [
            {
                "key": str(number),
                "text": thought.statement,
                "about": [index for index, (_, figure) in enumerate(figures, 1) if figure.name in thought.about],
            }
            for number, thought in enumerate(thoughts, 1)
        ],
        "stances": [[0, index, runs(_cells(certainties))] for index, certainties in enumerate(over_time)],
    }


def _cells(certainties: Sequence[Certainty | None]) -> Iterator[tuple[int, tuple[str] | None]]:
    lapsed = None
    for frame, held in enumerate(certainties):
        yield frame, (held,) if held else lapsed
        lapsed = ("dropped",) if held else lapsed


def _changes(handout: Handout, frame: int) -> Iterator[str]:
    before, after = handout.moments[frame - 1 : frame + 1]
    if after.goal and after.goal != before.goal:
        yield f"Has a new goal: {after.goal}"
    for thought, was, now in zip(
        (*handout.thoughts, *handout.dropped), before.certainties, after.certainties, strict=True
    ):
        if was != now:
            yield f"{_CHANGES[now]}: {thought.statement}"


def _frame(handout: Handout, index: int) -> Json:
    remembered, frame = handout.moments[index].memory, {"when": str(index), "named": True}
    if remembered is None:
        return frame | {"name": f"Moment {index}" if index else "The opening"}
    memory = handout.memories[remembered]
    return frame | {
        "name": f"{memory.chapter}, {memory.heading.lower()}" if memory.chapter else memory.heading,
        "story": memory.story,
        "order": f"{remembered:06}",
        "text": paragraphs(memory.text, memory.form),
        "script": memory.form == "screenplay",
    }
