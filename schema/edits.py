"""What an author can do to a world in one line. `after` is a WHEN, and `insist` overrules a clash."""

from typing import Annotated, Any, Literal

from pydantic import Field

from untold.schema.records import Frozen
from untold.schema.steps import Step

Addable = Literal["character", "location", "object", "group", "concept", "fact"]


class Recording(Frozen):
    op: Literal["record"] = "record"
    step: Step
    after: str | None = None
    insist: bool = False


class Addition(Frozen):
    """`fields` are the keys of its entry in a world file. With no moment, it has been so from the opening."""

    op: Literal["add"] = "add"
    kind: Addable
    name: str
    fields: dict[str, Any]
    after: str | None = None
    date: str | None = None


class Alteration(Frozen):
    op: Literal["set"] = "set"
    name: str
    fields: dict[str, Any]
    after: str | None = None
    date: str | None = None
    insist: bool = False


class Renaming(Frozen):
    op: Literal["rename"] = "rename"
    name: str
    new: str
    prose: bool = False


class Merging(Frozen):
    op: Literal["merge"] = "merge"
    name: str
    into: str
    prose: bool = False
    insist: bool = False


class Removal(Frozen):
    op: Literal["remove"] = "remove"
    name: str
    insist: bool = False


class Amendment(Frozen):
    """`fields` replace those of the step, as a world file has it."""

    op: Literal["amend"] = "amend"
    step: str
    fields: dict[str, Any]
    after: str | None = None
    remove: bool = False
    insist: bool = False


Edit = Annotated[
    Recording | Addition | Alteration | Renaming | Merging | Removal | Amendment, Field(discriminator="op")
]
