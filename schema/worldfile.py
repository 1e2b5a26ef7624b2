"""The world file, as a person writes it."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, model_validator

from untold.schema.errors import InputError, Remedy
from untold.schema.fields import Lowered, Name, Names, Place, Prose, Share, Text, Written
from untold.schema.records import EntityKind, Truth
from untold.schema.steps import Status, Step

KINDS: tuple[EntityKind, ...] = ("character", "group", "location", "object", "concept")  # Each has a section.


def _with_confidence(value: object) -> object:
    names = [value] if isinstance(value, str) else value
    if isinstance(names, list) and all(isinstance(name, str) for name in names):
        return dict.fromkeys(names)
    return value


Holders = Annotated[
    dict[Name, Share | None],
    BeforeValidator(_with_confidence, json_schema_input_type=dict[str, Share | None] | list[str] | str),
]


class Detail(Written):
    """Anyone can see it, unless it is `secret`."""

    value: Name
    secret: bool = False
    known_to: Names = ()

    @model_validator(mode="before")
    @classmethod
    def _bare_value(cls, data: Any) -> Any:
        return data if isinstance(data, dict | Detail) else {"value": data}


class EntityEntry(Written):
    name: Name
    aliases: Names = ()
    details: dict[Name, Detail] = Field(default_factory=dict)
    description: Text = ""
    notes: Prose = ""
    links: Names = ()
    imported: bool = False
    invented: bool = False
    extra: bool = False

    @model_validator(mode="before")
    @classmethod
    def _bare_name(cls, data: Any) -> Any:
        return {"name": data} if isinstance(data, str) else data


class Guise(Written):
    name: Name
    known_to: Names = ()


class CharacterEntry(EntityEntry):
    pronouns: Text = ""
    traits: Names = ()
    goal: Text = ""
    mood: Text = ""
    at: Name | None = None
    status: Status = "alive"
    trusts: dict[Name, Share] = Field(default_factory=dict)
    guises: tuple[Guise, ...] = ()
    player: bool = False


class GroupEntry(EntityEntry):
    members: Names = ()


class LocationEntry(EntityEntry):
    atmosphere: Text = ""
    access: Share = 1.0


class ObjectEntry(EntityEntry):
    holder: Name | None = None
    at: Name | None = None
    hidden: bool = False
    known_to: Names = ()


ENTRIES: dict[EntityKind, type[EntityEntry]] = dict(
    zip(KINDS, (CharacterEntry, GroupEntry, LocationEntry, ObjectEntry, EntityEntry), strict=True)
)


class SituationEntry(Written):
    id: Name | None = None
    statement: Annotated[Text, Field(min_length=1)]
    kind: Annotated[Name, Lowered] = "observation"
    importance: Share | None = None
    truth: Annotated[Truth, Lowered] = "true"
    public: bool = False
    involves: Names = ()
    concerns: Names = ()
    contradicts: Names = ()
    slot: Name | None = None
    guise: Name | None = None
    by: Names = ()
    kept_by: Names = ()
    knows: Names = ()
    believes: Holders = Field(default_factory=dict)
    suspects: Holders = Field(default_factory=dict)
    disbelieves: Holders = Field(default_factory=dict)
    unaware: Names = ()
    caused_by: Names = ()
    dead: Name | None = None  # Short for a `detail` "life" of this character, with the `value` "dead".
    about: Name | None = None
    detail: Annotated[Name, Lowered] | None = None
    value: Name | None = None
    holder: Name | None = None
    place: Name | None = None
    hidden: bool = False
    quote: Text = ""
    invented: bool = False


class RelationEntry(SituationEntry):
    """A situation about what one character is to another."""

    who: Name
    relation: Annotated[Name, Lowered] = Field(alias="is")
    of: Name
    secret: bool = False
    statement: Text = ""
    kind: Annotated[Name, Lowered] = "kinship"


class WorldFile(Written):
    name: Name | None = None
    format: int | None = None
    exported: Name | None = None  # Which state an export shows, so that importing it applies only the edits.
    date: Name | None = None  # The day on which a new world opens.
    characters: tuple[CharacterEntry, ...] = ()
    groups: tuple[GroupEntry, ...] = ()
    locations: tuple[LocationEntry, ...] = ()
    objects: tuple[ObjectEntry, ...] = ()
    concepts: tuple[EntityEntry, ...] = ()
    situations: tuple[SituationEntry, ...] = ()
    relations: tuple[RelationEntry, ...] = ()
    history: tuple[Step, ...] = ()

    @property
    def entities(self) -> list[tuple[EntityKind, EntityEntry]]:
        return [(kind, entry) for kind in KINDS for entry in getattr(self, f"{kind}s")]


def json_schema() -> dict[str, Any]:
    """For editors. It allows the short forms too: a bare name, and `truth: false` without quotes."""
    schema = WorldFile.model_json_schema()
    for entry in schema["$defs"].values():
        entry["additionalProperties"] = False
        if truth := entry["properties"].get("truth"):
            truth |= {"enum": [*truth["enum"], True, False], "type": ["string", "boolean"]}
        if "aliases" in entry["properties"]:
            entry["type"] = ["object", "string"]
    schema["$defs"]["Detail"]["type"] = ["object", "string", "number"]
    schema["$defs"]["Detail"]["properties"]["value"]["type"] = ["string", "number"]
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema, "additionalProperties": False}


class PlacedError(InputError):
    """An error at one place in a world file. Whoever read the file adds its name and the line."""

    def __init__(self, place: Place, cause: str, remedy: Remedy | None = None, **details: object) -> None:
        super().__init__(cause, remedy, **details)
        self.place = place


@contextmanager
def at(*place: str | int) -> Iterator[None]:
    """Give any input error raised inside a place in the file."""
    try:
        yield
    except InputError as error:
        inner = error.place if isinstance(error, PlacedError) else ()
        raise PlacedError((*place, *inner), error.message, error.remedy, **error.details) from error
