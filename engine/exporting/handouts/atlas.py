"""A handout as an atlas. A frame is one of their memories, or a moment at which their own mind changed."""

from untold.engine.exporting.pages.rendering import Json, atlas_page, changes
from untold.engine.world.text.words import has_phrase
from untold.schema.sight import Figure, Handout


def handout_atlas(handout: Handout) -> bytes:
    people = sorted((*handout.members, *handout.people), key=lambda person: person.name)
    frames = [_frame(handout, index) for index in range(len(handout.moments))]
    facts = [
        {
            "text": thought.statement,
            "about": [index for index, person in enumerate(people, 1) if _names(thought.statement, person)],
        }
        for thought in handout.thoughts
    ]
    stances = [
        [0, index, changes([moment.certainties[index] for moment in handout.moments])]
        for index in range(len(handout.thoughts))
    ]
    listed = [(handout.name, handout.goal), *((person.name, person.description) for person in people)]
    return atlas_page(
        {
            "world": handout.world,
            "as": handout.name,
            "frames": frames,
            "people": [{"name": name, "about": about} for name, about in listed],
            "facts": facts,
            "stances": stances,
            "plots": [],
        }
    )


def _frame(handout: Handout, index: int) -> Json:
    remembered = handout.moments[index].memory
    if remembered is None:
        return {"label": "Later" if index else "The opening"}
    memory = handout.memories[remembered]
    label = f"{memory.chapter}, {memory.heading.lower()}" if memory.chapter else memory.heading
    return {"label": label, "story": memory.story, "text": memory.text, "script": memory.form == "screenplay"}


def _names(statement: str, person: Figure) -> bool:
    return any(
        has_phrase(statement, name) for name in (person.name, *(part for part in person.name.split() if len(part) > 3))
    )
