"""The kit for Neo4j Browser: our colours, a guide of questions, and a page that opens on the world."""

import io
import re
import zipfile
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal, NamedTuple

import yaml
from markupsafe import Markup, escape

from untold.engine.exporting.pages.rendering import asset, render, title_of
from untold.engine.store.cypher_text import ALL, spelled_out, thread_parameters
from untold.engine.store.history.timeline import Timeline
from untold.engine.store.view import View
from untold.engine.world.text.safety import plain
from untold.engine.world.time.stretches import stretches
from untold.schema.records import Frozen, Ids, Situation, story_of
from untold.schema.settings import Rules

ROWS = 200
LISTED, SAVED = 500, 60  # Of each list's choices: those in the guide, and those in a zip, which Browser must keep.
TAGS = {"false": "Untrue", "past": "No longer so", "later": "Not so yet", "open": "Undecided"}
GONE = "That is no longer in this world. Have Untold open the guide again, for new lists."

About = Literal["situations", "characters", "moments"]


class Question(Frozen):
    ask: str
    queries: Ids
    none: str
    draws: bool = False
    given: Mapping[str, str | bool] = {}


class Page(Frozen):
    title: str
    about: About | None = None
    questions: tuple[Question, ...]


class Choice(NamedTuple):
    name: str
    id: str
    node: str | None  # The key of what it stands for, which may since have gone.


@cache
def pages() -> tuple[Page, ...]:
    return tuple(Page(**page) for page in yaml.safe_load(asset("guide.yaml")))


@dataclass(frozen=True)
class Kit:
    world_name: str
    parameters: Mapping[str, Any]
    choices: Mapping[About, list[Choice]]

    def cypher(self, question: Question, choice: Choice | None = None) -> str:
        """Whole, with every value written in, so that it runs in any Browser."""
        id, node = (choice.id, choice.node) if choice else (None, None)
        values = {**self.parameters, "subject": id, "character": id, "needs": node, "none": question.none}
        given = {"only_mistakes": False, **question.given}
        queries = (*question.queries, "guide/picture" if question.draws else "guide/answer")
        return spelled_out(f"{choice.name} — {question.ask}" if choice else question.ask, queries, values | given)

    def start(self, address: str, username: str, guide_url: str) -> str:
        """The page that sets Browser up, for a server that serves it beside Browser."""
        style = asset("static/untold.grass")
        return render("start.html", address=address, username=username, style=style, guide=guide_url)

    def guide(self) -> str:
        title = plain(title_of(self.world_name))
        return render("guide.html", title=title, pages=pages(), kit=self, most=LISTED, inert=_inert)

    def exported(self) -> bytes:
        """A zip. Dropped on any Browser, it becomes saved queries."""
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("untold.grass", asset("static/untold.grass"))
            archive.writestr("guide.html", self.guide())
            for number, (folder, cypher) in enumerate(self._saved(), 1):
                archive.writestr(f"{folder}/{number:04}.cypher", cypher)
        return buffer.getvalue()

    def _saved(self) -> Iterator[tuple[str, str]]:
        """Each query after its folder. Browser names a query by its first line."""
        for page in pages():
            choices = self.choices[page.about] if page.about else []
            cut = f" (the first {SAVED} of {len(choices)})" if len(choices) > SAVED else ""
            for choice in choices[:SAVED] if page.about else [None]:
                yield from ((f"Untold, {page.title.lower()}{cut}", self.cypher(one, choice)) for one in page.questions)


def kit_of(view: View, rules: Rules) -> Kit:
    situations = sorted(view.situations().values(), key=lambda one: (one.common, -one.importance, one.id))
    people = sorted(view.snapshot().of_kind("character"), key=lambda person: (person.extra, person.name))
    choices: dict[About, list[Choice]] = {
        "situations": [Choice(_tagged(situation), situation.id, situation.key) for situation in situations],
        "characters": [Choice(person.name, person.id, person.key) for person in people],
        "moments": list(_moments(view)),
    }
    whole = {"world": view.world_name, "at": ALL, "limit": ALL, "given_up": True, "recent": []}
    return Kit(view.world_name, thread_parameters(rules) | whole | {"most": ROWS, "tags": TAGS, "gone": GONE}, choices)


def _tagged(situation: Situation) -> str:
    return f"{situation.statement} ({TAGS[situation.truth]}.)" if situation.truth in TAGS else situation.statement


def _moments(view: View) -> Iterator[Choice]:
    """In story order: the opening, each scene and label, and the end of each day that has a date."""
    row, titles = stretches(view.steps(), Timeline(view).labels()), {story.id: story.title for story in view.stories()}
    days = [re.sub(r" \d\d:\d\d$", "", stretch.date) for stretch in row]
    yield Choice("The opening", "opening", None)
    for stretch, day, next_day in zip(row, days, [*days[1:], ""], strict=True):
        if stretch.scene:
            number, key = stretch.when.rpartition(":")[2], f"scene:{stretch.scene}"
            scene = f"scene {number}" if number.isdecimal() else f"the {number}"
            yield Choice(f"{titles[story_of(stretch.scene)]}, after {scene}", key, key)
        if stretch.label:
            yield Choice(stretch.label, stretch.steps[-1].key, stretch.steps[-1].key)
        if day and day != next_day:
            yield Choice(f"The end of {day}", day, None)


def _inert(text: str) -> Markup:
    """Browser cuts whatever looks like an event handler out of a guide, even from its text."""
    return escape(plain(text)).replace("=", Markup("&#61;"))
