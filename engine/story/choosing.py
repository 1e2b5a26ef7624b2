"""Lets the model choose among candidate moves."""

from untold.engine.context import Context
from untold.engine.planning.focus.outlook import Outlook
from untold.engine.planning.inputs import ChoiceInputs
from untold.schema.errors import ReplyError
from untold.schema.plots import ProposedChoice
from untold.schema.staging import Staging


def choose(context: Context, outlook: Outlook, candidates: list[Staging]) -> int:
    """The index of the best. The engine's own order stands if the model gives no answer."""
    inputs = ChoiceInputs(story=outlook.story, recent=outlook.recent[-4:], candidates=tuple(candidates))
    try:
        best = context.writer.proposal(inputs, ProposedChoice, 30, 0.3, outlook.story.seed + outlook.number).best
        if not 1 <= best <= len(candidates):
            raise ReplyError("it names no candidate")
    except ReplyError as error:
        context.say(f"Dropped the model's choice of move: {error}.")
        return 0
    return best - 1
