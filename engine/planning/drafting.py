"""The first version of a run of cards, and the steps that add to it."""

from itertools import pairwise

from untold.engine.planning.board import Board
from untold.engine.planning.cards import LEAST_WORDS, new_card
from untold.engine.planning.edits import edited, split
from untold.engine.planning.inputs import BeatsInputs, SplitInputs, SuspenseInputs
from untold.engine.planning.structure import sound, with_payoffs_matched
from untold.engine.world.text.words import content, coverage, one_line, words
from untold.schema.errors import ReplyError
from untold.schema.names import fold
from untold.schema.plots import MOST_SCENE_WORDS, PlanOptions, ProposedBeat, ProposedBeats
from untold.schema.records import Beat, Stage

FIRST_BEATS, WAYS_OUT, MOST_PARTS = 10, 3, 4
TRIES, CARD_TOKENS, TERSE_CARD_TOKENS, SHOWN_WRITTEN = 2, 500, 200, 6
_TWO_CLIMAXES: list[Stage] = [
    "beginning",
    "rising",
    "rising",
    "climax",
    "falling",
    "rising",
    "rising",
    "climax",
    "falling",
    "ending",
]


def stages(count: int) -> list[Stage]:
    """Ten beats have two climaxes, as PLOTTER's do. Fewer have one."""
    if count == FIRST_BEATS:
        return _TWO_CLIMAXES
    if count <= 2:
        ends: list[Stage] = ["beginning", "ending"]
        return ends[-count:]
    close: list[Stage] = ["climax", "falling", "ending"] if count > 5 else ["climax", "ending"]
    rising: list[Stage] = ["rising" for _ in range(count - 1 - len(close))]
    return ["beginning", *rising, *close]


def draft_beats(board: Board, options: PlanOptions, count: int, chapter: tuple[int, int] | None, note: str) -> None:
    """Add the next `count` cards to the plot. `chapter` says which they are, and of how many."""
    planner, before = board.context.planner, board.plot.beats
    final = not chapter or chapter[0] == chapter[1]
    shown = board.inputs(before[-SHOWN_WRITTEN:])
    inputs = BeatsInputs(
        **shown,
        stages=_stages(count, not before, final),
        options=options,
        words=count * board.story.usual_words,
        chapter=chapter,
        note=note,
    )

    def attempt(_: int) -> tuple[str, list[ProposedBeat]]:
        proposal = planner.proposal(inputs, ProposedBeats, card_tokens(board, count), 0.7, board.seed)
        usable = _usable(proposal)
        if len(usable) < min(count, 2):
            raise ReplyError("it has too few usable cards")
        return proposal.title, usable if len(usable) <= count else [*usable[: count - 1], usable[-1]]

    title, proposed = planner.insist("draft the cards", attempt, TRIES)
    title = _title(board, one_line(title, 80), chapter[0]) if chapter else ""
    beats: list[Beat] = []
    for proposal, usual in zip(proposed, _stages(len(proposed), not before, final), strict=True):
        card = new_card(board, proposal, tuple(beat.name for beat in beats))
        beats.append(card.model_copy(update={"stage": _stage(board, proposal, usual), "title": title}))
    if not board.plot.treatment:
        beats = _with_main_secret(beats, board)
    beats = [*before[-1:], *beats]
    chained = [beat.model_copy(update={"causes": (following.name,)}) for beat, following in pairwise(beats)]
    board.plot = with_payoffs_matched(board.plot.with_beats([*before[:-1], *chained, beats[-1]]))
    if final:
        _carry_elements(board, options)
    sound(board.plot)


def card_tokens(board: Board, cards: int) -> int:
    if board.context.weak_planner:
        return 200 + TERSE_CARD_TOKENS * cards
    return 800 + (CARD_TOKENS + board.story.usual_words // 8) * cards


def _stages(count: int, begins: bool, final: bool) -> tuple[Stage, ...]:
    """Only a plot's first card is its beginning, and only its last the ending."""
    instead: dict[Stage, Stage] = {}
    if not begins:
        instead["beginning"] = "rising"
    if not final:
        instead["ending"] = "falling" if count > 3 else "rising"
    return tuple(instead.get(stage, stage) for stage in stages(count))


def _stage(board: Board, proposed: ProposedBeat, usual: Stage) -> Stage:
    """Between the two ends, a planner with a treatment says where its own climax is."""
    middle: tuple[Stage, ...] = ("rising", "climax", "falling")
    own = next((stage for stage in middle if stage == fold(proposed.stage)), None)
    return own if own and usual in middle and board.plot.treatment else usual


def _title(board: Board, proposed: str, number: int) -> str:
    """A new title is what begins a chapter."""
    last = board.scenes[-1] if board.scenes else None
    return (
        proposed
        if proposed and not (last and last.title == proposed)
        else f"Chapter {last.chapter + 1 if last else number}"
    )


def share_words(board: Board, total: int) -> None:
    """Scale the unwritten cards' lengths so that they come to the total. With no lengths, each has the usual one."""
    cards = board.plot.ahead
    if any(card.words for card in cards):
        lengths = [card.words or board.story.usual_words for card in cards]
        for card, length in zip(cards, lengths, strict=True):
            words = min(max(round(length * total / sum(lengths), -1), LEAST_WORDS), MOST_SCENE_WORDS)
            board.plot = board.plot.with_beat(card.model_copy(update={"words": int(words)}))


def _usable(proposal: ProposedBeats) -> list[ProposedBeat]:
    """Those that say something, each once."""
    return list({beat.what: beat for beat in proposal.beats if len(words(beat.what)) >= 3}.values())


def _with_main_secret(beats: list[Beat], board: Board) -> list[Beat]:
    """The heaviest thread opens at the beginning, where nothing is given away. The check sees that it comes out."""
    early = tuple(id for id in beats[0].discloses if board.snapshot.situations[id].truth != "false")
    update = {
        "opens": tuple(dict.fromkeys((*board.secrets[:1], *beats[0].opens, *early))),
        "discloses": tuple(id for id in beats[0].discloses if id not in early),
    }
    return [beats[0].model_copy(update=update), *beats[1:]]


def _carry_elements(board: Board, options: PlanOptions) -> None:
    """Whatever the model left out is written into a card: a plot point in its turn, and the ending at the end."""
    cards, weak = list(board.plot.ahead), board.context.weak_planner
    turns = {
        point: (number + 1) * (len(cards) - 1) // (len(options.points) + 1)
        for number, point in enumerate(options.points)
    }
    turns[options.ending] = len(cards) - 1
    told = {element for beat in board.plot.beats[: -len(cards)] for element in beat.elements}
    for element in (element for element in board.plot.elements if element not in told):
        carriers = [index for index, card in enumerate(cards) if element in card.elements]
        likeliest = max(range(len(cards)), key=lambda index: coverage(element, cards[index].description))
        at = carriers[0] if carriers and element != options.ending else turns.get(element, likeliest)
        description = cards[at].description
        said = coverage(element, description)
        # The author's own points must be there in words, unless a capable model has said where they are.
        if element in turns:
            unsaid = said < 0.5 and (weak or at not in carriers)
        else:
            unsaid = weak and not carriers and said < 0.01
        if unsaid:
            description += f" {element.rstrip('.')}."
        elements = tuple(dict.fromkeys((*cards[at].elements, element)))
        cards[at] = cards[at].model_copy(update={"elements": elements, "description": description})
    board.plot = board.plot.with_beats([*board.plot.beats[: -len(cards)], *cards])


def close_ways_out(board: Board, room: int) -> None:
    """Suspense: on the way to the last climax, the lead's ways out fail one by one, best first."""
    climax = next((beat for beat in reversed(board.plot.ahead) if beat.stage == "climax"), board.plot.beats[-1])
    inputs = SuspenseInputs(**board.inputs(board.plot.ahead), count=min(room, WAYS_OUT), climax=climax)
    for way in _more_beats(board, inputs)[:room]:
        beat = new_card(board, way).model_copy(
            update={"discloses": (), "learns": (), "builds_suspense": (climax.name,)}
        )
        board.plot = edited(board.plot, "bridge", board.plot.beat(climax.name), None, beat)


def grow(board: Board, length: int) -> None:
    """Split the vaguest beat, with its ancestors in view, until there is one for each scene."""
    failures = 0
    while len(board.plot.ahead) < length:
        room = length - len(board.plot.ahead)
        whole = min(board.plot.ahead, key=lambda beat: concreteness(beat, board))
        count = min(room + 1, MOST_PARTS if room > len(board.plot.ahead) else 2)
        at = board.plot.beats.index(whole)
        near = board.plot.beats[max(at - 2, 0) : at + 3]
        inputs = SplitInputs(**board.inputs(near), count=count, whole=whole)
        proposed = _more_beats(board, inputs)[:count] if failures < 2 else []
        if len(proposed) < 2:  # The loop can stage a quiet scene with no description.
            failures += 1
            proposed = [ProposedBeat(), ProposedBeat(what=whole.description, feels=whole.feels)]
            if whole.stage == "beginning":
                proposed.reverse()
            board.context.say(f'Couldn\'t split "{whole.name}", so a quiet scene goes beside it.')
        parts: list[Beat] = []
        for proposal in proposed:
            parts.append(new_card(board, proposal, tuple(part.name for part in parts)))
        board.plot = split(board.plot, whole, parts)


def concreteness(beat: Beat, board: Board) -> tuple[int, float]:
    """Shallow beats are split first; and among those, the one with fewest particulars."""
    things = len(board.snapshot.names.named(beat.description, "location", "object", "concept", "group"))
    at_an_end = 2 if beat.stage in ("beginning", "ending") else 0
    particulars = len(content(beat.description)) / 4 + things + len(beat.discloses) + at_an_end
    return len(beat.ancestors), particulars if beat.description else 99


def _more_beats(board: Board, inputs: SplitInputs | SuspenseInputs) -> list[ProposedBeat]:
    try:
        proposal = board.context.planner.proposal(
            inputs, ProposedBeats, card_tokens(board, inputs.count), 0.7, board.seed
        )
    except ReplyError as error:
        board.context.say(f"Dropped some new beats: {error}.")
        return []
    known = {beat.description for beat in board.plot.beats}
    return [beat for beat in _usable(proposal) if beat.what not in known]
