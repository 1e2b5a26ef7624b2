"""What the API returns."""

from pathlib import Path
from typing import Any, Literal

from pydantic import Field

from untold.schema.continuity import Cost, Finding
from untold.schema.errors import Remedy
from untold.schema.names import listed
from untold.schema.records import Form, Frozen, How, Ids, Scene, StanceKind, Truth, is_mistaken

Dataset = Literal["preferences", "scenes", "plans"]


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

    @property
    def is_open(self) -> bool:
        """Whether someone with a stake in it still lacks it."""
        return any(gap.stake for gap in self.gaps)

    @property
    def in_words(self) -> str:
        """Who could tell whom."""
        if not self.gaps:
            return "Only bystanders have no idea."
        holders = list(dict.fromkeys(gap.holder for gap in self.gaps if gap.holder))
        parts = [f"{listed(holders)} could tell" if holders else "Nobody is sure of the truth"]
        verbs = {
            "belief": ("believes otherwise", "believe otherwise") if self.true else ("believes it", "believe it"),
            "awareness": ("has no idea", "have no idea"),
            "confidence": ("isn't sure", "aren't sure"),
        }
        for kind in dict.fromkeys(gap.type for gap in self.gaps):
            who = [gap.other for gap in self.gaps if gap.type == kind]
            singular, plural = verbs[kind]
            parts.append(f"{listed(who, 6)} {singular if len(who) == 1 else plural}")
        return f"{'; '.join(parts)}."


class Knowledge(Frozen):
    id: str
    statement: str
    stance: StanceKind
    confidence: float
    true: bool  # Or still open.
    truth: Truth
    public: bool = False
    given_up: bool = False  # They have no stance on it now, but once held it, or made it up, and know better.
    held_by: tuple[str, ...] = ()  # Of a group, the members who have this stance.

    @property
    def mistaken(self) -> bool:
        return is_mistaken(self.stance, self.truth)


class Holding(Frozen):
    """One character's stance on a situation."""

    name: str
    stance: StanceKind
    confidence: float
    given_up: bool = False  # Their disbelief only follows from knowing better.


class Located(Frozen):
    """Where a thing or a person is. With no `statement`, that isn't known. `stance` is that of whoever sees it so."""

    name: str
    holder: str | None = None
    place: str | None = None
    statement: str | None = None
    stance: StanceKind | None = None


class Happened(Frozen):
    """One step, in story order. `skipped` says why it has become impossible."""

    id: str
    date: str | None
    summary: str
    scene: str | None
    label: str | None
    flashback: bool = False
    skipped: str | None = None


class Relation(Frozen):
    """`who` is the `relation` of `of`. `stance` is that of whoever sees it so, if anyone was named."""

    id: str
    who: str
    relation: str
    of: str
    stance: StanceKind | None
    secret: bool
    true: bool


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
    language: str = ""


class Usage(Frozen):
    calls: int = 0
    prompt_tokens: int = 0
    completion_tokens: int = 0

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(**{name: count + getattr(other, name) for name, count in self})

    def __sub__(self, other: "Usage") -> "Usage":
        return Usage(**{name: count - getattr(other, name) for name, count in self})


class Failure(Frozen):
    """An error that is reported and not raised. It has the fields of an `UntoldError`, or the code "interrupt"."""

    code: str
    message: str
    remedy: Remedy | None = None
    details: dict[str, Any] = Field(default_factory=dict)


class Stoppable(Frozen):
    """If it ended early, `stopped` says why in words, and `error` for a program. What was done before that is kept."""

    stopped: str = ""
    cause: Literal["budget", "interrupt", "failure"] | None = None
    error: Failure | None = None


class Break(Frozen):
    scene: str
    reason: str

    def __str__(self) -> str:
        return f"{self.scene} no longer fits. {self.reason}"


class SavedDraft(Frozen):
    """Scenes that are kept outside canon until they are accepted."""

    number: int
    story: str
    time: str
    scenes: tuple[Scene, ...]
    moved: tuple[str, ...] = ()  # The changes since then that rule it out.


class Run(Stoppable):
    """One sitting. `world` and `story` are None if it stopped before the story was made."""

    world: str | None
    story: str | None
    model: str
    scenes: tuple[Scene, ...] = ()
    finished: bool = False
    drafts: tuple[Path, ...] = ()  # Those that the gate turned down.
    saved: int | None = None  # The number under which its scenes are kept, if they are a draft.
    breaks: tuple[Break, ...] = ()  # The later scenes that a rewritten one no longer fits.
    usage: Usage = Field(default_factory=Usage)


class Read(Stoppable):
    """A manuscript has `parts`: scenes, or pieces of long ones."""

    world: str
    story: str | None  # None for a proposal.
    parts: int
    skipped: int = 0  # Those that the story already had.
    read: int
    judged: int  # Those that the model was able to read well.
    characters: int
    situations: int
    kept: tuple[
        str, ...
    ] = ()  # The author's corrections that were made again after it, and those that no longer apply.
    lapsed: tuple[str, ...] = ()
    usage: Usage


class Checked(Stoppable):
    """No findings is a clean bill only if every part was judged."""

    findings: tuple[Finding, ...]
    ignored: tuple[Finding, ...]  # Also those that are marked as meant.
    remarks: tuple[Finding, ...] = ()  # Loose ends, which are no faults.
    parts: int
    judged: int
    unjudged: Ids = ()  # Where the other parts are.
    world: str | None = None  # What it was checked against, besides itself.
    expected: Cost | None = None
    usage: Usage


class Screened(Stoppable):
    """How many texts a model looked at, how many gave a secret away, and for how many its reply was of no use."""

    texts: int = 0
    spoilers: int = 0
    failed: int = 0
    described: int = 0  # Imported notes from which a public description was drawn.
    usage: Usage = Field(default_factory=Usage)


class Imported(Stoppable):
    world: str
    created: bool
    changed: int
    steps: int = 0
    drawn: int = 0  # Situations that a model drew out of notes.
    remarks: tuple[str, ...] = ()  # What was skipped or assumed, and why.
    screened: Screened | None = None  # The screening that follows an extraction.
    usage: Usage = Field(default_factory=Usage)  # Of both.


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
    link: str  # The address that logs in by itself, where there is one. It holds the password.


class Checkup(Frozen):
    name: str
    ok: bool
    detail: str
    error: Failure | None = None


class LogEntry(Frozen):
    tick: int
    time: str
    kind: str
    summary: str
    label: str
    undone: bool


class Reversal(Frozen):
    """An undo or a redo, which is itself a change at `tick`."""

    tick: int
    summary: str
    reversed: tuple[int, ...]  # The ticks of the changes that it took back, or brought back.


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
    chapter: str = ""
    quote: str = ""
    depth: int = 0

    @property
    def in_words(self) -> str:
        """What follows the character's name."""
        match self.how:
            case None:
                return "had this from the start"
            case "witnessed":
                return "saw it"
            case "mistook":
                return "mistook something else for it"
            case "told":
                heard = "overheard" if self.overheard else "heard"
                say = "deny" if self.denial else "say"
                proof = ", with proof" if self.proof else ""
                lie = ", and that was a lie" if self.lie else ""
                return f"{heard} {self.speaker} {say} it{proof}{lie}"
            case _:
                return "found proof against it" if self.denial else "found proof"


class Provenance(Frozen):
    character: str
    id: str
    statement: str
    stance: StanceKind | None
    public: bool
    knows_better: bool = False  # They have no stance, but are sure of a true rival, or made it up.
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


class Learned(Frozen):
    """A character's new stance on a situation."""

    character: str
    stance: StanceKind
    id: str
    statement: str

    def __str__(self) -> str:
        return f"{self.character} now {self.stance}: {self.statement}"


class Accepted(Frozen):
    """A draft that has become canon."""

    story: str
    scenes: tuple[Scene, ...]
    learned: tuple[Learned, ...]
    breaks: tuple[Break, ...]


class Recorded(Frozen):
    """A step of history or an edit, as the log has it, and what came of it."""

    tick: int
    summary: str
    learned: tuple[Learned, ...]
    steps: tuple[str, ...] = ()  # The ids of those that it made.
    date: str | None = None
    unlearned: tuple[Learned, ...] = ()  # Stances that are gone, as they were.
    skipped: tuple[Happened, ...] = ()  # Steps that have become impossible.
    breaks: tuple[Break, ...] = ()
    name: str | None = None  # After a rename or a merge, the name that is left, and the scenes that have the old one.
    prose: tuple[str, ...] = ()
    remarks: tuple[str, ...] = ()


class Answer(Frozen):
    character: str
    text: str
    learned: tuple[Learned, ...] = ()


class Revision(Frozen):
    scene: Scene
    changed: bool
    learned: tuple[Learned, ...] = ()
    breaks: tuple[Break, ...] = ()


class Telling(Frozen):
    step: str
    speaker: str
    listener: str
    overheard_by: tuple[str, ...]
    id: str
    statement: str
    lie: bool


class Simulated(Frozen):
    seed: int
    moves: int = 0
    meetings: int = 0
    confidences: int = 0
    rumours: int = 0
    lies: int = 0
    told: tuple[Telling, ...] = ()
    ripe: tuple[Thread, ...]
