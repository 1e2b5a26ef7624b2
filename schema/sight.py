"""What is given to a character, or to whoever writes or plays them.

Every text here is `Seen`. Only `engine/sight/rule.py` makes one, so strict typing keeps any other text out.
"""

from typing import Literal, NewType

from untold.schema.readings import FaultKind
from untold.schema.records import Form, Frozen, Role, Stance

Seen = NewType("Seen", str)
NOTHING = Seen("")

Certainty = Literal["sure", "suspects", "rejects"]


def certainty_of(stance: Stance) -> Certainty:
    """A stance as it feels from the inside, where a false belief is just like knowledge."""
    if not stance.holds:
        return "rejects"
    return "suspects" if stance.stance == "suspects" else "sure"


class Thought(Frozen):
    statement: Seen
    certainty: Certainty
    unknown_to: tuple[Seen, ...] = ()
    about: tuple[Seen, ...] = ()  # In a handout, those of its people and things that the statement names.


class Mindset(Frozen):
    name: Seen
    goal: Seen = NOTHING
    mood: Seen = NOTHING
    thoughts: tuple[Thought, ...] = ()


class Figure(Frozen):
    name: Seen
    pronouns: Seen = NOTHING
    description: Seen = NOTHING
    traits: tuple[Seen, ...] = ()
    intention: Seen = NOTHING


class Viewpoint(Frozen):
    """All that is safe to show whoever plays one character. They are the first of the people."""

    mind: Mindset
    people: tuple[Figure, ...]
    earlier: tuple[Seen, ...] = ()  # What they saw and heard in their last scenes.
    avoids: tuple[Seen, ...] = ()  # Things that they would rather not discuss.


Manner = Literal["says", "admits", "is pressed", "proves", "finds"]
Quiet = Literal["evaded", "evading", "setback", "reckon"]


class Happening(Frozen):
    """A disclosure as those present will meet it. Nothing says whether it is true."""

    statement: Seen
    against: bool
    speaker: Seen | None
    to: tuple[Seen, ...]
    hidden: tuple[Seen, ...]
    manner: Manner
    clue: Seen
    line: Seen | None = None  # Words for the speaker's mouth, which only a weak writer is given.


class Page(Frozen):
    """An earlier scene, word for word, or the viewpoint's account of it if it was seen through other eyes."""

    text: Seen
    whole: bool
    later: bool = False  # This scene is a flashback, and that one hasn't happened yet.


class Card(Frozen):
    """What a beat asks of the writer, besides what happens."""

    when: Seen
    outcome: Seen
    plants: tuple[Seen, ...]
    pays_off: tuple[Seen, ...]
    in_summary: bool
    dictated: bool
    opens_chapter: bool
    part: tuple[int, int]


class Brief(Frozen):
    """All that the writer of a scene is shown."""

    premise: Seen
    setting: Seen
    style: Seen
    language: Seen
    words: tuple[int, int]
    role: Role
    ends: bool
    place: Seen
    atmosphere: Seen
    viewpoint: Seen | None
    people: tuple[Figure, ...]
    minds: tuple[Mindset, ...]
    silent: tuple[Seen, ...]
    cast: tuple[Figure, ...]  # With `places` and `facts`, the bible, which stays the same from scene to scene.
    places: tuple[Figure, ...]
    facts: tuple[Thought, ...]
    terse: bool  # Its writer is given no bible and no pages.
    first: bool  # The story has no scene yet.
    earlier: tuple[Seen, ...]  # Accounts of the scenes before `pages`.
    pages: tuple[Page, ...]
    recalled: tuple[Seen, ...]  # Passages of those older scenes that bear on this one.
    ending: Seen  # Of the last scene, for a writer who gets no pages.
    happenings: tuple[Happening, ...]
    quiet: Quiet | None
    seeker: Seen
    keeper: Seen | None
    topic: Seen
    matter: Seen | None
    note: Seen
    form: Form
    voice: Seen
    direction: Seen
    card: Card | None
    old: Seen  # The text that this is to replace, and the note that it was written with.
    old_note: Seen
    feeling: Seen
    need: Seen
    actor: Seen | None  # Whose feeling and need those are.


class Objection(Frozen):
    """A fault as the writer hears of it: a fixed code, with the sentence where that gives nothing away."""

    kind: FaultKind
    sentence: int | None
    quote: Seen
    against: Seen = NOTHING  # The fact that it contradicted or let out, if the writer may see that.
    who: Seen = NOTHING  # Who couldn't have known that fact.


class Redraft(Frozen):
    """Why the writer is asked again."""

    faults: tuple[Objection, ...] = ()
    so_far: Seen | None = None  # The end of the draft to carry on from, when its move hasn't happened yet.


class Memory(Frozen):
    """A scene told through someone's eyes, or an account of one that they were in."""

    story: Seen
    chapter: Seen
    heading: Seen
    text: Seen
    form: Form
    own: bool


class Moment(Frozen):
    """One of a handout's memories, or a time at which its owner's mind changed."""

    memory: int | None
    goal: Seen
    certainties: tuple[
        Certainty | None, ...
    ]  # One for each of the handout's thoughts, and then each that it has dropped.


class Handout(Frozen):
    """A world as one character has it, or all of a group. Every file for their eyes is made from this alone."""

    world: Seen
    name: Seen
    goal: Seen
    thoughts: tuple[Thought, ...]  # In alphabetical order, since any other would say what matters.
    members: tuple[Figure, ...]  # Of a group.
    people: tuple[Figure, ...]  # Those they have met, each under the name that they go by.
    things: tuple[Figure, ...]
    memories: tuple[Memory, ...]
    moments: tuple[Moment, ...] = ()
    dropped: tuple[Thought, ...] = ()  # What they held at one of those moments, and no longer do.


Reason = Literal[
    "restated", "screened", "marked", "unscreened", "private", "imported", "guarded", "guise", "unknowable"
]


class Withheld(Frozen):
    """Something that was kept back, for the author's eyes.

    It was `restated` if the floor found the secret in it, `screened` if a model did, and `marked` if the author said
    so. `unscreened` text waits for a usable reply from a model. A card's sentence is `unknowable` if it has someone
    say what they can't know.
    """

    source: str  # Such as "the description of Bob".
    text: str
    reason: Reason
    situations: tuple[str, ...] = ()  # The statements that it gives away.


class BriefReport(Frozen):
    """A brief as its author sees it: what is given, what isn't, and why."""

    given: Viewpoint
    withheld: tuple[Withheld, ...]
    unscreened: tuple[str, ...]  # The sources that only the floor has looked at, against some secret or all.
