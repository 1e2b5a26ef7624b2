"""What the API returns, and what `--json` prints."""

from pathlib import Path
from typing import Any, Literal

from pydantic import Field

from untold.schema.records import Form, Frozen, How, Scene, StanceKind


class WorldInfo(Frozen):
    name: str
    label: str
    format: int
    tick: int
    characters: int = 0
    situations: int = 0
    stories: int = 0


class Gap(Frozen):
    type: Literal["belief", "awareness", "confidence"]
    holder: str | None
    other: str
    stake: bool
    weight: float


class Thread(Frozen):
    id: str
    statement: str
    true: bool
    weight: float
    gaps: tuple[Gap, ...]  # Heaviest first.


class Knowledge(Frozen):
    id: str
    statement: str
    stance: StanceKind
    confidence: float
    true: bool
    public: bool = False


class Lead(Frozen):
    """Something in the latent layer that a complication could grow from."""

    kind: Literal["goal", "promise", "unused", "pattern", "consequence"]
    key: str
    subject: str
    detail: str


class StoryInfo(Frozen):
    id: str
    title: str
    scenes: int
    target: int
    finished: bool


class StoryText(StoryInfo):
    text: tuple[Scene, ...]
    form: Form = "prose"


class Usage(Frozen):
    calls: int = 0
    prompt_tokens: int = 0
    completion_tokens: int = 0


class Run(Frozen):
    """One sitting. `stopped` says why it ended early, if it did; the scenes before that are kept."""

    world: str
    story: str
    model: str
    scenes: tuple[Scene, ...] = ()
    finished: bool = False
    stopped: str = ""
    cause: Literal["budget", "interrupt", "failure"] | None = None
    drafts: tuple[Path, ...] = ()
    usage: Usage = Field(default_factory=Usage)


class Imported(Frozen):
    world: str
    created: bool
    changed: int
    steps: int = 0


class Rows(Frozen):
    columns: tuple[str, ...]
    rows: tuple[dict[str, Any], ...]
    truncated: bool


class Service(Frozen):
    running: bool
    managed: bool
    uri: str = ""
    browser: str = ""
    pid: int | None = None


class Login(Frozen):
    url: str
    username: str
    password: str  # Empty for a user's own server.


class Checkup(Frozen):
    name: str
    ok: bool
    detail: str


class LogEntry(Frozen):
    tick: int
    time: str
    kind: str
    summary: str
    label: str
    undone: bool


class Link(Frozen):
    """One passage of a belief. `how` is None for a stance that was there at the opening."""

    character: str
    statement: str
    how: How | None
    speaker: str | None = None
    overheard: bool = False
    denial: bool = False
    proof: bool = False
    lie: bool = False
    tick: int | None = None
    scene: str = ""
    quote: str = ""
    depth: int = 0


class Provenance(Frozen):
    character: str
    id: str
    statement: str
    stance: StanceKind | None
    public: bool
    links: tuple[Link, ...]


class Dossier(Frozen):
    name: str
    goal: str
    at: str
    knows: tuple[Knowledge, ...]
    hides: tuple[Knowledge, ...]
    gets_wrong: tuple[Knowledge, ...]


class Prep(Frozen):
    ripe: tuple[Thread, ...]
    characters: tuple[Dossier, ...]


class Answer(Frozen):
    character: str
    text: str
    learned: tuple[str, ...] = ()


class Break(Frozen):
    scene: str
    reason: str


class Revision(Frozen):
    scene: Scene
    changed: bool
    learned: tuple[str, ...] = ()
    breaks: tuple[Break, ...] = ()


class Simulated(Frozen):
    seed: int
    moves: int = 0
    meetings: int = 0
    confidences: int = 0
    rumours: int = 0
    lies: int = 0
    ripe: tuple[Thread, ...]
