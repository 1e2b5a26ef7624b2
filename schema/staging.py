"""A scene before it is written: what the engine intends."""

from untold.schema.records import Beat, Frozen, Ids, Move, Pacing, Role
from untold.schema.steps import Disclosing


class Staging(Frozen):
    number: int
    pacing: Pacing
    role: Role
    move: Move
    focus: str | None
    viewpoint: str | None  # None for an omniscient narrator.
    present: Ids
    seeker: str  # Whose gap the scene is about.
    keeper: str | None = None  # Who could close it.
    location: str | None = None
    steps: tuple[Disclosing, ...] = ()
    ends: bool = False
    why: str = ""
    beat: Beat | None = None
