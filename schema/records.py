"""What a world is made of. A record is never edited: a change closes it and puts another in its place."""

from typing import Annotated, Literal, NamedTuple

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from untold.schema.names import fold

EntityKind = Literal["character", "location", "object", "concept", "group", "reader"]
Truth = Literal["true", "false", "past", "later", "open"]
StanceKind = Literal["knows", "believes", "suspects", "disbelieves"]
How = Literal["witnessed", "discovered", "mistook", "told", "forgot"]
Move = Literal["reveal", "confess", "confront", "conceal", "deceive", "discover", "overhear", "setback", "reckon"]
Role = Literal["hook", "deepening", "side", "climax", "aftermath", "ending", "closing"]
Stage = Literal["beginning", "rising", "climax", "falling", "ending"]
Form = Literal["prose", "screenplay"]
Ids = tuple[str, ...]

WHEREABOUTS, LIFE = "whereabouts", "life"

# The ties of the planner's graph of characters, each with its field of an entity.
Bond = Literal["conflict", "cooperation", "feeling", "concealment"]
BONDS: dict[Bond, str] = {
    "conflict": "conflicts_with",
    "cooperation": "cooperates_with",
    "feeling": "feels_for",
    "concealment": "conceals_from",
}


def is_mistaken(stance: StanceKind, truth: Truth) -> bool:
    """Nobody is wrong about what is still open."""
    return truth != "open" and (truth == "true") == (stance == "disbelieves")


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
    """Its id is its first name, folded, and outlasts a rename."""

    record: Literal["entity"] = "entity"
    kind: EntityKind
    name: str
    aliases: Ids = ()
    formerly: Ids = ()  # Names from before a rename or a merge, by which older files and texts still find it.
    pronouns: str = ""
    description: str = ""
    traits: Ids = ()
    goal: str = ""
    mood: str = ""
    at: str | None = None
    status: Literal["alive", "dead"] = "alive"
    player: bool = False
    extra: bool = False  # Named in a scene, and never cast in one.
    groups: Ids = ()
    conflict: str = ""  # From here to the ties is the planner's graph of characters.
    need: str = ""
    secret: str | None = None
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
    kept_by: Ids = ()  # Who guards it, besides its doers.
    contradicts: Ids = ()
    slot: str | None = None
    guise: str | None = None  # The name under which its doer passes with those who don't hold it.
    grew_from: str | None = None  # The lead in the latent layer that this complication came from.
    who: str | None = None  # A relation says that `who` is the `relation` of `of`.
    relation: str | None = None
    of: str | None = None
    about: str | None = None  # The entity whose `detail` it gives: WHEREABOUTS, LIFE, or any other, such as "age".
    detail: str | None = None
    value: str | None = None
    holder: str | None = None  # A whereabouts has a holder, a place, or only a value in words.
    place: str | None = None
    hidden: bool = False  # A detail is a thread only if it is hidden, or disputed.
    caused_by: Ids = ()
    formerly: Ids = ()  # The ids of those that were merged into it.
    quote: str = ""  # The writer's own sentence that it was drawn from.
    invented: bool = False

    @property
    def true(self) -> bool:
        return self.truth in ("true", "open")

    @property
    def common(self) -> bool:
        """Everyone knows it now, with no stance to say so."""
        return self.public and self.true

    @property
    def keepers(self) -> Ids:
        """Who would guard it: its doers and `kept_by`. With neither, those whom it involves, unless it is a trifle."""
        if self.by or self.kept_by:
            return (*self.by, *self.kept_by)
        return () if self.kind in ("observation", "gossip") else self.involves


class Note(Node):
    """The writer's private text about the entity with the same id. No brief or handout ever holds it."""

    record: Literal["note"] = "note"
    text: str = ""
    links: Ids = ()
    imported: bool = False  # It is another tool's prose, from which a model may draw a public description.
    drawn: Ids = ()  # Checksums of the parts that a model has drawn situations out of.

    @property
    def subject(self) -> str:
        return f"entity:{self.id}"


class Disclosure(Node):
    record: Literal["disclosure"] = "disclosure"
    tick: int
    order: int
    sequence: str = ""  # Its step's.
    situation: str
    how: How
    speaker: str | None = None
    perceivers: Ids = ()
    unseen: Ids = ()
    in_on_it: Ids = ()
    staged_for: Ids = ()
    denial: bool = False
    proof: bool = False
    lie: bool = False
    unfounded: bool = False  # The speaker had no stance either way.
    sources: Ids = ()  # The disclosures that the speaker had it from.
    scene: str | None = None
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
    lead: str | None = None
    pov: str | None = None  # A character, "omniscient", or None to choose for each scene.
    target: int = 12
    condition: str = ""  # It ends early once this holds.
    scene_words: tuple[int, int] = (150, 400)
    language: str = ""
    style: str = ""
    voice: str = ""  # Its manner, as its planner or a manuscript's reader put it.
    upfront: bool = False  # Its premise tells only what a reader should know from the start.
    plain: bool = False  # It is written by the plain loop, with no plan.
    seed: int = 0
    invent: bool = True
    leave_open: bool = False
    form: Form = "prose"
    choose: bool = False  # The model chooses among candidate moves.
    examples: Ids = ()  # The writer's own passages, for voice.

    @property
    def usual_words(self) -> int:
        return sum(self.scene_words) // 2

    @property
    def reader(self) -> str:
        return reader_of(self.id)


def reader_of(story: str) -> str:
    """The id of a story's Reader."""
    return f"reader of {story}"


class Pacing(Frozen):
    """Where a story stands. Each scene carries it, so taking a scene back rewinds it."""

    arc: int = 0
    arc_last: int = 0
    arc_main: str | None = None
    chapter: int = 0
    chapter_first: int = 0
    chapter_last: int = 0
    main: str | None = None
    main_weight: float = 0.0
    climaxed: bool = False


class Prompt(NamedTuple):
    system: str
    user: str


class Scene(Node, Pacing):
    record: Literal["scene"] = "scene"
    story: str
    number: int  # A closing shares the number of the scene that it follows.
    text: str
    summary: str = ""
    role: Role
    move: Move
    happened: bool  # Whether its move came about. For a manuscript's scene, whether the model was able to read it.
    focus: str | None = None
    why: str = ""
    viewpoint: str | None = None
    present: Ids = ()
    location: str | None = None
    shown: Ids = ()  # The situations in its brief.
    fulfils: bool = False  # The story's stated condition holds after it.
    ends: bool = False
    model: str = ""
    # The messages that its brief made. Format 2 has an empty list for none.
    prompt: Annotated[Prompt | None, BeforeValidator(lambda value: value or None)] = None
    note: str = ""  # What the author told its writer.
    departs: bool = False  # It didn't go as the plan had it.
    locked: bool = False
    title: str = ""  # The heading of its chapter.
    source: str | None = None  # Which manuscript it came from.
    continues: bool = False  # It is a further part of one long scene.
    sequence: str = ""  # That of its first step.
    date: str = ""
    flashback: bool = False
    behind: bool = False  # It is set before what was then the world's latest moment.

    @property
    def pacing(self) -> Pacing:
        return Pacing(**self.model_dump(include=set(Pacing.model_fields)))

    @property
    def heading(self) -> str:
        return "Closing" if self.role == "closing" else f"Scene {self.number}"


class Account(Node):
    """What one person could see and hear in a scene, whatever its viewpoint was."""

    record: Literal["account"] = "account"
    scene: str
    character: str
    text: str = ""
    noticed: Ids = ()  # The others whom they knew to be there.

    @property
    def subject(self) -> str:
        return f"scene:{self.scene}"


def account_id(scene: str, character: str) -> str:
    return f"{scene}/{character}"


def as_typed(scene: str) -> str:
    """A scene's id as a person gives it: "fog:3" or "fog:closing"."""
    story, _, number = scene.rpartition(":")
    return f"{story}:closing" if "closing" in number else f"{story}:{int(number)}"


def story_of(scene: str) -> str:
    return scene.rpartition(":")[0]


def scene_id(story: str, number: int, closing: bool = False) -> str:
    """Ids sort in reading order."""
    return f"{story}:{number:05}{'-closing' if closing else ''}"


class Treatment(Frozen):
    """What a story is to be, as a whole. Only its planner and its author see it."""

    treatment: str = ""
    theme: str = ""
    elements: Ids = ()  # What the premise, the plot points and the ending ask for. No edit may drop one.
    outline: Ids = ()  # A line for each chapter.
    chapter_scenes: int = 0  # 0 for a story with no chapters.
    viewpoints: Ids = ()
    facts: Ids = ()  # The situations that it is built on.
    options: str = "{}"  # The author's planning options, as JSON.
    aligned: int = 0  # The tick as of which the planner last saw the story.


class Plan(Node, Treatment):
    """Its id is its story's."""

    record: Literal["plan"] = "plan"
    rounds: Ids = ()  # Each as JSON.


class Beat(Node):
    """The card for one scene. Edges lead to later beats, by name."""

    record: Literal["beat"] = "beat"
    story: str
    name: str
    number: int
    stage: Stage
    description: str = ""
    characters: Ids = ()  # The first is the one who acts.
    viewpoint: str | None = None
    location: str | None = None
    when: str = ""  # In words, for the writer.
    date: str = ""  # For story time, as in "next morning".
    title: str = ""  # Of its chapter.
    outcome: str = ""  # What is different after it.
    words: int = 0  # 0 for the story's usual length.
    in_summary: bool = False  # It tells of a stretch of time, and is no close scene.
    plants: Ids = ()
    deadlines: Ids = ()
    pays_off: Ids = ()  # Of the plants and deadlines of earlier beats.
    authored: bool = False  # The author has worded it, so no model changes it unasked.
    dictated: bool = False  # It is the author's own account of a scene, for its writer.
    omniscient: bool = False  # Its author has asked for no viewpoint, whatever its story's is.
    part: tuple[int, int] = (1, 1)  # Which passage of a long dictated scene it is, and of how many.
    feels: str = ""
    opens: Ids = ()
    discloses: Ids = ()  # To everyone present.
    learns: Ids = ()  # What only its first character works out.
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


class Plant(Node):
    """A detail or a deadline that one beat sets up, for a later one to bring back."""

    record: Literal["plant"] = "plant"
    story: str
    text: str
    deadline: bool = False

    @property
    def subject(self) -> str:
        return f"plan:{self.story}"


def plant_id(story: str, text: str) -> str:
    return f"{story}/{fold(text)}"


class Source(Node):
    """What a world file last said, so that the next import can tell what was edited."""

    record: Literal["source"] = "source"
    file: str


class StoredStep(Node):
    """A step in its place in story time, and how to wind it back. Its id is TICK.N."""

    record: Literal["step"] = "step"
    sequence: str  # Steps sort by this in story order.
    date: str = ""
    verb: str
    what: str  # The step as JSON, with ids for names.
    scene: str | None = None
    situation: str | None = None  # What a handover, a death or a revival makes true.
    corrected: bool = False  # The author has amended it, so it outlasts an edit of its scene.
    insisted: bool = False  # The author has overruled a clash.
    brings: Ids = ()  # The keys of the entities, situations and scene that the story first has here.
    # The rest is from when it was last played.
    skipped: str = ""  # Why it was impossible.
    before: str = "{}"  # As JSON, each cell that it changed, as it was.
    disclosures: Ids = ()
    crowd: Ids = ()  # Who there was for "everyone", so that people added later don't change what it did.
    changes: Ids = ()  # The strands that it may change, and those that it only reads.
    reads: Ids = ()

    @property
    def tick(self) -> int:
        return int(self.id.partition(".")[0])

    @property
    def number(self) -> int:
        return int(self.id.partition(".")[2])


class Correction(Node):
    """An author's edit, kept so that it can be made again when the book beneath it is read again."""

    record: Literal["correction"] = "correction"
    summary: str
    label: str = ""
    edit: str  # As JSON.
    anchors: str  # As JSON, what its ids and its moment meant, in words that outlast a new reading.
    waits_for: str | None = None  # The story whose reading has taken it back for now.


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
    Entity
    | Note
    | Situation
    | Disclosure
    | Story
    | Scene
    | Account
    | Plan
    | Beat
    | Plant
    | Source
    | StoredStep
    | Correction
    | Stance
    | Trust
    | Meeting,
    Field(discriminator="record"),
]
