"""Finds the sentences of a plan that a scene's writer would not be shown, and sends them back to the planner."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from untold.engine.planning.board import Board
from untold.engine.planning.check import cast_of, steps_of
from untold.engine.planning.focus.beats import option_for
from untold.engine.planning.focus.staging import viewpoint_of
from untold.engine.planning.inputs import BeatSpoiler, RewordInputs
from untold.engine.sight import texts
from untold.engine.sight.rule import Sight
from untold.engine.sight.secrets import Secrets
from untold.engine.store.stored import StoredWorld
from untold.engine.store.view import View
from untold.engine.world.beliefs.events import Events
from untold.engine.world.snapshot import Snapshot
from untold.engine.world.text.words import one_line
from untold.schema.errors import ReplyError
from untold.schema.names import OMNISCIENT
from untold.schema.plots import Issue, Plot, ProposedRewordings
from untold.schema.records import Beat, Story
from untold.schema.settings import Rules
from untold.schema.sight import Withheld

GIVES_AWAY = "gives away"


@dataclass(frozen=True)
class Preview:
    """What the writers of a plan's scenes would be shown, as the plan is played through."""

    story: Story
    secrets: Secrets
    familiar: Mapping[str, frozenset[str]]
    rules: Rules

    @classmethod
    def of(cls, view: View, story: Story, plot: Plot, snapshot: Snapshot, rules: Rules) -> "Preview":
        people = {story.pov, *(id for beat in plot.ahead for id in beat.characters)}
        familiar = {id: view.familiar(id) for id in people if id and id in snapshot.entities}
        return cls(story, Secrets.of(view, snapshot), familiar, rules)

    def withheld(self, plot: Plot) -> Iterator[tuple[Beat, str, Withheld]]:
        """Each with the name of the viewpoint that it would be kept from."""
        snapshot = self.secrets.snapshot.copy()
        secrets, events = (
            Secrets(snapshot, self.secrets.situations, self.secrets.screenings),
            Events(snapshot, self.rules),
        )
        fixed = [self.story.pov] if self.story.pov in snapshot.living() else []
        for beat in plot.ahead:
            if not (present := tuple(dict.fromkeys(filter(None, (*cast_of(beat, snapshot), *fixed))))):
                continue
            steps = steps_of(beat, snapshot, present)
            if viewpoint := viewpoint_of(self.story, option_for(beat, snapshot, present, steps)):
                sight = Sight(
                    secrets, {viewpoint: self.familiar.get(viewpoint, ())}, [step.situation for step in steps]
                )
                yield from ((beat, snapshot.name(viewpoint), found) for _, found in sight.spoilers(texts.card(beat)))
            events.play(steps)

    def issues(self, plot: Plot) -> list[Issue]:
        return [
            Issue(critic="check", kind=GIVES_AWAY, beat=beat.name, message=_message(name, found))
            for beat, name, found in self.withheld(plot)
        ]


def reword_spoilers(store: StoredWorld, board: Board) -> None:
    """Screen the beats, together with all else that the story will show. The planner gets one try at each spoiler."""
    context, plot = board.context, board.plot
    if board.story.pov == OMNISCIENT:
        return None
    preview = store.read(lambda view: Preview.of(view, board.story, plot, board.snapshot, context.rules))
    context.screen(store, preview.secrets, [texts.card(beat) for beat in plot.ahead], board.story, plot.ahead)
    spoilers = [
        BeatSpoiler(beat=beat.number, viewpoint=name, sentence=found.text, secrets=found.situations)
        for beat, name, found in preview.withheld(plot)
        if found.reason in ("restated", "screened")
    ]
    beats = {beat.number: beat for beat in plot.ahead if any(spoiler.beat == beat.number for spoiler in spoilers)}
    if not beats:
        return None
    inputs = RewordInputs(**board.inputs(tuple(beats.values())), spoilers=tuple(spoilers))
    try:
        proposal = context.writer.proposal(inputs, ProposedRewordings, 100 + 150 * len(beats), 0.4, board.seed)
    except ReplyError as error:
        return context.say(f"Couldn't reword the beats that give a secret away: {error}.")
    for reworded in proposal.beats:
        if (old := beats.get(reworded.beat)) and reworded.what.strip() and not reworded.still_gives_away:
            new = old.model_copy(update={"description": one_line(reworded.what, 400)})
            # The planner's word on its new text stands for a second screening, above the floor.
            if (screening := preview.secrets.screenings.get(texts.card(old).key)) and new != old:
                store.keep([screening.model_copy(update={"key": texts.card(new).key, "tags": ()})])
            board.plot = board.plot.with_beat(new)
            context.say(f'Reworded "{new.name}", which gave a secret away: {new.description}')
    return None


def _message(viewpoint: str, found: Withheld) -> str:
    why = "no model has managed to screen it" if found.reason == "unscreened" else "it gives a secret away"
    return f'"{found.text}" won\'t reach the writer, who sees as {viewpoint} does, since {why}.'
