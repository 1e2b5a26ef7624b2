"""What a world is made of. A record is never edited: a change closes it and puts another in its place."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

EntityKind = Literal["character", "location", "object", "concept", "group", "reader"]
Truth = Literal["true", "false", "past", "later", "open"]
StanceKind = Literal["knows", "believes", "suspects", "disbelieves"]
How = Literal["witnessed", "discovered", "mistook", "told", "forgot"]
Move = Literal["reveal", "confess", "confront", "conceal", "deceive", "discover", "overhear", "setback", "reckon"]
Role = Literal["hook", "deepening", "side", "climax", "aftermath", "ending", "closing"]
Stage = Literal["beginning", "rising", "climax", "falling", "ending"]
Form = Literal["prose", "screenplay"]
Ids = tuple[str, ...]

# The ties of the planner's graph of characters, each with its field of an entity.
Bond = Literal["conflict", "cooperation", "feeling", "concealment"]
BONDS: dict[Bond, str] = {
    "conflict": "conflicts_with",
    "cooperation": "cooperates_with",
    "feeling": "feels_for",
    "concealment": "conceals_from",
}


class Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)


class Node(Frozen):
    """A record that is a node in the graph."""

    record: str
    id: str

    @property
    def key(self) -> str:
        """Unique among a world's current records."""
        return f"{self.record}:{self.id}"

    @property
    def subject(self) -> str:
        """The key of the thing this is about. Two changes depend on each other when they share a subject."""
        return self.key


class Entity(Node):
    """Its id is its folded name."""

    record: Literal["entity"] = "entity"
    kind: EntityKind
    name: str
    aliases: Ids = ()
    description: str = ""
    traits: Ids = ()
    goal: str = ""
    mood: str = ""
    at: str = ""
    status: Literal["alive", "dead"] = "alive"
    player: bool = False
    extra: bool = False  # Named in a scene, and never cast in one.
    groups: Ids = ()
    conflict: str = ""  # From here to the ties is the planner's graph of characters.
    need: str = ""
    secret: str = ""
    conflicts_with: Ids = ()
    cooperates_with: Ids = ()
    feels_for: Ids = ()
    conceals_from: Ids = ()
    atmosphere: str = ""
    access: float = 1.0
    invented: bool = False

    @property
    def living(self) -> bool:
        return self.kind == "character" and self.status == "alive"


class Situation(Node):
    record: Literal["situation"] = "situation"
    statement: str
    kind: str = "observation"
    importance: float = 0.5
    truth: Truth = "true"
    public: bool = False
    involves: Ids = ()
    concerns: Ids = ()
    by: Ids = ()
    contradicts: Ids = ()
    slot: str = ""
    guise: str = ""  # The name under which its doer passes with those who don't hold it.
    grew_from: str = ""  # The lead in the latent layer that this complication came from.
    who: str = ""  # A relation says that `who` is the `relation` of `of`.
    relation: str = ""
    of: str = ""
    quote: str = ""  # The writer's own sentence that it was drawn from.
    invented: bool = False

    @property
    def true(self) -> bool:
        return self.truth in ("true", "open")

    @property
    def common(self) -> bool:
        """Everyone knows it now, with no stance to say so."""
        return self.public and self.true


class Note(Node):
    """The writer's private text about the entity with the same id. No brief or handout ever holds it."""

    record: Literal["note"] = "note"
    text: str = ""
    links: Ids = ()
    drawn: Ids = ()  # Checksums of the parts that a model has drawn situations out of.

    @property
    def subject(self) -> str:
        return f"entity:{self.id}"


class Disclosure(Node):
    record: Literal["disclosure"] = "disclosure"
    tick: int
    order: int
    situation: str
    how: How
    speaker: str = ""
    perceivers: Ids = ()
    unseen: Ids = ()
    in_on_it: Ids = ()
    staged_for: Ids = ()
    denial: bool = False
    proof: bool = False
    lie: bool = False
    unfounded: bool = False  # The speaker had no stance either way.
    sources: Ids = ()  # The disclosures that the speaker had it from.
    scene: str = ""
    quote: str = ""

    @property
    def subject(self) -> str:
        return f"situation:{self.situation}"


class Story(Node):
    record: Literal["story"] = "story"
    title: str
    premise: str = ""
    setting: str = ""
    cast: Ids = ()  # Empty for all of the world's characters.
    lead: str = ""
    pov: str = ""  # A character, "omniscient", or empty to choose for each scene.
    target: int = 12
    condition: str = ""  # It ends early once this holds.
    scene_words: tuple[int, int] = (150, 400)
    language: str = ""
    style: str = ""
    seed: int = 0
    invent: bool = True
    leave_open: bool = False
    form: Form = "prose"
    choose: bool = False  # The model chooses among candidate moves.
    examples: Ids = ()  # The writer's own passages, for voice.

    @property
    def reader(self) -> str:
        return f"reader of {self.id}"


class Pacing(Frozen):
    """Where a story stands. Each scene carries it, so taking a scene back rewinds it."""

    arc: int = 0
    arc_last: int = 0
    arc_main: str = ""
    chapter: int = 0
    chapter_first: int = 0
    chapter_last: int = 0
    main: str = ""
    main_weight: float = 0.0
    climaxed: bool = False


class Scene(Node, Pacing):
    record: Literal["scene"] = "scene"
    story: str
    number: int  # A closing shares the number of the scene that it follows.
    text: str
    summary: str = ""
    role: Role
    move: Move
    happened: bool  # Its move did. For a manuscript's scene: the model was able to read it.
    focus: str = ""
    why: str = ""
    viewpoint: str = ""
    present: Ids = ()
    location: str = ""
    shown: Ids = ()  # The situations in its brief.
    fulfils: bool = False  # The story's stated condition holds after it.
    ends: bool = False
    model: str = ""
    prompt: Ids = ()  # The system and user messages that its brief made.
    title: str = ""  # The heading of its chapter in a manuscript,
    source: str = ""  # and which manuscript that is.

    @property
    def pacing(self) -> Pacing:
        return Pacing(**self.model_dump(include=set(Pacing.model_fields)))

    @property
    def heading(self) -> str:
        return "Closing" if self.role == "closing" else f"Scene {self.number}"


def scene_id(story: str, number: int, closing: bool = False) -> str:
    """Ids sort in reading order."""
    return f"{story}:{number:05}{'-closing' if closing else ''}"


class Plan(Node):
    """Its id is its story's."""

    record: Literal["plan"] = "plan"
    theme: str = ""
    elements: Ids = ()
    rounds: Ids = ()  # Each as JSON.


class Beat(Node):
    """What is planned for one scene. Edges lead to later beats, by name."""

    record: Literal["beat"] = "beat"
    story: str
    name: str
    number: int
    stage: Stage
    description: str = ""
    characters: Ids = ()  # The first is the one who acts.
    location: str = ""
    feels: str = ""
    opens: Ids = ()
    discloses: Ids = ()
    relies: Ids = ()
    elements: Ids = ()
    causes: Ids = ()
    foreshadows: Ids = ()
    builds_suspense: Ids = ()
    ancestors: Ids = ()
    twist: bool = False

    @property
    def subject(self) -> str:
        return f"plan:{self.story}"


class Source(Node):
    """What a world file last said, so that the next import can tell what was edited."""

    record: Literal["source"] = "source"
    file: str


class Stance(Frozen):
    record: Literal["stance"] = "stance"
    character: str
    situation: str
    stance: StanceKind
    confidence: float
    origins: Ids = ()
    via: Ids = ()  # The disclosures that it rests on.

    @classmethod
    def unsourced(cls, character: str, situation: str, stance: StanceKind, confidence: float) -> "Stance":
        """One that rests on no disclosure, so its holder is its origin."""
        return cls(character=character, situation=situation, stance=stance, confidence=confidence, origins=(character,))

    @property
    def key(self) -> str:
        return f"stance:{self.situation}\n{self.character}"

    @property
    def subject(self) -> str:
        return f"situation:{self.situation}"

    @property
    def holds(self) -> bool:
        return self.stance != "disbelieves"


class Tie(Frozen):
    """A record that is an edge between two characters."""

    record: str
    character: str
    other: str

    @property
    def key(self) -> str:
        return f"{self.record}:{self.character}\n{self.other}"

    @property
    def subject(self) -> str:
        return f"entity:{self.character}"


class Trust(Tie):
    record: Literal["trust"] = "trust"
    trust: float


class Meeting(Tie):
    """Kept once for each pair, under the id that sorts first."""

    record: Literal["meeting"] = "meeting"
    scenes: int


Record = Annotated[
    Entity | Note | Situation | Disclosure | Story | Scene | Plan | Beat | Source | Stance | Trust | Meeting,
    Field(discriminator="record"),
]
