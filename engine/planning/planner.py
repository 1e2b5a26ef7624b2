"""Makes, carries on or revises a story's plan, and commits it."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import groupby

from untold.engine.context import Context
from untold.engine.planning.backstory import add_backstory
from untold.engine.planning.board import PEOPLE, Board
from untold.engine.planning.check import situations_of
from untold.engine.planning.drafting import FIRST_BEATS, WAYS_OUT, close_ways_out, draft_beats, grow, share_words
from untold.engine.planning.following import departures, plan_change
from untold.engine.planning.inventions import PART, Invention
from untold.engine.planning.mending import mended
from untold.engine.planning.revising import bring_in_line, revise
from untold.engine.planning.spoilers import reword_spoilers
from untold.engine.planning.treatments import chapter_scenes, chapters_in, conceive, elements_of
from untold.engine.store.stored import Editor, StoredWorld
from untold.engine.store.view import View
from untold.schema.errors import ConflictError, InputError, NoUsableReplyError, UntoldError
from untold.schema.options import SCENES
from untold.schema.plots import PlanOptions, Plot
from untold.schema.records import Entity, Story, Treatment

# With no length asked for, a plan may grow by this many scenes as the critics see fit.
FREE_ROOM = 3


def make(
    store: StoredWorld, story: str, scenes: int | None, options: PlanOptions, context: Context, note: str = ""
) -> None:
    """Plan the story's next scenes anew: `scenes` of them, or about a dozen."""

    def start(view: View) -> Board:
        told, written = view.story(story), view.written(view.story(story).id)
        return Board.of(view, told, Plot(story=told.id, written=written), context)

    board = store.read(start)
    board.change_story(target=board.plot.written + (scenes or SCENES), plain=False)
    if not board.people:
        raise InputError("A plan needs a living character who isn't a player.")
    _treat(store, board, options, note)
    has_old_cards = any(beat.number > board.plot.written for beat in board.stored)
    if not has_old_cards:  # Those stand until there are new ones.
        _commit(store, board, "Conceived")
    _deal(store, board, room=0 if scenes else FREE_ROOM)


def prepare(store: StoredWorld, story: str, context: Context, note: str = "", room: int = 0) -> None:
    """See that the story's next scene has a card that fits, if it is a planned story."""

    def start(view: View) -> tuple[Story, Plot, list[str]]:
        plot = view.plot(story)
        return view.story(story), plot, departures(view, plot) if plot.ahead else []

    told, plot, causes = store.read(start)
    if plot.ahead:
        causes += [f"The author asks: {note}"] if note else []
        if causes and not plot.ahead[0].dictated and not context.weak_planner:
            _realign(store, _board(store, story, context), causes)
    elif told.plain or told.target <= plot.written:
        return
    elif plot.asked or (plot.treatment and not plot.complete and not context.weak_planner):
        _deal(store, _board(store, story, context), room, note)
    elif context.weak_planner:
        context.say_once(f"{context.planner.model.name} is too small to plan, so the plain loop writes this story.")
    else:
        make(store, story, _left(told, plot), PlanOptions(), context, note)


def improve(store: StoredWorld, story: str, rounds: int, context: Context) -> None:
    board = _board(store, story, context)
    if not board.plot.ahead:
        raise InputError("Every beat of this plan has been written.", "make_plan", story=story)
    with _kept(store, board, "Revised the plan of"):
        _revise(board, rounds, len(board.plot.ahead) + rounds)
        if rounds:  # Otherwise no model is to be asked.
            _screen(store, board)


def bare_treatment(board: Board, options: PlanOptions) -> Treatment:
    """What a weak planner works from: no story, but what the author asked for."""
    premise = "" if board.scenes else board.story.premise
    return Treatment(
        elements=elements_of((), premise, options),
        chapter_scenes=chapter_scenes(board, _left(board.story, board.plot)),
        options=options.model_dump_json(),
    )


def _board(store: StoredWorld, story: str, context: Context) -> Board:
    return store.read(lambda view: Board.of(view, view.story(story), view.plot(story, required=True), context))


def _left(story: Story, plot: Plot) -> int:
    """A story that ends on a condition has its target only as a limit."""
    left = story.target - plot.written
    return min(left, SCENES) if story.condition else left


def _treat(store: StoredWorld, board: Board, options: PlanOptions, note: str) -> None:
    story, context = board.story, board.context
    if context.weak_planner:
        board.plot = board.plot.model_copy(update=dict(bare_treatment(board, options)))
        return
    leads = store.read(lambda view: view.latent(story.cast, ()))
    if not (invention := conceive(board, _left(story, board.plot), options, leads, note=note)):
        raise NoUsableReplyError(f"{context.planner.model.name} gave no usable treatment.")
    _adopt(board, invention)


def _adopt(board: Board, invention: Invention) -> None:
    """A story that has begun keeps its voice."""
    assert invention.treatment, "A conceived story has a treatment."
    story, snapshot = board.story, board.snapshot
    invention.put_into(snapshot, board.context.rules)
    board.plot = board.plot.model_copy(update=dict(invention.treatment))
    board.people = tuple(dict.fromkeys((*invention.cast, *board.people)))[:PEOPLE]
    own = [id for id in invention.treatment.facts if not snapshot.situations[id].common]
    board.secrets = list(dict.fromkeys((*own, *board.secrets)))
    board.change_story(
        setting=invention.setting or story.setting,
        voice=story.voice if board.scenes else invention.voice,
        cast=tuple(dict.fromkeys((*story.cast, *invention.cast))) if story.cast else (),
    )


def _deal(store: StoredWorld, board: Board, room: int, note: str = "") -> None:
    """The cards of the next chapter, or of all that is left of a story that has none."""
    plot, context = board.plot, board.context
    if plot.beats and plot.beats[-1].number != plot.written:  # The plain loop has written some scenes since.
        board.plot = plot = plot.model_copy(update={"beats": ()})
    options, left = PlanOptions.model_validate_json(plot.options), _left(board.story, plot)
    each = plot.chapter_scenes or chapter_scenes(board, left)
    done = len([title for title, _ in groupby(beat.title for beat in plot.beats) if title])
    chapters, outlined = chapters_in(left, each), len(plot.outline) - done
    if outlined > 0 and abs(outlined - chapters) == 1:  # Rounding mustn't part the chapters from their outline.
        chapters = min(outlined, left)
    count, chapter = round(left / chapters), (done + 1, done + chapters) if each else None
    ways = min(WAYS_OUT, count // 3) if options.suspense and chapters == 1 else 0
    context.say(f"Planning chapter {chapter[0]} of {chapter[1]}." if chapter else "Planning the scenes.")
    if options.backstory and board.story.invent and not plot.beats:
        add_backstory(board)
    first = min(count - ways, FIRST_BEATS) if context.weak_planner else count - ways
    draft_beats(board, options, first, chapter, note)
    _commit(store, board, "Drafted the plan of", mend=False)
    with _kept(store, board, "Planned"):
        if ways:
            close_ways_out(board, ways)
        _revise(board, options.rounds if count > 1 else 0, count if each else count + room)
        grow(board, count)
        share_words(board, len(board.plot.ahead) * board.story.usual_words)
        _screen(store, board)


def _realign(store: StoredWorld, board: Board, causes: list[str]) -> None:
    board.context.say("Bringing the later cards in line.")
    done = bring_in_line(board, causes)
    with _kept(store, board, "Mended the plan of"):
        for line in done.outcome():
            board.context.say(line)
        if done.edits:
            _screen(store, board)


def _revise(board: Board, rounds: int, most: int) -> None:
    for _ in range(rounds):
        done = revise(board, most)
        board.plot = board.plot.model_copy(update={"rounds": (*board.plot.rounds, done)})
        for line in done.lines(len(board.plot.rounds)):
            board.context.say(line)
        if not done.edits:
            break


def _screen(store: StoredWorld, board: Board) -> None:
    board.plot, mends = mended(board.plot, board.snapshot, board.context.rules, board.story.leave_open)
    _report(board, mends)
    reword_spoilers(store, board)


@contextmanager
def _kept(store: StoredWorld, board: Board, verb: str) -> Iterator[None]:
    """Whatever stops the work, the plan is kept as far as it has got."""
    try:
        yield
    except (UntoldError, KeyboardInterrupt):
        _commit(store, board, verb)
        board.context.say("The plan is kept as far as it got.")
        raise
    _commit(store, board, verb)


def _commit(store: StoredWorld, board: Board, verb: str, mend: bool = True) -> None:
    added, rules = board.snapshot.take().put, board.context.rules

    def commit(editor: Editor) -> tuple[Story, Plot, list[str]]:
        story, stored = editor.story(board.story.id).model_copy(update=board.story_changes), editor.plot(board.story.id)
        if stored.written != board.plot.written or stored.beats != board.stored:
            raise ConflictError(f'"{story.id}" was continued or replanned while it was being planned. Plan it again.')
        snapshot = editor.snapshot({*situations_of(board.plot), *board.secrets}, None)
        for record in added:
            now = snapshot.records.get(record.key)
            if isinstance(record, Entity) and now:
                snapshot.put(now.model_copy(update=record.model_dump(include=PART)))
            elif not now:
                snapshot.put(record)
        plot = board.plot.model_copy(update={"aligned": editor.tick + 1})
        plot, mends = mended(plot, snapshot, rules, story.leave_open) if mend else (plot, [])
        editor.apply(plan_change(editor, snapshot, story, plot, f'{verb} "{story.title}"', board.context.label))
        return editor.story(story.id), plot, mends

    board.story, board.plot, mends = store.commit(commit)
    board.stored, board.story_changes = board.plot.beats, {}
    _report(board, mends)


def _report(board: Board, mends: list[str]) -> None:
    for mend in mends:
        board.context.say(f"Mended {mend}")
