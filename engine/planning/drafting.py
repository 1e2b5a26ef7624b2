"""The first version of the two graphs, and the steps that add to it."""

from itertools import pairwise

from untold.engine.planning.board import Board
from untold.engine.planning.edits import edited, split
from untold.engine.planning.inputs import BeatsInputs, PlanCastInputs, SplitInputs, SuspenseInputs
from untold.engine.planning.structure import sound
from untold.engine.reading.gate.evidence import item
from untold.engine.world.text.words import content, coverage, one_line, words
from untold.schema.errors import NoUsableReplyError, ReplyError
from untold.schema.plots import PlanOptions, ProposedBeat, ProposedBeats, ProposedCast, ProposedTie
from untold.schema.proposals import ProposedSecret
from untold.schema.records import BONDS, Beat, Stage

FIRST_BEATS, WAYS_OUT, MOST_PARTS = 10, 3, 4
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
        return ["beginning", "ending"]
    close: list[Stage] = ["climax", "falling", "ending"] if count > 5 else ["climax", "ending"]
    rising: list[Stage] = ["rising" for _ in range(count - 1 - len(close))]
    return ["beginning", *rising, *close]


def draft_cast(board: Board, options: PlanOptions) -> None:
    """The premise's elements, listed once; and each character's inner conflict, need, secret and ties."""
    writer, snapshot = board.context.writer, board.snapshot
    try:
        cast = writer.insist(
            "draw the characters",
            lambda _: writer.proposal(PlanCastInputs(**board.inputs()), ProposedCast, 700, 0.6, board.seed),
        )
    except NoUsableReplyError:
        cast = ProposedCast()
    premise = board.story.premise
    drawn = [one_line(element, 120) for element in cast.elements if coverage(element, premise) >= 0.3]
    asked_for = [*(drawn or [premise[:400]]), *options.points, options.ending]
    elements = tuple(dict.fromkeys(element for element in asked_for if element))
    board.plot = board.plot.model_copy(update={"elements": elements, "theme": one_line(cast.theme, 200)})
    for part in cast.people:
        if id := item(board.people, part.person):
            update = {"conflict": one_line(part.conflict, 160), "need": one_line(part.need, 160)}
            snapshot.put(snapshot.entities[id].model_copy(update=update))
    for tie in cast.ties:
        _add_tie(board, tie)
    secrets = [snapshot.situations[id] for id in board.secrets]
    for id in board.people:
        first_secret = next((secret.id for secret in secrets if id in secret.by and secret.true), None)
        snapshot.put(snapshot.entities[id].model_copy(update={"secret": first_secret}))


def _add_tie(board: Board, tie: ProposedTie) -> None:
    """A tie that is hidden from the others is a secret too."""
    snapshot = board.snapshot
    one, other = item(board.people, tie.person), item(board.people, tie.other)
    if not one or not other or one == other:
        board.context.say("Dropped a tie that doesn't join two of the characters.")
        return
    person, bond = snapshot.entities[one], BONDS[tie.kind]
    tied_to = tuple(dict.fromkeys((*getattr(person, bond), other)))
    snapshot.put(person.model_copy(update={bond: tied_to}))
    outsiders = [snapshot.name(id) for id in board.people if id not in (one, other)]
    if tie.hidden.strip() and outsiders and len(board.secrets) < 9:
        secret = ProposedSecret(
            who=person.name, did=tie.hidden, hidden_from=outsiders[0], also_known_by=snapshot.name(other)
        )
        try:
            board.add_secret(secret)
        except ReplyError as error:
            board.context.say(f"Dropped a hidden tie: {error}.")


def draft_beats(board: Board, options: PlanOptions, count: int) -> None:
    writer = board.context.writer

    def attempt(_: int) -> list[ProposedBeat]:
        inputs = BeatsInputs(**board.inputs(), stages=tuple(stages(count)), options=options)
        proposal = writer.proposal(inputs, ProposedBeats, 200 + 150 * count, 0.7, board.seed)
        usable = _usable(proposal)
        if len(usable) < 2:
            raise ReplyError("it has fewer than two usable beats")
        return usable if len(usable) <= count else [*usable[: count - 1], usable[-1]]

    beats: list[Beat] = []
    proposed = writer.insist("draft the beats", attempt)
    for proposal, stage in zip(proposed, stages(len(proposed)), strict=True):
        taken = tuple(beat.name for beat in beats)
        beats.append(board.beat(proposal, taken).model_copy(update={"stage": stage}))
    chained = [beat.model_copy(update={"causes": (following.name,)}) for beat, following in pairwise(beats)]
    beats = _with_main_secret([*chained, beats[-1]], board)
    board.plot = sound(board.plot.with_beats(_carrying(beats, board, options)))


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


def _carrying(beats: list[Beat], board: Board, options: PlanOptions) -> list[Beat]:
    """Whatever the model left out is written into a beat: a plot point in its turn, and the ending at the end."""
    turns = {
        point: (number + 1) * (len(beats) - 1) // (len(options.points) + 1)
        for number, point in enumerate(options.points)
    }
    turns[options.ending] = len(beats) - 1
    for element in board.plot.elements:
        carriers = [index for index, beat in enumerate(beats) if element in beat.elements]
        likeliest = max(range(len(beats)), key=lambda index: coverage(element, beats[index].description))
        at = carriers[0] if carriers and element != options.ending else turns.get(element, likeliest)
        description = beats[at].description
        said = coverage(element, description)
        # The writer's own points must be there in words. For the rest, the model's tag or one shared word will do.
        unsaid = said < 0.5 if element in turns else not carriers and said < 0.01
        if unsaid:
            description += f" {element.rstrip('.')}."
        elements = tuple(dict.fromkeys((*beats[at].elements, element)))
        beats[at] = beats[at].model_copy(update={"elements": elements, "description": description})
    return beats


def close_ways_out(board: Board, room: int) -> None:
    """Suspense: on the way to the last climax, the lead's ways out fail one by one, best first."""
    climax = next((beat for beat in reversed(board.plot.ahead) if beat.stage == "climax"), board.plot.beats[-1])
    inputs = SuspenseInputs(**board.inputs(board.plot.beats), count=min(room, WAYS_OUT), climax=climax)
    for way in _more_beats(board, inputs)[:room]:
        beat = board.beat(way).model_copy(update={"discloses": (), "builds_suspense": (climax.name,)})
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
            parts.append(board.beat(proposal, tuple(part.name for part in parts)))
        board.plot = split(board.plot, whole, parts)


def concreteness(beat: Beat, board: Board) -> tuple[int, float]:
    """Shallow beats are split first; and among those, the one with fewest particulars."""
    things = len(board.snapshot.names.named(beat.description, "location", "object", "concept", "group"))
    at_an_end = 2 if beat.stage in ("beginning", "ending") else 0
    particulars = len(content(beat.description)) / 4 + things + len(beat.discloses) + at_an_end
    return len(beat.ancestors), particulars if beat.description else 99


def _more_beats(board: Board, inputs: SplitInputs | SuspenseInputs) -> list[ProposedBeat]:
    try:
        proposal = board.context.writer.proposal(inputs, ProposedBeats, 700, 0.7, board.seed)
    except ReplyError as error:
        board.context.say(f"Dropped some new beats: {error}.")
        return []
    known = {beat.description for beat in board.plot.beats}
    return [beat for beat in _usable(proposal) if beat.what not in known]
