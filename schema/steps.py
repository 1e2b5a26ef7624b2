"""Things that happen. A world file's history, `untold record` and a scene's reading all come down to these."""

from typing import Annotated, Any, Literal

from pydantic import Discriminator, Field, Tag

from untold.schema.fields import Lowered, Name, Names, Share, Text, Written

Status = Annotated[Literal["alive", "dead"], Lowered]


class Witness(Written):
    """It happens now, before their eyes."""

    witness: Text
    by: Names = ()
    unseen: Names = ()
    mistaken: dict[Name, Text] = Field(default_factory=dict)
    quote: Text = ""

    @property
    def situation(self) -> str:
        return self.witness


class Discover(Written):
    """They find proof of it, or with `untrue`, against it. Its truth stays as it is."""

    discover: Text
    by: Names
    unseen: Names = ()
    untrue: bool = False
    quote: Text = ""

    @property
    def situation(self) -> str:
        return self.discover


class Speech(Written):
    speaker: Name = Field(alias="from")
    to: Names = ()
    unseen: Names = ()
    proof: bool = False
    in_on_it: Names = ()
    staged_for: Names = ()
    quote: Text = ""


class Tell(Speech):
    tell: Text

    @property
    def situation(self) -> str:
        return self.tell


class Deny(Speech):
    deny: Text

    @property
    def situation(self) -> str:
        return self.deny


class Forget(Written):
    forget: Text
    by: Names

    @property
    def situation(self) -> str:
        return self.forget


class Set(Written):
    set: Name
    at: Name | None = None
    status: Status | None = None
    mood: Text | None = None
    goal: Text | None = None
    trusts: dict[Name, Share] = Field(default_factory=dict)


class Mark(Written):
    mark: Name


VERBS = ("witness", "discover", "tell", "deny", "forget", "set", "mark")


def _verb(step: Any) -> str | None:
    keys = {str(key).strip().lower() for key in step} if isinstance(step, dict) else {type(step).__name__.lower()}
    return next((verb for verb in VERBS if verb in keys), None)


Step = Annotated[
    Annotated[Witness, Tag("witness")]
    | Annotated[Discover, Tag("discover")]
    | Annotated[Tell, Tag("tell")]
    | Annotated[Deny, Tag("deny")]
    | Annotated[Forget, Tag("forget")]
    | Annotated[Set, Tag("set")]
    | Annotated[Mark, Tag("mark")],
    Discriminator(_verb, custom_error_type="step", custom_error_message=f"A step needs one of: {', '.join(VERBS)}."),
]
Disclosing = Witness | Discover | Tell | Deny


def learners(step: Disclosing) -> tuple[str, ...]:
    """Those to whom a step discloses its situation."""
    return (*step.to, *step.unseen, *step.staged_for) if isinstance(step, Speech) else (*step.by, *step.unseen)


def against(step: Disclosing) -> bool:
    """Whether a step speaks against its situation."""
    return isinstance(step, Deny) or (isinstance(step, Discover) and step.untrue)
