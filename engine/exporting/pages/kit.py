"""The kit for Neo4j Browser: our colours, a guide of questions, and a page that opens on the world."""

import io
import re
import zipfile
from dataclasses import dataclass
from typing import Any

from markupsafe import Markup, escape

from untold.engine.exporting.pages.rendering import asset, render
from untold.engine.store.cypher_text import ALL, question, spelled_out, thread_parameters
from untold.engine.store.history.replaying import StoredOrder
from untold.engine.store.view import View
from untold.engine.world.text.safety import plain
from untold.schema.settings import Rules

_SLIDES = {
    "The world": ("world", "whereabouts", "circle", "relations", "day"),
    "One secret": ("holders", "unaware", "rumour"),
    "One character": ("mind", "mistakes"),
    "Where the stories are": ("threads", "pairwise", "lies", "eavesdroppers", "stale", "latent"),
    "The story so far": ("scenes", "irony", "mysteries", "loose_ends", "moment", "plot"),
}
# The parameters that a user can type over, each with its prompt.
_TYPED = {
    "situation": "A situation's id",
    "rumour": "The id of something that has been told",
    "character": "A full name, in lower case",
    "scene": "A scene's id",
    "day": "A date, or Day and a number",
}


@dataclass(frozen=True)
class Kit:
    world_name: str
    parameters: dict[str, Any]

    def cypher(self, name: str) -> str:
        return "".join(text for text, _ in spelled_out(name, self.parameters)).strip()

    def served(self, address: str, username: str) -> dict[str, str]:
        """The files for a server that serves them beside Browser."""
        start = render(
            "start.html",
            address=address,
            username=username,
            style=asset("static/untold.grass"),
            picture=self.cypher("world"),
        )
        return {"guide.html": self._guide(), "start.html": start}

    def exported(self) -> bytes:
        """A zip. Dropped on any Browser, it becomes saved queries."""
        buffer, names = io.BytesIO(), [name for slide in _SLIDES.values() for name in slide]
        with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("untold.grass", asset("static/untold.grass"))
            archive.writestr("guide.html", self._guide())
            for number, name in enumerate(names, 1):
                archive.writestr(f"Untold/{number:02}-{name}.cypher", self.cypher(name))
        return buffer.getvalue()

    def _guide(self) -> str:
        slides = {title: [self._entry(name) for name in names] for title, names in _SLIDES.items()}
        typed = {name: (prompt, self.parameters[name]) for name, prompt in _TYPED.items()}
        # Browser cuts whatever looks like an event handler out of a guide, even from its text.
        return render("guide.html", world=_inert(plain(self.world_name)), slides=slides, typed=typed, inert=_inert)

    def _entry(self, name: str) -> dict[str, object]:
        pieces = list(spelled_out(name, self.parameters))
        marked = [
            Markup('"<span value-key="{}">{}</span>"').format(key, _inert(text[1:-1]))
            if key in _TYPED and text[0] == '"'
            else _inert(text)
            for text, key in pieces
        ]
        return {"question": question(name), "cypher": Markup().join(marked), "typed": [key for _, key in pieces]}


def kit_of(view: View, rules: Rules) -> Kit:
    """Each question starts out being about something in this world that makes it worth asking."""
    examples = view.run("read/examples")[0]
    threads = view.threads(rules, limit=1)
    # Each is shown in a box to type over, so where the world has no example, the text is empty.
    heaviest = threads[0].id if threads else ""
    subjects = {
        "situation": heaviest,
        "rumour": examples["rumour"] or heaviest,
        "character": examples["character"] or "",
    }
    whole = {"world": view.world_name, "at": ALL, "limit": 12, "recent": [heaviest], "scene": examples["scene"] or ""}
    whole["day"] = re.sub(r" \d\d:\d\d$", "", StoredOrder(view, rules).latest().date) or "Day 1"
    return Kit(view.world_name, thread_parameters(rules) | subjects | whole)


def _inert(text: str) -> Markup:
    return escape(text).replace("=", Markup("&#61;"))
