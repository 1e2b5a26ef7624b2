"""Finds the sentences of a plan that a scene's writer would not be shown, and sends them back to the planner."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from untold.engine.planning.board import Board
from untold.engine.planning.cards import CARD_CHARACTERS
from untold.engine.planning.check import steps_of
from untold.engine.planning.drafting import card_tokens
from untold.engine.planning.focus.beats import option_for, present_at
from untold.engine.planning.focus.staging import viewpoint_of
from untold.engine.planning.inputs import BeatSpoiler, RewordInputs
from untold.engine.sight import texts
from untold.engine.sight.cards import unknowable
from untold.engine.sight.rule import Sight
from untold.engine.sight.secrets import Secrets
from untold.engine.store.stored import StoredWorld
from untold.engine.store.view import View
from untold.engine.world.beliefs.events import Events
from untold.engine.world.snapshot import Snapshot
from untold.engine.world.text.words import one_line
from untold.schema.errors import ReplyError
from untold.schema.names import OMNISCIENT
from untold.schema.plots import Issue, Plot, ProposedRewording, ProposedRewordings
from untold.schema.records import Beat, Story
from untold.schema.settings import Rules
from untold.schema.sight import Withheld

GIVES_AWAY, UNKNOWABLE = "gives away", "can't be known"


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
        """Each with the name of the viewpoint that it would be kept from, or of the speaker who can't know it."""
        snapshot = self.secrets.snapshot.copy()
        secrets, events = (
            Secrets(snapshot, self.secrets.situations, self.secrets.screenings),
            Events(snapshot, self.rules),
        )
        for beat in plot.ahead:
            if not (present := present_at(beat, self.story, snapshot)):
                continue
            steps = steps_of(beat, snapshot, present)
            familiar = {id: self.familiar.get(id, frozenset()) for id in present}
            for _, speaker, found in unknowable(secrets, texts.card(beat), familiar):
                yield beat, snapshot.name(speaker), found
            viewpoint = beat.viewpoint or viewpoint_of(self.story, option_for(beat, snapshot, present, steps))
            if viewpoint in familiar and not beat.dictated:
                sight = Sight(secrets, {viewpoint: familiar[viewpoint]}, [step.situation for step in steps])
                for text in (texts.card(beat), texts.outcome(beat)):
                    yield from ((beat, snapshot.name(viewpoint), found) for _, found in sight.spoilers(text))
            events.play(steps)

    def issues(self, plot: Plot) -> list[Issue]:
        return [
            Issue(
                critic="check",
                kind=UNKNOWABLE if found.reason == "unknowable" else GIVES_AWAY,
                beat=beat.name,
                message=_message(name, found),
            )
            for beat, name, found in self.withheld(plot)
        ]


def reword_spoilers(store: StoredWorld, board: Board) -> None:
    """Screen the beats, together with all else that the story will show. The planner gets one try at each spoiler."""
    context, plot = board.context, board.plot
    preview = store.read(lambda view: Preview.of(view, board.story, plot, board.snapshot, context.rules))
    if board.story.pov != OMNISCIENT:
        cards = [text for beat in plot.ahead for text in (texts.card(beat), texts.outcome(beat))]
        context.screen(store, preview.secrets, cards, board.story, plot.ahead)
    spoilers = [
        BeatSpoiler(
            beat=beat.number,
            person=name,
            sentence=found.text,
            secrets=found.situations,
            said=found.reason == "unknowable",
        )
        for beat, name, found in preview.withheld(plot)
        if found.reason in ("restated", "screened", "unknowable") and not beat.authored
    ]
    beats = {beat.number: beat for beat in plot.ahead if any(spoiler.beat == beat.number for spoiler in spoilers)}
    if not beats:
        return None
    inputs = RewordInputs(**board.inputs(tuple(beats.values())), spoilers=tuple(spoilers))
    try:
        proposal = context.planner.proposal(inputs, ProposedRewordings, card_tokens(board, len(beats)), 0.4, board.seed)
    except ReplyError as error:
        return context.say(f"Couldn't reword the cards that give a secret away: {error}.")
    for reworded in (reworded for reworded in proposal.beats if reworded.beat in beats):
        old = beats[reworded.beat]
        if reworded.comes_out:
            told = {secret for spoiler in spoilers if spoiler.beat == old.number for secret in spoiler.secrets}
            _bring_out(board, old, told)
        elif reworded.what.strip() and not reworded.still_gives_away:
            _reword(store, board, old, reworded, preview.secrets)
    return None


def _bring_out(board: Board, beat: Beat, statements: set[str]) -> None:
    """Its planner meant the viewpoint to learn these here, and forgot to say so."""
    situations = [board.snapshot.situations[id] for id in board.secrets if id not in (*beat.discloses, *beat.learns)]
    meant = [situation for situation in situations if situation.statement in statements]
    lies = [situation.id for situation in meant if situation.truth == "false"]  # To learn one is to see through it.
    truths = [situation.id for situation in meant if situation.id not in lies]
    update = {"learns": (*beat.learns, *truths), "discloses": (*beat.discloses, *lies)}
    board.plot = board.plot.with_beat(beat.model_copy(update=update))


def _reword(store: StoredWorld, board: Board, old: Beat, reworded: ProposedRewording, secrets: Secrets) -> None:
    """The planner's word on its new text stands for a second screening, above the floor."""
    update = {"description": one_line(reworded.what, CARD_CHARACTERS), "outcome": one_line(reworded.outcome, 400)}
    new = old.model_copy(update={key: text for key, text in update.items() if text})
    for text_of in (texts.card, texts.outcome):
        was, now = text_of(old), text_of(new)
        if (screening := secrets.screenings.get(was.key)) and now.key != was.key:
            store.keep([screening.model_copy(update={"key": now.key, "tags": ()})])
    board.plot = board.plot.with_beat(new)
    board.context.say(f'Reworded "{new.name}", which gave a secret away.')


def _message(person: str, found: Withheld) -> str:
    if found.reason == "unknowable":
        return f'"{found.text}" has {person} say what they can\'t know: {" ".join(found.situations)}'
    why = "no model has managed to screen it" if found.reason == "unscreened" else "it gives a secret away"
    return f'"{found.text}" won\'t reach the writer, who sees as {person} does, since {why}.'
