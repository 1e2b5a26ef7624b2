"""Gives a plan's world the past that explains it."""

from untold.engine.planning.board import Board
from untold.engine.planning.inputs import BackstoryInputs
from untold.engine.reading.gate.evidence import item
from untold.engine.world.snapshot import Snapshot
from untold.engine.world.text.words import coverage, one_line, words
from untold.engine.world.things import situation_id
from untold.schema.errors import ReplyError
from untold.schema.plots import ProposedBackstory
from untold.schema.records import Situation, Stance


def add_backstory(board: Board) -> None:
    """Ask why of what is unexplained, and keep only the longest chain of answers, so that no two can conflict."""
    snapshot, context = board.snapshot, board.context
    try:
        proposal = context.planner.proposal(BackstoryInputs(**board.inputs()), ProposedBackstory, 600, 0.8, board.seed)
    except ReplyError as error:
        context.say(f"Dropped the backstory: {error}.")
        return
    who: str | None = None
    longest: list[str] = []
    for chain in proposal.chains:
        person = item(board.people, chain.who)
        links = [one_line(link, 240) for link in chain.because if _is_new(link, snapshot)]
        if person and len(links) > len(longest):
            who, longest = person, links
    if who is None:
        context.say("Dropped the backstory: it had nothing new.")
        return
    explains = one_line(proposal.unexplained, 200)
    for link in longest:
        situation = Situation(
            id=f"{situation_id(link, snapshot)}-{snapshot.tick}",
            statement=link,
            kind="backstory",
            importance=0.45,
            involves=(who,),
            by=(who,),
            grew_from=f"why:{explains}",
            invented=True,
        )
        snapshot.put(situation)
        snapshot.put(Stance.unsourced(who, situation.id, "knows", 1.0))
        context.say(f"Backstory: {link}")
        explains = situation.id


def _is_new(link: str, snapshot: Snapshot) -> bool:
    known = any(coverage(link, situation.statement) >= 0.8 for situation in snapshot.situations.values())
    return len(words(link)) >= 4 and not known
