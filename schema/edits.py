"""What an author can do to a world in one line. `after` is a WHEN, and `insist` overrules a clash."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field

from untold.schema.records import Frozen, Ids, Record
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


class Patch(Frozen):
    """What an import changed: records as they were and as it left them, and the older situations that those name."""

    op: Literal["patch"] = "patch"
    summary: str
    before: tuple[Record, ...]
    after: tuple[Record, ...]
    situations: Ids


class StepAnchor(BaseModel):
    scene: str | None
    verb: str
    statements: Ids
    people: Ids


class Anchors(BaseModel):
    """What an edit's ids meant. A new reading gives new ids, so that is how it finds the same things again."""

    statements: dict[str, str] = {}
    lookalikes: Ids = ()  # The statements of other facts that could be taken for those.
    step: StepAnchor | None = None
    scene: str | None = None  # The one that its moment came after.


Edit = Annotated[
    Recording | Addition | Alteration | Renaming | Merging | Removal | Amendment | Patch, Field(discriminator="op")
]
