"""One round: the critics and the check evaluate, and an editor revises. The editor also brings cards back in line."""

from typing import get_args

from untold.engine.planning.board import Board
from untold.engine.planning.cards import new_card, revised_card
from untold.engine.planning.check import faults
from untold.engine.planning.drafting import card_tokens
from untold.engine.planning.edits import edited
from untold.engine.planning.inputs import CriticInputs, EditorInputs
from untold.engine.world.text.sentences import sentences
from untold.engine.world.text.words import coverage, one_line
from untold.schema.errors import InputError, ReplyError
from untold.schema.names import fold
from untold.schema.plots import CRITICS, Issue, Operation, ProposedEdit, ProposedEdits, ProposedIssues, Round
from untold.schema.records import Beat

OPERATIONS: tuple[Operation, ...] = get_args(Operation)
SHOWN_BEATS, SHOWN_WRITTEN_BEATS, MOST_FAULTS, MOST_ISSUES = 24, 3, 6, 8


def revise(board: Board, most_beats: int) -> Round:
    revision = _Revision(board, most_beats)
    return revision.answer(revision.issues())


def bring_in_line(board: Board, causes: list[str]) -> Round:
    """`causes` say how the story has come to differ from what its cards take for granted."""
    beat = board.plot.ahead[0].name
    issues = [Issue(critic="story", kind="out of line", beat=beat, message=cause) for cause in causes]
    return _Revision(board, len(board.plot.ahead)).answer(issues)


class _Revision:
    """Every number in a reply refers to the plan as it was shown, so earlier edits can't shift a later one."""

    def __init__(self, board: Board, most_beats: int) -> None:
        self._board = board
        self._most_beats = most_beats
        written = len(board.plot.beats) - len(board.plot.ahead)
        first = max(written - SHOWN_WRITTEN_BEATS, 0)
        self._shown = board.plot.beats[first : first + SHOWN_BEATS]
        self._names = {beat.number: beat.name for beat in self._shown}
        self._dropped: list[str] = []

    def issues(self) -> list[Issue]:
        board = self._board
        checked = faults(board.plot, board.snapshot, board.context.rules, board.story.leave_open)
        return [*self._criticised(), *checked[:MOST_FAULTS]]

    def answer(self, issues: list[Issue]) -> Round:
        edits: list[str] = []
        for proposed in self._answers(issues):
            try:
                edits.append(self._apply(proposed, issues))
            except (InputError, ReplyError) as error:
                self._dropped.append(f'an edit "{one_line(proposed.operation, 20)}": {error}'.rstrip("."))
        return Round(issues=tuple(issues), edits=tuple(edits), dropped=tuple(self._dropped))

    def _criticised(self) -> list[Issue]:
        """The three critics answer in one call, and each kind of issue is one critic's."""
        board = self._board
        inputs = CriticInputs(**board.inputs(self._shown))
        try:
            reply = board.context.planner.proposal(
                inputs, ProposedIssues, 400 if inputs.terse else 1500, 0.3, board.seed
            )
        except ReplyError as error:
            self._dropped.append(f"the critics' reply: {error}")
            return []
        ahead = {beat.number: beat.name for beat in self._shown if beat.number > board.plot.written}
        issues = []
        for raised in reply.issues[:MOST_ISSUES]:
            kind = fold(raised.kind)
            if not (critic := next((critic for critic, kinds in CRITICS.items() if kind in kinds), None)):
                self._dropped.append(f'an issue "{one_line(raised.kind, 40)}", which is no critic\'s to raise')
            elif raised.beat not in ahead:
                self._dropped.append(f'an issue "{kind}" at beat {raised.beat}, which is written or not there')
            else:
                issues.append(
                    Issue(critic=critic, kind=kind, beat=ahead[raised.beat], message=one_line(raised.why, 700))
                )
        return issues

    def _answers(self, issues: list[Issue]) -> tuple[ProposedEdit, ...]:
        if not issues:
            return ()
        board = self._board
        listed = tuple((board.plot.beat(issue.beat).number, issue, _usual_answer(issue)) for issue in issues)
        inputs = EditorInputs(**board.inputs(self._shown), issues=listed, room=self._most_beats - len(board.plot.ahead))
        try:
            size = card_tokens(board, min(len(issues) if inputs.terse else 12, len(board.plot.ahead) + 1))
            return board.context.planner.proposal(inputs, ProposedEdits, size, 0.6, board.seed).edits
        except ReplyError as error:
            self._dropped.append(f"the editor's reply: {error}")
            return ()

    def _apply(self, proposed: ProposedEdit, issues: list[Issue]) -> str:
        """Make the edit on the board, and say what it was."""
        board, names = self._board, self._names
        operation = next((known for known in OPERATIONS if known == fold(proposed.operation)), None)
        if not operation or not 1 <= proposed.issue <= len(issues) or proposed.beat not in names:
            raise InputError("it names no operation, issue or beat that there is")
        adds_a_beat = operation in ("bridge", "twist")
        if adds_a_beat and len(board.plot.ahead) >= self._most_beats:
            raise InputError("the story has no room for another scene")
        at = board.plot.beat(names[proposed.beat])
        to = board.plot.beat(names[proposed.to]) if proposed.to in names else None
        content = new_card(board, proposed) if adds_a_beat else revised_card(board, proposed, at)
        if proposed.what.strip():
            _check_text(content.description, issues, [beat for beat in board.plot.beats if beat != at])
        plot = edited(board.plot, operation, at, to, content)
        if operation == "twist" and proposed.secret:
            twist, secret = plot.beat(content.name), board.add_secret(proposed.secret[0])
            plot = plot.with_beat(twist.model_copy(update={"discloses": (*twist.discloses, secret)}))
        board.plot = plot
        if adds_a_beat:
            where = f"{content.name}, before {at.name}"
        elif to:
            where = f"{at.name} > {to.name}"
        else:
            where = at.name
        return f"{operation} {where}: {one_line(proposed.what, 200)}".rstrip(": ")


def _usual_answer(issue: Issue) -> Operation:
    return CRITICS.get(issue.critic, {}).get(issue.kind, "revise")


def _check_text(text: str, issues: list[Issue], other_beats: list[Beat]) -> None:
    echoes = any(coverage(text, issue.message) >= 0.8 for issue in issues if issue.critic != "story")
    repeats = any(text == beat.description for beat in other_beats)
    if echoes or repeats or not sentences(text)[-1].whole:
        raise InputError("its text is a fragment, or only repeats an issue or another beat")
