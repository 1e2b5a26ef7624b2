"""Turns the author's own account of the next scene into cards, ahead of any that the story has."""

import math
from dataclasses import dataclass

from untold.engine.planning.following import plan_change
from untold.engine.store.history.replaying import StoredOrder
from untold.engine.store.view import View
from untold.engine.world.snapshot import Snapshot
from untold.engine.world.text.words import words
from untold.schema.changes import Pending
from untold.schema.errors import InputError
from untold.schema.names import OMNISCIENT, RESERVED, fold
from untold.schema.options import SceneOptions
from untold.schema.plots import Plot
from untold.schema.records import Beat, Entity, EntityKind, Ids, Story
from untold.schema.settings import Rules

PASSAGE_WORDS = 1500  # A longer scene is written in passages.


@dataclass(frozen=True)
class Dictation:
    story: str
    card: dict[str, object]
    passages: int
    newcomers: tuple[Entity, ...]
    remarks: tuple[str, ...]

    @classmethod
    def of(cls, view: View, story: Story, scene: SceneOptions) -> "Dictation":
        """Whatever is wrong with it is found here, before a model is called."""
        snapshot = view.snapshot()
        if scene.date:
            StoredOrder(view, Rules()).on(scene.date, insist=True)
        people, viewpoint = _people(view, story, scene, snapshot)
        named_places = snapshot.names.named(scene.what, "location")
        place = _found_or_made(scene.place, "location", snapshot) if scene.place else next(iter(named_places), None)
        length = scene.words or max(story.usual_words, 3 * len(words(scene.what)))
        passages = math.ceil(length / PASSAGE_WORDS)
        card: dict[str, object] = {
            "description": scene.what,
            "characters": people,
            "viewpoint": viewpoint,
            "omniscient": not viewpoint,
            "location": place,
            "when": scene.date,
            "date": scene.date,
            "title": scene.chapter,
            "words": length // passages,
        }
        newcomers = tuple(record for record in snapshot.take().put if isinstance(record, Entity))
        remarks = [f"{entity.name} is new to this world, and is added as a {entity.kind}." for entity in newcomers]
        eyes = f", seen by {snapshot.name(viewpoint)}" if viewpoint else ""
        remarks.append(f"Your scene has {', '.join(map(snapshot.name, people))}{eyes}.")
        return cls(story.id, card, passages, newcomers, tuple(remarks))

    def change(self, view: View) -> Pending:
        """The story grows by this scene, so that none of its other cards is lost."""
        story, plot, snapshot = view.story(self.story), view.plot(self.story), view.snapshot()
        for entity in self.newcomers:
            if entity.id not in snapshot.entities:
                snapshot.put(entity)
        last = view.last_scene(story.id)
        over = bool(last and (last.number >= story.target or (last.ends and story.condition))) and not plot.ahead
        update = (
            {"target": plot.written + self.passages, "condition": ""}
            if over
            else {"target": story.target + self.passages}
        )
        summary = f'Dictated a scene of "{story.title}"'
        return plan_change(view, snapshot, story.model_copy(update=update), self._inserted(plot, over), summary, "")

    def _inserted(self, plot: Plot, over: bool) -> Plot:
        """A story that was over still is, after this scene."""
        if not plot.ahead and (plot.complete or (plot.beats and plot.beats[-1].number != plot.written)):
            plot = Plot(story=plot.story, written=plot.written)
        done, ahead = [beat for beat in plot.beats if beat.number <= plot.written], list(plot.ahead)
        title = self.card["title"] or next((beat.title for beat in (*ahead[:1], *done[-1:])), "")
        cards: list[Beat] = []
        for number in range(1, self.passages + 1):
            own = {"title": title, "part": (number, self.passages)} | ({"date": ""} if number > 1 else {})
            stage = "ending" if over and number == self.passages else "rising"
            taken = tuple(card.name for card in cards)
            cards.append(plot.new_beat(taken, stage=stage, dictated=True, authored=True, **self.card | own))
        if ahead and ahead[0].stage == "beginning":
            ahead[0] = ahead[0].model_copy(update={"stage": "rising"})
        if self.card["title"] and ahead:  # The rest of the chapter that it cuts into goes under its title.
            cut = ahead[0].title if not done or done[-1].title == ahead[0].title else None
            ahead = [beat.model_copy(update={"title": title}) if beat.title == cut else beat for beat in ahead]
        chain = [*done[-1:], *cards]
        linked = [
            beat.model_copy(update={"causes": (*beat.causes, following.name)}) if following else beat
            for beat, following in zip(chain, [*chain[1:], next(iter(ahead), None)], strict=True)
        ]
        return plot.with_beats([*done[:-1], *linked, *ahead])


def _people(view: View, story: Story, scene: SceneOptions, snapshot: Snapshot) -> tuple[Ids, str | None]:
    """The viewpoint is the story's own, else the last scene's or the lead if they are there, else the first named."""
    if scene.cast:
        people = [id for name in scene.cast for id in _members(name, snapshot)]
    else:
        people = [id for id in snapshot.names.people_in(scene.what) if snapshot.entities[id].living]
    pov = scene.pov or story.pov
    viewpoint = _found_or_made(pov, "character", snapshot) if pov and fold(pov) != OMNISCIENT else None
    last = view.last_scene(story.id)
    usual = [id for id in (last and last.viewpoint, story.lead) if id and id in snapshot.entities]
    people = list(dict.fromkeys((*filter(None, [viewpoint]), *people))) or usual[:1]
    for person in (snapshot.entities[id] for id in people):
        if not person.living:
            raise InputError(f"{person.name} is dead, so can't be in your scene.")
    people = [id for id in people if not snapshot.entities[id].player]
    if not people:
        raise InputError("Your scene needs someone in it who isn't a player. Name them, or give its cast.")
    if viewpoint not in people and fold(pov or "") != OMNISCIENT:
        viewpoint = next(id for id in (*usual, *people) if id in people)
    return tuple(dict.fromkeys((*filter(None, [viewpoint]), *people))), viewpoint


def _members(name: str, snapshot: Snapshot) -> Ids:
    is_group = snapshot.names.find(name, "group")
    return snapshot.people([name]) if is_group else (_found_or_made(name, "character", snapshot),)


def _found_or_made(name: str, kind: EntityKind, snapshot: Snapshot) -> str:
    """A name that is near one of the world's is taken for a slip, and any other for a newcomer."""
    try:
        return snapshot.entity(name, kind).id
    except InputError as error:
        if error.details.get("suggestion") or snapshot.names.candidates(name) or fold(name) in RESERVED:
            raise
    snapshot.put(Entity(id=fold(name), kind=kind, name=name))
    return fold(name)
