"""Things that happen. A world file's history, `untold record` and a scene's reading all come down to these."""

from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Discriminator, Field, Tag, model_validator

from untold.schema.fields import Lowered, Name, Names, Share, Text, Written

Status = Annotated[Literal["alive", "dead"], Lowered]


class Dated(Written):
    date: Name | None = None  # Without one, it happens at the world's latest moment.


class Witness(Dated):
    """It happens now, before their eyes."""

    witness: Text
    by: Names = ()
    unseen: Names = ()
    mistaken: dict[Name, Text] = Field(default_factory=dict)
    quote: Text = ""

    @property
    def situation(self) -> str:
        return self.witness


class Discover(Dated):
    """They find proof of it, or with `untrue`, against it. Its truth stays as it is."""

    discover: Text
    by: Names
    unseen: Names = ()
    untrue: bool = False
    quote: Text = ""

    @property
    def situation(self) -> str:
        return self.discover


class Speech(Dated):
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


class Forget(Dated):
    forget: Text
    by: Names

    @property
    def situation(self) -> str:
        return self.forget


class Set(Dated):
    set: Name
    at: Name | None = None
    status: Status | None = None
    mood: Text | None = None
    goal: Text | None = None
    trusts: dict[Name, Share] = Field(default_factory=dict)


def _only_one(names: object) -> object:
    if isinstance(names, list) and len(names) != 1:
        raise ValueError("A thing goes to one person.")
    return names[0] if isinstance(names, list) else names


class Give(Dated):
    """A thing passes to someone, or is left `at` a place. Whoever had it sees that, unless it is `taken`."""

    give: Name
    to: Annotated[Name | None, BeforeValidator(_only_one)] = None
    at: Name | None = None
    giver: Name | None = Field(None, alias="from")
    taken: bool = False
    by: Names = ()
    unseen: Names = ()
    quote: Text = ""

    @model_validator(mode="after")
    def _goes_somewhere(self) -> Self:
        if bool(self.to) == bool(self.at):
            raise ValueError("A thing goes either `to` someone, or is left `at` a place.")
        return self


class Dies(Dated):
    dies: Name
    by: Names = ()  # The witnesses.
    unseen: Names = ()
    quote: Text = ""


class Wait(Written):
    wait: Name


class Mark(Dated):
    mark: Name


VERBS = ("witness", "discover", "tell", "deny", "forget", "set", "give", "dies", "wait", "mark")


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
    | Annotated[Give, Tag("give")]
    | Annotated[Dies, Tag("dies")]
    | Annotated[Wait, Tag("wait")]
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
