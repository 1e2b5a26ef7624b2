"""Makes or revises a story's plan, and commits it."""

from untold.engine.context import Context
from untold.engine.planning.backstory import add_backstory
from untold.engine.planning.board import Board
from untold.engine.planning.check import situations_of
from untold.engine.planning.drafting import FIRST_BEATS, WAYS_OUT, close_ways_out, draft_beats, draft_cast, grow
from untold.engine.planning.following import plan_change
from untold.engine.planning.mending import mended
from untold.engine.planning.revising import revise
from untold.engine.planning.spoilers import reword_spoilers
from untold.engine.store.stored import Editor, StoredWorld
from untold.engine.store.view import View
from untold.schema.errors import BudgetError, ConflictError, InputError
from untold.schema.options import SCENES
from untold.schema.plots import PlanOptions, Plot, Round
from untold.schema.records import BONDS, Entity

# With no length asked for, a plan may grow this far as the critics see fit.
FREE_LENGTH = 15
_PART = {"conflict", "need", "secret", *BONDS.values()}


def make(store: StoredWorld, story: str, scenes: int | None, options: PlanOptions, context: Context) -> None:
    """Plan the story's next scenes: `scenes` of them, or about a dozen."""

    def start(view: View) -> Board:
        told = view.story(story)
        return Board.of(view, told, Plot(story=told.id, written=view.written(told.id)), context)

    board = store.read(start)
    most = scenes or FREE_LENGTH
    if most < 2 or not board.people:
        raise InputError("A plan needs at least two scenes, and a living character who isn't a player.")
    ways = min(WAYS_OUT, most // 3) if options.suspense else 0
    context.say("Planning: the characters, then the beats.")
    if options.backstory and board.story.invent:
        add_backstory(board)
    draft_cast(board, options)
    room_for_edits = most // 6 if options.rounds else 0
    draft_beats(board, options, min(FIRST_BEATS, most - ways - room_for_edits))
    if ways:
        close_ways_out(board, ways)
    least = scenes or min(SCENES, len(board.plot.beats))
    _finish(store, board, options.rounds, most, least, "Planned")


def improve(store: StoredWorld, story: str, rounds: int, context: Context) -> None:
    def start(view: View) -> Board:
        told = view.story(story)
        return Board.of(view, told, view.plot(told.id, required=True), context)

    board = store.read(start)
    if not board.plot.ahead:
        raise InputError("Every beat of this plan has been written.", "make_plan", story=story)
    _finish(store, board, rounds, len(board.plot.ahead) + rounds, 0, "Revised the plan of")


def _finish(store: StoredWorld, board: Board, rounds: int, most: int, least: int, verb: str) -> None:
    """If the budget runs out, the plan is kept as far as it has got."""
    context = board.context
    try:
        for _ in range(rounds):
            done = revise(board, most)
            _note(board, done)
            if not done.edits:
                break
        grow(board, least)
        if rounds or least:  # Otherwise no model is to be asked.
            board.plot, mends = mended(board.plot, board.snapshot, context.rules)
            _report(board, mends)
            reword_spoilers(store, board)
    except (BudgetError, KeyboardInterrupt):
        _commit(store, board, verb)
        context.say("The plan is kept as far as it got.")
        raise
    _commit(store, board, verb)


def _note(board: Board, done: Round) -> None:
    board.plot = board.plot.model_copy(update={"rounds": (*board.plot.rounds, done)})
    for line in done.lines(len(board.plot.rounds)):
        board.context.say(line)


def _commit(store: StoredWorld, board: Board, verb: str) -> None:
    added = board.snapshot.take().put

    def commit(editor: Editor) -> list[str]:
        story = editor.story(board.story.id)
        if editor.written(story.id) != board.plot.written:
            raise ConflictError(f'"{story.id}" was continued while it was being planned. Plan it again.')
        snapshot = editor.snapshot({*situations_of(board.plot), *board.secrets}, None)
        for record in added:
            now = snapshot.records.get(record.key)
            if isinstance(record, Entity) and now:
                snapshot.put(now.model_copy(update=record.model_dump(include=_PART)))
            elif not now:
                snapshot.put(record)
        plot, mends = mended(board.plot, snapshot, board.context.rules)
        editor.apply(plan_change(editor, snapshot, story, plot, f'{verb} "{story.title}"', board.context.label))
        return mends

    _report(board, store.commit(commit))


def _report(board: Board, mends: list[str]) -> None:
    for mend in mends:
        board.context.say(f"Mended {mend}")
