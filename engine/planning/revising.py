"""One round: three critics and the check evaluate, and an editor plans and revises."""

from untold.engine.planning.board import Board
from untold.engine.planning.check import faults
from untold.engine.planning.edits import edited
from untold.engine.planning.inputs import CriticInputs, EditorInputs
from untold.engine.world.text.sentences import sentences
from untold.engine.world.text.words import coverage, one_line
from untold.schema.errors import InputError, ReplyError
from untold.schema.names import fold
from untold.schema.plots import CRITICS, Issue, ProposedEdit, ProposedEdits, ProposedIssues, Round
from untold.schema.records import Beat

OPERATIONS = {operation: operation for kinds in CRITICS.values() for operation in kinds.values()}
SHOWN_BEATS = 40


def revise(board: Board, most_beats: int) -> Round:
    """Every number in a reply refers to the plan as it was shown, so earlier edits can't shift a later one."""
    shown = board.plot.beats[max(len(board.plot.beats) - len(board.plot.ahead) - 3, 0) :][:SHOWN_BEATS]
    names = {beat.number: beat.name for beat in shown}
    dropped: list[str] = []
    issues = [issue for critic in CRITICS for issue in _criticised(board, critic, shown, dropped)]
    issues += [each for each in faults(board.plot, board.snapshot, board.context.rules) if each.beat in names.values()][
        :4
    ]
    edits: list[str] = []
    for proposed in _answers(board, shown, issues, most_beats, dropped) if issues else ():
        try:
            edits.append(_apply(board, proposed, issues, names, most_beats))
        except (InputError, ReplyError) as error:
            dropped.append(f'an edit "{one_line(proposed.operation, 20)}": {error}'.rstrip("."))
    return Round(issues=tuple(issues), edits=tuple(edits), dropped=tuple(dropped))


def _criticised(board: Board, critic: str, shown: tuple[Beat, ...], dropped: list[str]) -> list[Issue]:
    try:
        found = board.context.writer.proposal(
            CriticInputs(**board.inputs(shown), critic=critic), ProposedIssues, 300, 0.2, board.seed
        )
    except ReplyError as error:
        dropped.append(f"the {critic} critic's reply: {error}")
        return []
    ahead = {beat.number: beat.name for beat in shown if beat.number > board.plot.written}
    issues = []
    for each in found.issues[:3]:
        if (kind := fold(each.kind)) not in CRITICS[critic]:
            dropped.append(f'an issue "{one_line(each.kind, 40)}", which is not the {critic} critic\'s to raise')
        elif each.beat not in ahead:
            dropped.append(f'an issue "{kind}" at beat {each.beat}, which is written or not there')
        else:
            issues.append(Issue(critic=critic, kind=kind, beat=ahead[each.beat], message=one_line(each.why, 300)))
    return issues


def _answers(
    board: Board, shown: tuple[Beat, ...], issues: list[Issue], most: int, dropped: list[str]
) -> tuple[ProposedEdit, ...]:
    listed = [
        (board.plot.beat(each.beat).number, each, CRITICS.get(each.critic, {}).get(each.kind, "revise"))
        for each in issues
    ]
    inputs = EditorInputs(**board.inputs(shown), issues=tuple(listed), room=most - len(board.plot.ahead))
    try:
        return board.context.writer.proposal(inputs, ProposedEdits, 200 + 200 * len(issues), 0.6, board.seed).edits
    except ReplyError as error:
        dropped.append(f"the editor's reply: {error}")
        return ()


def _apply(board: Board, proposed: ProposedEdit, issues: list[Issue], names: dict[int, str], most_beats: int) -> str:
    operation = next((each for each in OPERATIONS.values() if each == fold(proposed.operation)), None)
    if not operation or not 1 <= proposed.issue <= len(issues) or proposed.beat not in names:
        raise InputError("it names no operation, issue or beat that there is")
    if operation in ("bridge", "twist") and len(board.plot.ahead) >= most_beats:
        raise InputError("the story has no room for another scene")
    at, to = (
        board.plot.beat(names[proposed.beat]),
        board.plot.beat(names[proposed.to]) if proposed.to in names else None,
    )
    content = board.beat(proposed)
    if text := content.description:
        echoes = any(coverage(text, each.message) >= 0.8 for each in issues)
        if (
            echoes
            or not sentences(text)[-1].whole
            or any(text == each.description for each in board.plot.beats if each != at)
        ):
            raise InputError("its text is a fragment, or only repeats an issue or another beat")
    plot = edited(board.plot, operation, at, to, content)
    if operation == "twist" and proposed.secret:
        new = plot.beat(content.name)
        plot = plot.with_beat(
            new.model_copy(update={"discloses": (*new.discloses, board.add_secret(proposed.secret[0]))})
        )
    board.plot = plot
    where = (
        f"{content.name}, before {at.name}"
        if operation in ("bridge", "twist")
        else f"{at.name}{f' > {to.name}' if to else ''}"
    )
    return f"{operation} {where}: {content.description}".rstrip(": ")
