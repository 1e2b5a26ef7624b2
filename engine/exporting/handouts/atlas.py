"""A handout as an atlas. A frame is one of their memories, or a moment at which their own mind changed."""

from untold.engine.exporting.pages.rendering import Json, atlas_page, changes
from untold.schema.sight import Handout


def handout_atlas(handout: Handout) -> bytes:
    people = sorted((*handout.members, *handout.people), key=lambda person: person.name)
    frames = [_frame(handout, index) for index in range(len(handout.moments))]
    facts = [
        {
            "text": thought.statement,
            "about": [index for index, person in enumerate(people, 1) if person.name in thought.about],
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
